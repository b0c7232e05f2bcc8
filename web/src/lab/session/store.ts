import { create } from "zustand";
import { sessionKey } from "@/lib/drafts";
import type { Forecast, ModelInfo, Recording } from "@/lib/wire.gen";
import type { Link } from "./connection";
import { applyMove, type Move, type PastMove, sameOrder } from "./moves";
import type { Session } from "./session";

export interface LabState {
  link: Link;
  /** Set in someone else’s session, to what the link allows. */
  shared?: "watch" | "work";
  /** Set with it, to whose session it is and how this visitor’s own cards are signed. */
  people?: { host: string; you: string };
  /** Set when it is a learner's session, and they teach its class. */
  asTeacher?: boolean;
  /** How many keys are blanked for someone who came by a link. */
  maskedKeys?: number;
  /** Why the session cannot be shown any more. */
  gone?: { title: string; detail: string };
  /** The active branch, as the socket tells it. */
  active?: Session;
  /** Another branch that the address names, and its state once fetched. */
  viewing?: { branchId: string; session?: Session };
  /** Moves that show already but are not acknowledged, oldest first. */
  moves: Move[];
  undoable: PastMove[];
  /** What the screen shows: the viewed or else the active branch, with the moves applied. Set by update alone. */
  session?: Session;
  /** How many changes are waiting for their acknowledgement. */
  saving: number;
  /** Set from asking for a step until its acknowledgement, which is longer than the step runs. */
  stepping: boolean;
  /** Why the last change could not be stored. */
  saveError?: string;
  /** What is known of the selected model, or why nothing is. In a recording, one that cannot be called is known from the catalogue. */
  model?: ModelInfo & { uncallable?: boolean };
  modelProblem?: string;
  /** The last forecast that came, with the branch and the size of the instructions that it was asked for. */
  forecast?: Forecast & Pick<Session, "branchId" | "instructionsTokens">;
  /** Why the budget stopped a model call. It stands until the budget or the model changes, or a step runs. */
  overBudget?: string;
  /** Why a recording refused the last step. It stands until the session changes. */
  offTape?: string;
  /** What the recorder last said of a session of that kind. */
  recording?: Recording;
}

export const useLab = create<LabState>(() => ({
  link: "connecting",
  moves: [],
  undoable: [],
  saving: 0,
  stepping: false,
}));

export function update(change: Partial<LabState> | ((lab: LabState) => Partial<LabState>)): void {
  useLab.setState((lab) => {
    const next = { ...lab, ...(typeof change === "function" ? change(lab) : change) };
    if (next.active === lab.active && next.viewing === lab.viewing && next.moves === lab.moves) return next;
    const base = next.viewing?.session ?? next.active;
    if (!base || (next.viewing && !next.viewing.session && !lab.session)) return { ...next, session: undefined };
    const moved = next.moves.reduce(applyMove, base.contextIds);
    // When the server confirms an order that shows already, nothing is drawn again.
    const contextIds = lab.session && sameOrder(lab.session.contextIds, moved) ? lab.session.contextIds : moved;
    const undoable = base.branchId === lab.session?.branchId ? next.undoable : [];
    return { ...next, undoable, session: { ...base, contextIds } };
  });
}

let lastShown: Session | undefined;

/** For code inside the lab, which is mounted only once there is a session and may outlive it by a render. */
export function shown(lab: LabState = useLab.getState()): Session {
  lastShown = lab.session ?? lastShown;
  if (!lastShown) throw new Error("No session is open.");
  return lastShown;
}

export const useSession = <T>(select: (session: Session) => T): T => useLab((lab) => select(shown(lab)));

/** The key of a draft that belongs to the open session. */
export const inSession = (name: string) => sessionKey(shown().sessionId, name);

export const isBusy = (lab: LabState) => lab.stepping || lab.active?.running === true;

/** Why something is not on disk, or empty when all is saved. */
export const notSaved = (lab: LabState) => lab.active?.unsaved || lab.saveError || "";
