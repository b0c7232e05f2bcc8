// What a branch's cards say about its cells.
import { pickCards, type Session } from "@/lab/session/session";
import type { Card, CellAnswer, CellRun } from "@/lib/wire.gen";

/** An edited card repeats its run, so only the first version counts. */
export const runsIn = ({ cards }: Session): CellRun[] =>
  [...cards.values()].flatMap(({ id, metadata: { run } }) => (run?.runId === id ? [run] : []));

/** A run that was answered gives way to the one that went on from it. */
export function runsOf(session: Session, cellId: string): CellRun[] {
  const runs = runsIn(session).filter((run) => run.cellId === cellId);
  const answered = new Set(runs.map((run) => run.continues));
  return runs.filter((run) => !answered.has(run.runId));
}

/** The number of a cell that a lesson sets. */
const lessonNumber = (cellId: string) => /^lesson-(\d+)$/.exec(cellId)?.[1];

/** Cells are numbered in the order of their first runs. */
export function cellName(session: Session, cellId: string): string {
  if (lessonNumber(cellId)) return `Program ${lessonNumber(cellId)}`;
  const place = [...new Set(runsIn(session).map((run) => run.cellId))].indexOf(cellId);
  return place < 0 ? "New cell" : `Cell ${place + 1}`;
}

/** The latest answer that passes, from a take that is in use and was finished. */
export function latestAnswer(session: Session, passes: (answer: CellAnswer) => boolean): Card | undefined {
  return session.steps
    .flatMap((step) => (step.status === "done" ? pickCards(session.cards, step.cardIds) : []))
    .findLast(({ metadata: { answer } }) => answer !== undefined && passes(answer));
}

export const starterOf = (session: Session, cellId: string) =>
  latestAnswer(session, (answer) => answer.kind === "starter" && answer.cellId === cellId && Boolean(answer.code));

export const explanationOf = (session: Session, runId: string | undefined) =>
  latestAnswer(session, (answer) => answer.kind === "explanation" && answer.runId === runId);

export function outcomeOf({ success, stopped, waiting, errorLine }: CellRun): string {
  if (waiting) return "asked for input";
  return success ? "finished" : stopped ? "stopped" : errorLine ? `failed on line ${errorLine}` : "failed";
}

export function authorText({ origin, cellId }: CellRun, watching: boolean): string {
  const giver = lessonNumber(cellId) ? "lesson" : "model";
  return {
    given: `the ${giver}'s code, unchanged`,
    adapted: `the ${giver}'s code, changed by ${watching ? "them" : "you"}`,
    own: `${watching ? "their" : "your"} own code`,
  }[origin];
}
