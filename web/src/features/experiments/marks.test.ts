import { expect, test } from "vitest";
import { blankForm, toCheck } from "./check-form";
import { markUp, shorten, wholeWords, wordsOf } from "./marks";

const marked = (stretches) => stretches.map(({ text, mark }) => (mark ? `[${mark}:${text}]` : text)).join("");

test("a reply shows its matches, and how it differs from a like one", () => {
  const found = markUp("🐱 I know. No, it is B.", [{ text: "No", start: 10, end: 12 }], "🐱 I know. No, it is A.");
  expect(marked(found.stretches)).toBe("🐱 I know. [match:No], it is [change:B].");
  expect(markUp("safe to eat", [], "safe to eat only when cooked").lacks).toEqual(["only when cooked"]);
  expect(marked(markUp("Bring a salad.", [], "I would not go.").stretches)).toBe("Bring a salad.");
});

test("a long reply is shortened around its difference", () => {
  const long = (word) => `${"Some words. ".repeat(200)}Turn it ${word}. ${"More words. ".repeat(200)}`;
  const short = marked(shorten(markUp(long("on"), [], long("off")).stretches));
  expect(short).toContain("Turn it [change:on].");
  expect(short.length).toBeLessThan(250);
});

test("what is picked from an answer is whole words and numbers", () => {
  const words = wordsOf("It is -5 or 3.5 at 5:30, F-5 and 5th").filter((part) => part.isWord);
  expect(words.map((part) => part.text)).toEqual(["It", "is", "-5", "or", "3.5", "at", "5:30", "F", "5", "and", "5th"]);
  expect(wholeWords("I know a chickpea salad, no", "ckpea sal")).toBe("chickpea salad");
  expect(wholeWords("I know a chickpea salad, no", "no")).toBe("no");
});

test("a typed value is JSON where it can be, and otherwise text", () => {
  const args = (value) => toCheck({ ...blankForm, kind: "calls", tool: "t", argument: "a", value }).args.a;
  expect(["49.99", '"49.99"', "Paris", "true"].map(args)).toEqual([49.99, "49.99", "Paris", true]);
  expect(toCheck({ ...blankForm, text: " " })).toBeUndefined();
});
