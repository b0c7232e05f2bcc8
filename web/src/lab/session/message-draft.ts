import { readDraft } from "@/lib/drafts";
import { inSession } from "./store";

export interface Message {
  text: string;
  /** The last message sent but not acknowledged. Sending it again reuses its id, so it cannot arrive twice. */
  unanswered?: { id: string; content: string; branchId: string };
}

export const noMessage: Message = { text: "" };

export const messageKey = () => inSession("message");

/** Emptying the box forgets an unanswered message too, so that the same words can later be a new one. */
export function typeMessage(text: string): void {
  const draft = readDraft(messageKey(), noMessage);
  draft.set(text ? { ...draft.value, text } : noMessage);
}
