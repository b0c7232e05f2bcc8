// What a branch's cards say about its cells.
import { pickCards, type Session } from "@/lab/session/session";
import type { Card, CellAnswer, CellRun } from "@/lib/wire.gen";

/** An edited card repeats its run, so only the first version counts. */
export const runsIn = ({ cards }: Session): CellRun[] =>
  [...cards.values()].flatMap(({ id, metadata: { run } }) => (run?.runId === id ? [run] : []));

export const runsOf = (session: Session, cellId: string) => runsIn(session).filter((run) => run.cellId === cellId);

/** Cells are numbered in the order of their first runs. */
export function cellName(session: Session, cellId: string): string {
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

export const outcomeOf = ({ success, stopped, errorLine }: CellRun) =>
  success ? "finished" : stopped ? "stopped" : errorLine ? `failed on line ${errorLine}` : "failed";

export const authorText = ({ origin }: CellRun, watching: boolean) =>
  ({
    given: "the model's code, unchanged",
    adapted: `the model's code, changed by ${watching ? "them" : "you"}`,
    own: `${watching ? "their" : "your"} own code`,
  })[origin];
