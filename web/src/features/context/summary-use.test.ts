import { expect, test } from "vitest";
import { sizesFrom } from "@/lab/forecast/forecast";
import { applyMove } from "@/lab/session/moves";
import type { Card } from "@/lib/wire.gen";
import { summaryUse } from "./summary-use";

const card = (id: string, tokenEstimate: number, metadata: Card["metadata"] = {}) =>
  ({ id, content: id, tokenEstimate, metadata }) as Card;
const summary = card("S", 10, { summarizes: ["b", "c"] });
const written = [card("a", 1), card("b", 100), card("c", 50), card("d", 1), summary];
const edits = [card("B", 70, { editOf: "b" }), card("β", 5, { editOf: "B" })];
const rewritten = card("T", 30, { editOf: "S", summarizes: ["b", "c"] });

test.each([
  ["as written", "dbca", [], { saved: 140, present: 2, edited: 0, inUse: false }, "dSa"],
  ["one card moved out", "acd", [], { saved: 40, present: 1 }, "aSd"],
  ["both moved out", "ad", [], { saved: -10, present: 0 }, "aSd"],
  ["one card edited twice", "aβcd", edits, { saved: 45, present: 2, edited: 1 }, "aSd"],
  ["the original brought back", "abcd", edits, { saved: 140, edited: 0 }, "aSd"],
  ["in use", "aSd", [], { saved: 140, present: 0, inUse: true }, "aSd"],
  ["in use, a card edited", "aSd", edits, { saved: 45, edited: 1 }, "aSd"],
  ["in use beside its cards", "abcSd", [], { saved: -10, present: 2, inUse: true }, "aSd"],
  ["itself edited", "aTd", [rewritten], { saved: 120, inUse: true }, "aTd"],
  ["itself edited offstage", "abcd", [rewritten], { saved: 120, inUse: false }, "aTd"],
])("a summary's saving: %s", (_, context, later, want, replaced) => {
  const cards = new Map([...written, ...later].map((one) => [one.id, one]));
  const use = summaryUse(summary, cards, [...context], sizesFrom(undefined, { instructionsTokens: 0 }));
  expect(use).toMatchObject(want);
  expect(applyMove([...context], use.replace).join("")).toBe(replaced);
});
