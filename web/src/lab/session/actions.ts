// Everything that changes a session goes through here, so that changes reach the server in the order made.

import { Fault } from "@/lib/api";
import { dismiss, moveOn, notify, report, useNotices } from "@/lib/notify";
import type { Command } from "@/lib/wire.gen";
import { send, viewBranch } from "./follow";
import { flushInstructions, instructionsDraft } from "./instructions-draft";
import { applyMove, type Move, type PastMove, reverse, sameOrder } from "./moves";
import type { Session } from "./session";
import { isBusy, type LabState, shown, update, useLab } from "./store";

let queue: Promise<unknown> = Promise.resolve();

/** Returns an update that does nothing once the person has left this session. */
function scopedUpdate() {
  const { sessionId } = shown();
  return (change: (lab: LabState) => Partial<LabState>) => {
    if (useLab.getState().active?.sessionId === sessionId) update(change);
  };
}

function activeSession(sessionId: string): Session {
  const { active } = useLab.getState();
  if (active?.sessionId !== sessionId) throw new Fault("left", "The session was closed.");
  return active;
}

function noteUnsaved(error: unknown): never {
  if (error instanceof Fault && error.code === "not_saved") update({ saveError: error.message });
  throw error;
}

/**
 * Runs a task once all earlier ones are acknowledged. By then the branch that the person was looking at is the
 * active one and its typed instructions are stored, so the task acts on what the screen showed.
 */
export function inTurn<T>(task: (session: Session) => Promise<T>): Promise<T> {
  const { sessionId, branchId } = shown();
  const viewing = branchId !== useLab.getState().active?.branchId;
  const change = scopedUpdate();
  change((lab) => ({ saving: lab.saving + 1 }));
  const result = queue
    .then(async () => {
      if (activeSession(sessionId).branchId !== branchId) {
        if (!viewing) {
          throw new Fault("conflict", "The branch changed before that was sent. Check the branch, then try again.");
        }
        await send({ type: "branch:switch", branchId });
      }
      await flushInstructions(activeSession(sessionId));
      return task(activeSession(sessionId));
    })
    .catch(noteUnsaved)
    .finally(() => change((lab) => ({ saving: lab.saving - 1 })));
  queue = result.catch(() => {});
  return result;
}

/** Sends a change. A function makes its command from the state as it is when its turn comes. */
export const act = (command: Command | ((session: Session) => Command)) =>
  inTurn((session) =>
    send({ branchId: session.branchId, ...(typeof command === "function" ? command(session) : command) }),
  );

/** Tells of a change, and offers to undo it for as long as nothing else has changed. */
export function notifyUndoable(text: string, undo: () => Promise<unknown>): void {
  const seq = useLab.getState().active?.seq;
  notify(text, "info", undo);
  const id = useNotices.getState().toasts.at(-1)?.id ?? 0;
  const stop = useLab.subscribe(({ active }) => {
    if (active?.seq === seq) return;
    stop();
    dismiss(id);
  });
}

export const saveInstructions = () => inTurn(async () => {});

/** Sends typed instructions at once, since the session is about to close. Their draft stays until an answer comes. */
export function saveBeforeLeaving(): void {
  const { active, link } = useLab.getState();
  if (active && link === "open") flushInstructions(active).catch(report);
}

/** Starts a step, and resolves when it has ended. */
export async function takeStep(command: Command): Promise<void> {
  moveOn();
  const change = scopedUpdate();
  change(() => ({ stepping: true, offTape: undefined }));
  try {
    // The acknowledgement is wrapped so that the queue does not wait out the whole step.
    const { ended } = await inTurn(async (session) => {
      if (instructionsDraft(session).clash) {
        throw new Fault("clash", "There are two versions of the instructions. Choose one under Instructions first.");
      }
      return { ended: send({ ...command, branchId: session.branchId }) };
    });
    await ended.catch(noteUnsaved);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    if (error.code === "over_budget") change(() => ({ overBudget: error.message }));
    else if (error.code === "off_tape") change(() => ({ offTape: error.message }));
    else throw error;
  } finally {
    change(() => ({ stepping: false }));
  }
}

/** Waits for the queue, so that it cannot overtake the step that it is meant to stop. */
export const stopStep = () => queue.then(() => send({ type: "step:cancel" }));

/** Shows a move at once and sends it in turn. If it is refused, the cards go back. */
function sendMove(move: Move, undoable: PastMove[]): Promise<void> {
  const change = scopedUpdate();
  change((lab) => ({ moves: [...lab.moves, move], undoable }));
  return act(({ contextIds, seq }) => ({
    type: "context:update",
    contextIds: applyMove(contextIds, move),
    baseSeq: seq,
  })).finally(() => change((lab) => ({ moves: lab.moves.filter((other) => other !== move) })));
}

const undoDepth = 100;

/** Reports whether the move changes anything. */
export function moveCards(move: Move): boolean {
  const before = shown().contextIds;
  if (sameOrder(before, applyMove(before, move))) return false;
  const past = { ...move, before };
  sendMove(move, [...useLab.getState().undoable.slice(1 - undoDepth), past]).catch((error) => {
    update((lab) => ({ undoable: lab.undoable.filter((other) => other !== past) }));
    report(error);
  });
  return true;
}

/** Returns the cards that went back. */
export function undoMove(): string[] {
  const past = useLab.getState().undoable.at(-1);
  if (!past) return [];
  const move = reverse(shown().contextIds, past);
  const undoable = useLab.getState().undoable.slice(0, -1);
  if (move.ids.length > 0) sendMove(move, undoable).catch(report);
  else update({ undoable });
  return move.ids;
}

/** While a step runs the active branch cannot change, nor can a watcher change it, so another is only viewed. */
export async function switchBranch(branchId: string): Promise<void> {
  const lab = useLab.getState();
  const command = { type: "branch:switch", branchId } as const;
  if (!isBusy(lab) && lab.shared !== "watch" && branchId !== lab.active?.branchId)
    await (lab.viewing ? send(command) : act(command));
  viewBranch(shown().sessionId, branchId);
}
