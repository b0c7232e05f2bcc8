import { expect, test } from "vitest";
import type { CacheForecast } from "@/lib/wire.gen";
import { cacheMarks, cacheSummary } from "./cache-text";

test.each<[Omit<CacheForecast, "message">, string[]]>([
  [{ reason: "first", tokens: 0 }, []],
  [{ reason: "extends", tokens: 9, through: "b" }, ["reach 2"]],
  [{ reason: "changed", tokens: 9, through: "a", cutAt: "b" }, ["cut 1"]],
  [{ reason: "changed", tokens: 9, through: "instructions", cutAt: "c" }, ["reach 0", "cut 2"]],
  [{ reason: "changed", tokens: 0, cutAt: "instructions" }, ["cut 0"]],
  [{ reason: "changed", tokens: 0 }, ["cut 3"]],
])("%j is marked at %j", (cache, want) => {
  const marks = cacheMarks({ ...cache, message: "" }, ["a", "b", "c"]);
  expect(marks.map(({ kind, index }) => `${kind} ${index}`)).toEqual(want);
});

test("the meter splits a request into cached and new, or says why it cannot", () => {
  const summary = (tokens: number, reason: CacheForecast["reason"]) =>
    cacheSummary({ tokens: 1860, cache: { tokens, reason, message: "" } });
  expect(summary(1809, "extends")).toBe("~1,809 cached · ~51 new");
  expect(summary(0, "expired")).toBe("cache expired");
});

test("a cut that loses everything does not pass for the end of the cache", () => {
  const text = (tokens: number) =>
    cacheMarks({ reason: "changed", tokens, through: "a", cutAt: "b", message: "Cut." }, ["a", "b"])[0]?.text;
  expect([text(9), text(0)]).toEqual(["Cut.", "Cut. What is above it is not reused either."]);
});
