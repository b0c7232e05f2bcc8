import { pickCards, type Session } from "@/lab/session/session";
import type { Card } from "@/lib/wire.gen";

/**
 * The cards that no step made, by the number of the step that they came before: what the agent brought to each call.
 * Those after the last step are under the next number.
 */
export function arrivals({ cards, steps }: Pick<Session, "cards" | "steps">): Map<number, Card[]> {
  const madeBy = new Map(
    steps.flatMap((step) => step.takes.flatMap((take) => take.cardIds.map((id) => [id, step.stepNumber] as const))),
  );
  const byStep = new Map<number, Card[]>();
  let next = 1;
  for (const card of cards.values()) {
    const maker = madeBy.get(card.id);
    if (maker) next = Math.max(next, maker + 1);
    if (maker || card.metadata.editOf) continue;
    // A call that failed left no card, so only the clock places it.
    while ((steps[next - 1]?.takes[0]?.timestamp ?? Infinity) < card.timestamp) next++;
    if (!byStep.has(next)) byStep.set(next, []);
    byStep.get(next)?.push(card);
  }
  return byStep;
}

let last: (Pick<Session, "cards" | "steps"> & { byStep: Map<number, Card[]> }) | undefined;

/** Every step on the screen asks, and they share one pass over the cards. */
export function arrivedBefore({ cards, steps }: Session, stepNumber: number): Card[] {
  if (last?.cards !== cards || last.steps !== steps) last = { cards, steps, byStep: arrivals({ cards, steps }) };
  return last.byStep.get(stepNumber) ?? [];
}

type Board = Pick<Session, "cards" | "contextIds">;

let standing: (Board & { byId: Map<string, { card: Card; place: number }[]> }) | undefined;

/** The cards in context, under their own id and that of each version that they were edited from. */
function versionsOf({ cards, contextIds }: Board) {
  if (standing?.cards === cards && standing.contextIds === contextIds) return standing.byId;
  standing = { cards, contextIds, byId: new Map() };
  for (const [place, card] of pickCards(cards, contextIds).entries()) {
    for (let version: Card | undefined = card; version; version = cards.get(version.metadata.editOf ?? "")) {
      standing.byId.set(version.id, [...(standing.byId.get(version.id) ?? []), { card, place }]);
    }
  }
  return standing.byId;
}

/** What stands in the context for each of these cards: itself, a later version, or nothing. */
export function versionsInContext(board: Board, ids: string[]): Card[] {
  const found = ids.flatMap((id) => versionsOf(board).get(id) ?? []).sort((a, b) => a.place - b.place);
  return [...new Set(found.map(({ card }) => card))];
}
