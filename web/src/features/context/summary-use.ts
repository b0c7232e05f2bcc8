import type { Sizes } from "@/lab/forecast/forecast";
import { type Move, moveIn, moveOut, moveTo } from "@/lab/session/moves";
import { type Cards, pickCards } from "@/lab/session/session";
import type { Card } from "@/lib/wire.gen";

/** What a summary does for a context as it stands, whatever was edited or moved since it was written. */
export interface SummaryUse {
  inUse: boolean;
  /** How many of its cards are in context, in any version, and how many read otherwise than when it was written. */
  present: number;
  edited: number;
  /** How much smaller the request is with the summary than without. It may be negative. */
  saved: number;
  /** Puts the summary where the first of its cards stands, or stood, and moves those cards offstage. */
  replace: Move;
}

export function summaryUse(written: Card, cards: Cards, context: string[], sizes: Sizes): SummaryUse {
  const sent = new Set(context);
  // A card and its edits share one list, oldest first.
  const versions = new Map<string, Card[]>();
  for (const card of cards.values()) {
    const all = versions.get(card.metadata.editOf ?? "") ?? [];
    all.push(card);
    versions.set(card.id, all);
  }
  /** The versions of a card that are in context, or else its latest. */
  const standing = (card: Card) => {
    const all = versions.get(card.id) ?? [card];
    const present = all.filter((version) => sent.has(version.id));
    return present.length > 0 ? present : all.slice(-1);
  };
  const weigh = (some: Card[]) => some.reduce((sum, card) => sum + sizes.card(card) + sizes.correction(card.id), 0);

  const [summary = written] = standing(written);
  const originals = pickCards(cards, written.metadata.summarizes ?? []);
  const read = new Set(originals.map((card) => card.content));
  const now = [...new Set(originals.flatMap(standing))];
  const present = now.filter((card) => sent.has(card.id));
  const inUse = sent.has(summary.id);
  const leaving = present.map((card) => card.id);
  const index = context.findIndex((id) => leaving.includes(id));
  const placed = index < 0 ? moveIn(context, [summary.id], cards) : moveTo(context, [summary.id], index);
  return {
    inUse,
    present: present.length,
    edited: now.filter((card) => !read.has(card.content)).length,
    saved: weigh(inUse ? now.filter((card) => !sent.has(card.id)) : present) - weigh([summary]),
    replace: { ids: [summary.id, ...leaving], target: moveOut(placed.target, leaving).target },
  };
}
