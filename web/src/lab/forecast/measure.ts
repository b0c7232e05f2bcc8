import { pickCards, type Session } from "@/lab/session/session";
import { typeLabels } from "@/lib/card-text";
import type { Card } from "@/lib/wire.gen";
import type { Sizes } from "./forecast";

export interface Share {
  /** A card's id, or "overhead", "instructions" or "tools". */
  id: string;
  type: Card["type"] | "setup";
  label: string;
  tokens: number;
}

export interface Measure {
  total: number;
  /** They add up to total. Overhead is what the provider adds and what its counts correct, so it may be negative. */
  parts: Record<"instructions" | "tools" | "cards" | "overhead", number>;
  /** Lists the parts that take room, in the order sent, with each card by itself. */
  shares: () => Share[];
}

type Measured = Pick<Session, "tools" | "enabledTools" | "cards" | "contextIds">;

export const toolsEstimate = ({ tools, enabledTools }: Measured, sizes: Sizes) =>
  tools.reduce((sum, tool) => sum + (enabledTools.includes(tool.name) ? sizes.tool(tool) : 0), 0);

/** Estimates the next request. Every figure for it on the screen comes from here. */
export function measure(session: Measured, sizes: Sizes): Measure {
  const { instructions } = sizes;
  const tools = toolsEstimate(session, sizes);
  const setup = ["instructions", ...session.enabledTools.map((name) => `tool:${name}`)];
  let corrected = setup.reduce((sum, source) => sum + sizes.correction(source), sizes.fixedOverhead);
  let cards = 0;
  const sent = pickCards(session.cards, session.contextIds);
  sent.forEach((card) => {
    cards += sizes.card(card);
    corrected += sizes.correction(card.id);
  });
  const total = Math.max(0, instructions + tools + cards + corrected);
  const overhead = total - instructions - tools - cards;
  const shares = () => {
    const all: Share[] = [
      { id: "overhead", type: "setup", label: "Overhead", tokens: overhead },
      { id: "instructions", type: "setup", label: "Instructions", tokens: instructions },
      { id: "tools", type: "setup", label: "Tools", tokens: tools },
      ...sent.map((card) => ({ id: card.id, type: card.type, label: typeLabels[card.type], tokens: sizes.card(card) })),
    ];
    return all.filter((share) => share.tokens > 0);
  };
  return { total, parts: { instructions, tools, cards, overhead }, shares };
}

/**
 * Joins neighbours that are too thin to see, so that thousands of cards need few elements. What is too thin goes up
 * in doublings, so that a new card changes only the last of them.
 */
export function coarsen(shares: Share[], most: number): Share[] {
  if (shares.length <= most) return shares;
  const total = shares.reduce((sum, share) => sum + share.tokens, 0);
  const thin = 2 ** Math.ceil(Math.log2(total / most));
  const runs: { first: Share; all: Share[]; tokens: number }[] = [];
  for (const share of shares) {
    const last = runs.at(-1);
    if (last && last.tokens < thin && share.tokens < thin) {
      last.all.push(share);
      last.tokens += share.tokens;
    } else {
      runs.push({ first: share, all: [share], tokens: share.tokens });
    }
  }
  // A run takes the colour of the type that has had least of its due, so that each fills its share of the bar.
  const owed: Partial<Record<Share["type"], number>> = {};
  const due = (share: Share) => owed[share.type] ?? 0;
  return runs.map(({ first, all, tokens }) => {
    for (const share of all) owed[share.type] = due(share) + share.tokens;
    const chosen = all.reduce((a, b) => (due(b) > due(a) ? b : a));
    owed[chosen.type] = due(chosen) - tokens;
    return all.length === 1 ? first : { id: first.id, type: chosen.type, label: "Several cards", tokens };
  });
}

export function fullness(tokens: number, window: number) {
  const exact = (100 * tokens) / window;
  const percent = exact < 1 ? Math.ceil(exact * 10) / 10 : Math.round(exact);
  const level: "green" | "yellow" | "red" = percent < 60 ? "green" : percent < 80 ? "yellow" : "red";
  return { percent, level };
}
