import { describe, expect, test } from "vitest";
import type { Card, Metadata } from "@/lib/wire.gen";
import { applyMove, type Move, moveIn, moveOut, moveTo, nudge, reverse } from "./moves";

const ids = (letters: string) => [...letters];
const moved = (context: string, move: Move) => applyMove(ids(context), move).join("");

const deck = (letters: string, metadata: Record<string, Metadata> = {}) =>
  new Map(ids(letters).map((id) => [id, { id, metadata: metadata[id] ?? {} } as Card]));

describe("moves", () => {
  test.each([
    ["a", 0, "abcd"],
    ["a", 1, "abcd"],
    ["a", 3, "bcad"],
    ["d", 0, "dabc"],
    ["ac", 4, "bdac"],
    ["x", 2, "abxcd"],
  ])("%s dropped at %i of abcd gives %s", (moving, index, want) => {
    expect(moved("abcd", moveTo(ids("abcd"), ids(moving), index))).toBe(want);
  });

  test.each([
    ["b", -1, "bacd"],
    ["a", -1, "abcd"],
    ["bc", 1, "adbc"],
    ["d", 1, "abcd"],
  ] as const)("%s nudged by %i gives %s", (moving, direction, want) => {
    expect(moved("abcd", nudge(ids("abcd"), ids(moving), direction))).toBe(want);
  });

  test("a card comes back to its place in time, and an edit to its original's", () => {
    expect(moved("ad", moveIn(ids("ad"), ids("cb"), deck("abcd")))).toBe("abcd");
    expect(moved("ac", moveIn(ids("ac"), ids("B"), deck("abcB", { B: { editOf: "b" } })))).toBe("aBc");
  });

  test("a move leaves alone what changed after it was made", () => {
    expect(moved("acde", moveTo(ids("abcd"), ids("d"), 2))).toBe("adce");
  });

  test("undo does not bring back a card that a retry has since taken out", () => {
    const past = { ...nudge(ids("abc"), ids("c"), -1), before: ids("abc") };
    expect(moved("abC", reverse(ids("abC"), past))).toBe("abC");
  });

  test("every move of every subset reaches its target, repeats harmlessly and can be undone", () => {
    const before = ids("abcd");
    for (let subset = 1; subset < 64; subset++) {
      const moving = ids("abcdxy").filter((_, bit) => subset & (1 << bit));
      for (const move of [moveOut(before, moving), ...[0, 1, 2, 3, 4].map((index) => moveTo(before, moving, index))]) {
        const now = applyMove(before, move);
        expect(now).toEqual(move.target);
        expect(applyMove(now, move)).toEqual(now);
        expect(applyMove(now, reverse(now, { ...move, before }))).toEqual(before);
      }
    }
  });
});
