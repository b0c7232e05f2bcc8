import { saveFile } from "./browser";
import { notify } from "./notify";

export const keysMasked = (count: number) => (count === 1 ? "1 key is masked" : `${count} keys are masked`);

/** Saves an export or a page, and says how many keys the server blanked in it. */
export async function saveMasked(name: string, response: Response): Promise<void> {
  saveFile(name, await response.blob());
  const count = Number(response.headers.get("Glassbox-Masked-Keys"));
  if (count > 0) notify(`${keysMasked(count)} in the file. The session itself is unchanged.`);
}
