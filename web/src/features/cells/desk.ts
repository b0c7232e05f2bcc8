import { create } from "zustand";
import { shown, useLab } from "@/features/session/store";
import { recall, remember } from "@/lib/browser";

export type CellTab = "code" | "trace" | "signals";

/** What this tab holds of one cell. Only running it stores anything on the server. */
export interface Draft {
  language: string;
  code: string;
  /** Set while the code has changes that no run or answer holds. */
  edited?: boolean;
  /** Present while its box is showing. */
  prediction?: string;
  /** The answer whose starter code has been taken, so that it is taken once. */
  starterId?: string;
  /** The run being looked at. The default is the latest. */
  runId?: string;
  tab: CellTab;
  /** The trace step, from 1. */
  at: number;
}

const blank: Draft = { language: "javascript", code: "", tab: "code", at: 1 };

const storageKey = "cell-drafts";
const useDrafts = create<Record<string, Draft>>(() => recall("sessionStorage", storageKey) ?? {});

// An imported session has the same cell ids as its original.
const keyOf = (cellId: string, sessionId = shown().sessionId) => `${sessionId}/${cellId}`;

export const draftOf = (cellId: string) => useDrafts.getState()[keyOf(cellId)];
export const useCellDraft = (cellId: string) => useDrafts((drafts) => drafts[keyOf(cellId)]) ?? blank;

export function changeDraft(cellId: string, change: Partial<Draft>): void {
  useDrafts.setState({ [keyOf(cellId)]: { ...(draftOf(cellId) ?? blank), ...change } });
}

/** The cells of this session in which something has been typed and not run. */
export function editedCells(): string[] {
  const prefix = keyOf("", useLab.getState().session?.sessionId);
  return Object.entries(useDrafts.getState())
    .filter(([key, draft]) => key.startsWith(prefix) && draft.edited && draft.code.trim())
    .map(([key]) => key.slice(prefix.length));
}

let timer: ReturnType<typeof setTimeout> | undefined;
const save = () => remember("sessionStorage", storageKey, useDrafts.getState());
useDrafts.subscribe(() => {
  clearTimeout(timer);
  timer = setTimeout(save, 500);
});
window.addEventListener("pagehide", save);

/** Asks the open cell to come into view. Each request is a new object. */
export const useSummons = create<{ focus?: "editor" | "trace" } | undefined>(() => undefined);
