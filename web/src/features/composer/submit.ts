import { create } from "zustand";
import { cellActions } from "@/features/cells/load";
import { askOf } from "@/features/cells/place";
import { step } from "@/features/commands/step-commands";
import { act } from "@/features/session/actions";
import { shown } from "@/features/session/store";
import { followStream } from "@/features/steps/use-follow";
import { newId } from "@/lib/browser";
import { readDraft } from "@/lib/drafts";
import { mayRunCode } from "@/lib/visitor";
import { messageKey, noMessage } from "./drafts";

export const useSending = create<boolean>(() => false);

/** Adds the draft as a card and, if asked, takes one step. The text stays in the box until it is on disk. */
export async function submitDraft(thenStep: boolean): Promise<void> {
  const key = messageKey();
  const draft = readDraft(key, noMessage);
  const { text: content, unanswered } = draft.value;
  const { branchId, workspace } = shown();
  const repeat = unanswered?.content === content && unanswered.branchId === branchId;
  const message = repeat ? unanswered : { id: newId(), content, branchId };
  draft.set({ text: content, unanswered: message });
  useSending.setState(true, true);
  followStream();
  try {
    await act({ type: "message:send", mayOpenCell: mayRunCode && !workspace, ...message });
  } finally {
    useSending.setState(false, true);
  }
  // Whatever was typed in the meantime is the start of the next message.
  const { text } = readDraft(key, noMessage).value;
  draft.set({ text: text.startsWith(content) ? text.slice(content.length) : text });
  const ask = askOf(shown(), -1);
  if (ask) await (await cellActions()).openAsked(ask, thenStep);
  else if (thenStep) await step({ type: "step:execute" });
}
