import { expect, test } from "vitest";
import { afterEdit, bringBack, isFrom } from "./hidden";

const name = (text: string, at: number) => ({ kind: "name", text, at, canKeep: true, guessed: true });
const stored = "🌊 [name] met [name] and [name]";
const hidden = {
  place: "message",
  length: stored.length,
  details: [name("Tharp", 3), name("Bo", 14), name("THARP", 25)],
};

test("a name comes back wherever it was, and the others can still follow", () => {
  const first = bringBack(stored, hidden, "tharp");
  expect([first.text, isFrom(first.hidden, first.text)]).toEqual(["🌊 Tharp met [name] and THARP", true]);
  expect(bringBack(first.text, first.hidden, "Bo").text).toBe("🌊 Tharp met Bo and THARP");
});

test.each([
  ["🌊 [name] never met [name] and [name]", "🌊 [name] never met Bo and [name]"],
  ["🌊 [name] met [nam] and [name]", "🌊 [name] met [nam] and [name]"],
  ["🌊 [name] met [name]", "🌊 [name] met Bo"],
  ["🌊 [name] and [name]", "🌊 [name] and [name]"],
])("after the edit to %j a name comes back only to its own place", (edited, expected) =>
  expect(bringBack(edited, afterEdit(hidden, stored, edited), "Bo").text).toBe(expected),
);
