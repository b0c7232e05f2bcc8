import { create } from "zustand";
import type { Feature } from "@/lab/feature";
import { act } from "@/lab/session/actions";
import { messageKey, noMessage } from "@/lab/session/message-draft";
import { shown } from "@/lab/session/store";
import { step } from "@/lab/steps/take-step";
import { followStream } from "@/lab/steps/use-follow";
import { newId } from "@/lib/browser";
import { readDraft } from "@/lib/drafts";

export const useSending = create<boolean>(() => false);

/** Adds the draft as a card and, if asked, takes one step. The text stays in the box until it is on disk. */
export async function submitDraft(thenStep: boolean, features: Feature[]): Promise<void> {
  const key = messageKey();
  const draft = readDraft(key, noMessage);
  const { text: content, unanswered } = draft.value;
  const { branchId } = shown();
  const repeat = unanswered?.content === content && unanswered.branchId === branchId;
  const message = repeat ? unanswered : { id: newId(), content, branchId };
  draft.set({ text: content, unanswered: message });
  useSending.setState(true, true);
  followStream();
  try {
    const fields = features.map((feature) => feature.messageFields?.(shown()));
    await act(Object.assign({ type: "message:send", ...message }, ...fields));
  } finally {
    useSending.setState(false, true);
  }
  // Whatever was typed in the meantime is the start of the next message.
  const { text } = readDraft(key, noMessage).value;
  draft.set({ text: text.startsWith(content) ? text.slice(content.length) : text });
  for (const { afterMessage } of features) {
    const takenOver = afterMessage?.(thenStep);
    if (takenOver) return takenOver;
  }
  if (thenStep) await step({ type: "step:execute" });
}
