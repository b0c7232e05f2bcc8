// The little of code cells that comes with the page. The rest is fetched when a cell is first seen.
import { create } from "zustand";
import type { Session } from "@/lab/session/session";

/** The one cell that is open in this tab, and how many steps there were when it was last used. */
export interface Place {
  cellId?: string;
  after: number;
}

export const usePlace = create<Place>(() => ({ after: 0 }));

export const askOf = ({ steps, cards }: Session, index: number) =>
  cards.get(steps.at(index)?.cardIds[0] ?? "")?.metadata.ask;

/** How many steps stand above the open cell. It stays below its own, until the conversation moves on. */
export function stepsAbove(session: Session, { cellId, after }: Place): number {
  const next = session.steps.findIndex(
    (step, i) => i >= after && step.kind === "message" && askOf(session, i)?.cellId !== cellId,
  );
  return next < 0 ? session.steps.length : next;
}
