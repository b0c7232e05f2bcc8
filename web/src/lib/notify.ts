import { create } from "zustand";
import { toFault } from "./api";

export interface Toast {
  id: number;
  tone: "info" | "danger";
  text: string;
  at: number;
  undo?: () => Promise<unknown>;
}

export const useNotices = create(() => ({ toasts: [] as Toast[], spoken: [] as Pick<Toast, "id" | "text">[] }));

const shownMs = 6000;
const undoableMs = 30_000;
let lastId = 0;

export const dismiss = (id: number) => useNotices.setState((s) => ({ toasts: s.toasts.filter((t) => t.id !== id) }));

/** Removes the errors that there has been time to read, now that the person has gone on to something else. */
export function moveOn(): void {
  for (const { id, at } of useNotices.getState().toasts) if (Date.now() - at > shownMs) dismiss(id);
}

/** Shows a line of news. An error stays until it is dismissed, or until moveOn. */
export function notify(text: string, tone: Toast["tone"] = "info", undo?: Toast["undo"]): void {
  const id = ++lastId;
  useNotices.setState((s) => ({
    toasts: [
      ...s.toasts.filter((t) => t.tone === "danger" && t.text !== text),
      { id, tone, text, at: Date.now(), undo },
    ],
  }));
  if (tone === "info") setTimeout(() => dismiss(id), undo ? undoableMs : shownMs);
}

export function report(error: unknown): void {
  const fault = toFault(error);
  // "left" only means that the person went to another page before the answer came. Help has its own place.
  if (fault.code !== "left" && fault.code !== "flagged") notify(fault.message, "danger");
}

/** Tells a screen reader what the eye can already see. Lines are heard in turn, and then leave, so as not to be met twice. */
export function announce(text: string): void {
  const id = ++lastId;
  useNotices.setState((s) => ({ spoken: [...s.spoken, { id, text }] }));
  setTimeout(() => useNotices.setState((s) => ({ spoken: s.spoken.filter((line) => line.id !== id) })), shownMs);
}
