import type { Card, State, StatePatch } from "@/lib/wire.gen";

export type Cards = ReadonlyMap<string, Card>;

/** A branch's state, with its cards by id, oldest first. Parts that a patch leaves alone keep their identity. */
export interface Session extends Omit<State, "messages"> {
  cards: Cards;
}

export function toSession({ messages, ...state }: State): Session {
  return { ...state, cards: new Map(messages.map((card) => [card.id, card])) };
}

export function applyPatch(session: Session, { messages, steps, contextKept, ...replaced }: StatePatch): Session {
  const next = { ...session, ...replaced };
  if (contextKept) next.contextIds = session.contextIds.slice(0, contextKept).concat(next.contextIds);
  if (messages?.length) {
    const cards = new Map(session.cards);
    for (const card of messages) cards.set(card.id, card);
    next.cards = cards;
  }
  if (steps?.length) {
    next.steps = [...session.steps];
    for (const { takesKept, ...step } of steps) {
      const old = session.steps[step.stepNumber - 1];
      if (old && takesKept) step.takes = old.takes.slice(0, takesKept).concat(step.takes);
      next.steps[step.stepNumber - 1] = step;
    }
  }
  return next;
}

export const pickCards = (cards: Cards, ids: readonly string[]): Card[] =>
  ids.map((id) => cards.get(id)).filter((card) => card !== undefined);

export const branchName = (session: Session, id: string) => session.branches.find((b) => b.id === id)?.name ?? id;
