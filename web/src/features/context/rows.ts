import type { Card } from "@/lib/wire.gen";

/** Index is the place of the row's first card in its column. */
export type Row =
  | { kind: "card"; key: string; index: number; card: Card }
  | { kind: "group"; key: string; index: number; cards: Card[]; open: boolean };

const recent = 12;
const groupSize = 10;

/** The index of the first card of the group that this place would fold into. */
export const groupAt = (index: number) => index - (index % groupSize);

/** Folds all but the most recent cards into groups. An open group is followed by its cards. */
export function toRows(cards: Card[], open: ReadonlySet<number>): Row[] {
  const folded = groupAt(Math.max(0, cards.length - recent));
  const rows: Row[] = [];
  for (let first = 0; first < cards.length; first += groupSize) {
    const group = cards.slice(first, first + groupSize);
    if (first < folded) {
      rows.push({ kind: "group", key: `group ${first}`, index: first, cards: group, open: open.has(first) });
    }
    if (first >= folded || open.has(first)) {
      rows.push(...group.map((card, place): Row => ({ kind: "card", key: card.id, index: first + place, card })));
    }
  }
  return rows;
}

/** The place just after a row, counting all that a closed group hides. */
export function indexAfter(row: Row): number {
  if (row.kind === "card") return row.index + 1;
  return row.open ? row.index : row.index + row.cards.length;
}
