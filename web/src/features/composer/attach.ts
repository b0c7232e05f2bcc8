import { create } from "zustand";
import { inTurn } from "@/lab/session/actions";
import { reveal } from "@/lab/view";
import { api, toFault } from "@/lib/api";
import { estimate } from "@/lib/format";
import { notify } from "@/lib/notify";

const sizeLimit = 20 * 1024 * 1024;

/** The name of the file being read, or empty. */
export const useAttaching = create<string>(() => "");

/** A file that was refused for its encoding, which the person can name. */
export interface Refused {
  id: number;
  file: File;
  bytes: Uint8Array;
  message: string;
}

export const useRefused = create<Refused[]>(() => []);
let lastId = 0;

/** Makes a document card of a file, and says so in words. */
export async function attachFile(file: File, encoding?: string): Promise<string> {
  const card = await inTurn((session) => api.attach(session.sessionId, session.branchId, file, encoding));
  reveal(card.id, false);
  // A picture's size in tokens depends on the model, so its card says that.
  const tokens = card.metadata.image ? "" : ` (${estimate(card.tokenEstimate)} tokens)`;
  return `Added ${file.name} to the context${tokens}. ${card.metadata.note ?? ""}`;
}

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
      added.push(await attachFile(file));
    } catch (error) {
      const { code, message } = toFault(error);
      if (code === "left") break;
      if (code === "unreadable_file" && message.endsWith("name its encoding.")) {
        const refused = { id: ++lastId, file, bytes: new Uint8Array(await file.arrayBuffer()), message };
        useRefused.setState((all) => [...all, refused], true);
      } else notify(message.includes(file.name) ? message : `${file.name}: ${message}`, "danger");
    }
  }
  useAttaching.setState("", true);
  if (added.length > 0) notify(added.join(" "));
}
