import { create } from "zustand";
import type { Move } from "./session/moves";

export type Zone = "context" | "offstage";

export interface Drag {
  /** The cards in hand. Empty when there is no drag. */
  ids: string[];
  /** Where they would land if let go now. Offstage keeps time order, so there the index is 0. */
  landing?: { zone: Zone; index: number; move: Move };
}

export const useDrag = create<Drag>(() => ({ ids: [] }));
