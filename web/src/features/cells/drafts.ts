import { create } from "zustand";
import { inSession } from "@/lab/session/store";
import { draftKeys, readDraft, useDraft } from "@/lib/drafts";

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

const keyOf = (cellId: string) => inSession(`cell/${cellId}`);

export const draftOf = (cellId: string) => readDraft<Draft | undefined>(keyOf(cellId), undefined).value;
export const useCellDraft = (cellId: string) => useDraft<Draft | undefined>(keyOf(cellId), undefined).value ?? blank;

export function changeDraft(cellId: string, change: Partial<Draft>): void {
  const draft = readDraft<Draft | undefined>(keyOf(cellId), undefined, { fresh: true });
  draft.set({ ...(draft.value ?? blank), ...change });
}

/** The cells of this session in which something has been typed and not run. */
export function editedCells(): string[] {
  const prefix = keyOf("");
  const cellIds = draftKeys(prefix).map((key) => key.slice(prefix.length));
  return cellIds.filter((cellId) => draftOf(cellId)?.edited && draftOf(cellId)?.code.trim());
}

/** Asks the open cell to come into view. Each request is a new object. */
export const useFocusRequest = create<{ focus?: "editor" | "trace" } | undefined>(() => undefined);

/** The run that has just come of what the learner did here, whose question may take the focus. */
export const useJustRan = create<string | undefined>(() => undefined);
