import { request } from "@/lib/api";
import { sameWords } from "@/lib/hidden";
import { useHidden } from "@/lib/hidden-store";
import { notify } from "@/lib/notify";
import type { HiddenText, Studied } from "@/lib/wire.gen";

/** Puts a name back in a stored text and gives what is still hidden there, or nothing if it cannot. */
export type Restore = (hidden: HiddenText, name: string) => Promise<HiddenText | undefined>;

/** Says that a name is being studied, and puts it back where it was hidden. */
export async function keepStudied(name: string, restore?: Restore): Promise<void> {
  await request("POST", "/api/me/studied", { name } satisfies Studied);
  const isName = ({ text }: { text: string }) => sameWords(text, name);
  const missed = new Set<string>();
  for (const hidden of useHidden.getState().texts.filter(({ details }) => details.some(isName))) {
    const restored = await restore?.(hidden, name);
    if (!restored) missed.add(hidden.place);
    const left = restored ?? { ...hidden, details: hidden.details.filter((one) => !isName(one)) };
    useHidden.setState(({ texts }) => ({ texts: texts.map((text) => (text === hidden ? left : text)) }));
  }
  const again = new Intl.ListFormat("en").format(missed);
  notify(again ? `“${name}” will stay from now on. Write your ${again} again to use it there.` : `“${name}” is back.`);
}
