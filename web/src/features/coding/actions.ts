import { act } from "@/lab/session/actions";
import { shown } from "@/lab/session/store";
import { notify } from "@/lib/notify";

/** Sends an undo or a redo, and shows the card with which it ends. */
export async function actAndTell(command: Parameters<typeof act>[0]) {
  await act(command);
  const notice = [...shown().cards.values()].at(-1);
  if (notice?.metadata.author === "undo" || notice?.metadata.author === "redo") notify(notice.content);
}
