import { create } from "zustand";
import { inTurn } from "@/lab/session/actions";
import { reveal } from "@/lab/view";
import { api, toFault } from "@/lib/api";
import { estimate } from "@/lib/format";
import { notify } from "@/lib/notify";

const sizeLimit = 20 * 1024 * 1024;

/** The name of the file being read, or empty. */
export const useAttaching = create<string>(() => "");

/** Makes a document card of each file. One that fails does not stop the others. */
export async function attachFiles(files: File[]): Promise<void> {
  const added: string[] = [];
  for (const file of files) {
    if (file.size > sizeLimit) {
      notify(`${file.name} is over the limit of 20 MiB for an attachment. Attach a part of it.`, "danger");
      continue;
    }
    useAttaching.setState(file.name, true);
    try {
      const card = await inTurn((session) => api.attach(session.sessionId, session.branchId, file));
      // A picture's size in tokens depends on the model, so its card says that.
      const tokens = card.metadata.image ? "" : ` (${estimate(card.tokenEstimate)} tokens)`;
      added.push(`Added ${file.name} to the context${tokens}. ${card.metadata.note ?? ""}`);
      reveal(card.id, false);
    } catch (error) {
      const { code, message } = toFault(error);
      if (code === "left") break;
      notify(message.includes(file.name) ? message : `${file.name}: ${message}`, "danger");
    }
  }
  useAttaching.setState("", true);
  if (added.length > 0) notify(added.join(" "));
}
