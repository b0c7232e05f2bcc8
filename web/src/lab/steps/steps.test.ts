import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import { expect, test } from "vitest";
import { plugins } from "@/components/parsed-markdown";
import type { ModelInfo, Take } from "@/lib/wire.gen";
import { wordDiff } from "@/lib/word-diff";
import { readsAlikeInPieces, settledPieces, usageLine, withoutRetryAdvice } from "./step-text";

test("a diff marks phrases, and each side still spells its own text", () => {
  const texts = ["Bring a chickpea salad,\nand fruit.", "Bring cold roast chicken,\nand fruit."] as const;
  const sides = wordDiff(...texts) ?? [];
  expect(sides.map((side) => side.map((piece) => piece.text).join(""))).toEqual(texts);
  expect(sides.map((side) => side.filter((piece) => piece.changed).map((piece) => piece.text))).toEqual([
    ["a chickpea salad"],
    ["cold roast chicken"],
  ]);
});

test.each([
  ["I didn't know", "I don't know", "don't"],
  ["Это кошка", "Это мошка", "мошка"],
])("a diff marks whole words: %s", (before, after, word) => {
  expect(wordDiff(before, after)?.[1].filter((piece) => piece.changed)).toEqual([{ text: word, changed: true }]);
});

test("streaming Markdown is never cut inside a code block or a list", () => {
  const text = "Intro\n\n````\na\n\n```\n\nb\n````\n\n1. one\n\n2. two\n\nEnd";
  expect(settledPieces(text)).toEqual(["Intro\n", "````\na\n\n```\n\nb\n````\n\n1. one\n\n2. two\n", "End"]);
  expect(settledPieces("$$\na\n\nb\n$$\n\n\\[\n\nc\\]\n\nEnd")).toEqual(["$$\na\n\nb\n$$\n", "\\[\n\nc\\]\n", "End"]);
});

test.each([
  ["# Title\n\n- a\n\n- b\n\n> c\n\n> d\n\n    code\n\n|a|\n|-|\n\nEnd", true],
  ["```md\n```js\n\na\n~~~\n\nb\n```\n\nEnd", true],
  ["See [a].\n\n[a]: https://a.test", false],
  ["- ```\n  a\n  ```\n\n```\n\nb\n```", false],
  ["```a``` b\n\n```\n\nc\n```", false],
])("%j reads in pieces as it does whole: %s", (text, alike) => {
  const html = (part: string) => renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: plugins }, part));
  expect(settledPieces(text).map(html).join("\n") === html(text)).toBe(alike);
  expect(readsAlikeInPieces(text)).toBe(alike);
});

test("a footer adds cached tokens to the input, and never invents a figure", () => {
  const usage = { inputTokens: 90, cacheReadTokens: 1716, cacheWriteTokens: 3, outputTokens: 46 };
  const take = { finishReason: "end_turn", durationMs: 900, usage, usageReported: true } as Take;
  expect(usageLine(take)).toBe("end_turn · 1,809 in (1,716 cached) · 46 out · cost unknown · 900 ms");
  expect(usageLine({ ...take, usageReported: false })).toBe("end_turn · usage not reported · 900 ms");
});

test.each([
  [512, { name: "a/m" }, "(512 cached, ~500 forecast)"],
  [0, { name: "a/m" }, "(0 cached, ~500 forecast)"],
  [0, { name: "a/m", cache: { unreported: true } }, "(this provider does not report its cache, ~500 forecast)"],
  [0, { name: "b/m", cache: { unreported: true } }, "(none reported as cached, ~500 forecast)"],
])("%i cached tokens, with %j selected, read as %s", (cacheReadTokens, selected, want) => {
  const usage = { inputTokens: 90, cacheReadTokens, cacheWriteTokens: 0, outputTokens: 1 };
  const forecast = { tokens: 500, reason: "extends" };
  const take = { modelId: "a/m", durationMs: 1, usage, usageReported: true, forecast } as Take;
  expect(usageLine(take, selected as ModelInfo)).toContain(want);
});

test.each([
  [
    "X is busy. It said: “Please try again.” Wait a little and try again, or choose another model.",
    "X is busy. It said: “Please try again.”",
  ],
  ["Interrupted: Glassbox stopped. Retry takes it again.", "Interrupted: Glassbox stopped."],
  ["The reply stalled. What arrived is kept, and no tool was run. Use Retry to ask again.", "The reply stalled."],
  [
    "X could not be reached at http://a.b/v1. Check the address.",
    "X could not be reached at http://a.b/v1. Check the address.",
  ],
])("advice to try again is dropped from %s", (message, want) => {
  expect(withoutRetryAdvice(message)).toBe(want);
});
