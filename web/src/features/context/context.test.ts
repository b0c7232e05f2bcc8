import { expect, test } from "vitest";
import { sizesFrom } from "@/lab/forecast/forecast";
import { coarsen, fullness, measure } from "@/lab/forecast/measure";
import type { LabState } from "@/lab/session/store";
import { callText } from "@/lib/card-text";
import type { Card, Tool } from "@/lib/wire.gen";
import { indexAfter, toRows } from "./rows";

const cards = (n: number) =>
  Array.from({ length: n }, (_, i) => ({ id: `c${i}`, type: "user", tokenEstimate: 10 }) as Card);

const measured = (all: Card[], sent: Card[], forecast?: LabState["forecast"]) =>
  measure(
    {
      tools: [
        { name: "on", tokenEstimate: 100 },
        { name: "off", tokenEstimate: 5000 },
      ] as Tool[],
      enabledTools: ["on"],
      cards: new Map(all.map((card) => [card.id, card])),
      contextIds: sent.map((card) => card.id),
    },
    sizesFrom(forecast, { instructionsTokens: 7 }),
  );

test("the meter counts instructions, tools that are on and cards in context", () => {
  const { total, shares } = measured(cards(3), cards(2));
  expect(total).toBe(127);
  expect(shares().map((share) => share.id)).toEqual(["instructions", "tools", "c0", "c1"]);
});

test("a forecast's sizes win, except for a newer card and rewritten instructions", () => {
  const forecast = {
    fixedOverhead: 30,
    corrections: { instructions: 2 },
    instructionsTokens: 7,
    sizes: { instructions: 9, "tool:on": 200, c0: 0 },
  };
  const total = (made: object) => measured(cards(2), cards(2), made as LabState["forecast"]).total;
  expect(total(forecast)).toBe(32 + 9 + 200 + 0 + 10);
  expect(total({ ...forecast, instructionsTokens: 5 })).toBe(30 + 7 + 200 + 0 + 10);
});

test("the parts and the overhead add up, and a card takes its correction with it", () => {
  const made: object = { fixedOverhead: 5, corrections: { c1: -8, "tool:off": 900 }, instructionsTokens: 7, sizes: {} };
  const forecast = made as LabState["forecast"];
  expect(measured(cards(2), cards(2), forecast)).toMatchObject({
    total: 124,
    parts: { instructions: 7, tools: 100, cards: 20, overhead: -3 },
  });
  expect(measured(cards(2), cards(1), forecast)).toMatchObject({ total: 122, parts: { cards: 10, overhead: 5 } });
});

test("thousands of cards make few shares with the same sum", () => {
  const all = measured(cards(2000), cards(2000));
  const shares = coarsen(all.shares(), 100);
  expect(shares.length).toBeLessThanOrEqual(101);
  expect(shares.reduce((sum, share) => sum + share.tokens, 0)).toBe(all.total);
  const later = coarsen(measured(cards(2100), cards(2100)).shares(), 100);
  expect(later.slice(0, shares.length - 1)).toEqual(shares.slice(0, -1));
});

test("joined shares give each type of card its part of the bar", () => {
  const mixed = cards(2000).map((card, i): Card => (i % 4 === 0 ? { ...card, type: "reasoning" } : card));
  const reasoning = coarsen(measured(mixed, mixed).shares(), 100).filter((share) => share.type === "reasoning");
  expect(reasoning.reduce((sum, share) => sum + share.tokens, 0)).toBeCloseTo(5000, -3);
});

test.each([
  [1, 0.1, "green"],
  [5900, 59, "green"],
  [6000, 60, "yellow"],
  [7900, 79, "yellow"],
  [8000, 80, "red"],
  [12_000, 120, "red"],
])("%i tokens of 10,000 is %d percent and %s", (tokens, percent, level) => {
  expect(fullness(tokens, 10_000)).toEqual({ percent, level });
});

test("only whole groups of old cards fold, and a drop after one lands past its cards", () => {
  expect(toRows(cards(21), new Set()).every((row) => row.kind === "card")).toBe(true);
  const rows = toRows(cards(35), new Set([10]));
  expect(rows.slice(0, 3).map((row) => [row.kind, row.index, indexAfter(row)])).toEqual([
    ["group", 0, 10],
    ["group", 10, 10],
    ["card", 10, 11],
  ]);
  expect(rows).toHaveLength(2 + 25);
});

test.each([
  ['{"city":"Paris","days":2}', 'f(city: "Paris", days: 2)'],
  ["{}", "f()"],
  ['{"city":', 'f({"city":)'],
  ['{"id":12345678901234567891}', 'f({"id":12345678901234567891})'],
])("the arguments %s read as %s", (args, want) => {
  expect(callText("f", args)).toBe(want);
});
