import { create } from "zustand";
import { cellActions } from "@/features/cells/load";
import { askOf } from "@/features/cells/place";
import { step } from "@/features/commands/step-commands";
import { act } from "@/features/session/actions";
import { shown } from "@/features/session/store";
import { followStream } from "@/features/steps/use-follow";
import { newId } from "@/lib/browser";
import { mayRunCode } from "@/lib/visitor";
import { useDraft } from "./drafts";

export const useSending = create<boolean>(() => false);

/** Adds the draft as a card and, if asked, takes one step. The text stays in the box until it is on disk. */
export async function submitDraft(thenStep: boolean): Promise<void> {
  const { text: content, unanswered } = useDraft.getState();
  const { branchId, workspace } = shown();
  const repeat = unanswered?.content === content && unanswered.branchId === branchId;
  const message = repeat ? unanswered : { id: newId(), content, branchId };
  useDraft.setState({ unanswered: message });
  useSending.setState(true, true);
  followStream();
  try {
    await act({ type: "message:send", mayOpenCell: mayRunCode && !workspace, ...message });
  } finally {
    useSending.setState(false, true);
  }
  // Whatever was typed in the meantime is the start of the next message.
  useDraft.setState(({ text }) => ({ text: text.startsWith(content) ? text.slice(content.length) : text }), true);
  const ask = askOf(shown(), -1);
  if (ask) await (await cellActions()).openAsked(ask, thenStep);
  else if (thenStep) await step({ type: "step:execute" });
}
