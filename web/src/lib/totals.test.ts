import { expect, test } from "vitest";
import { budgetText, cacheRate, totalCost } from "./totals";
import type { Totals } from "./wire.gen";

const totals = (unpricedCalls: number, costUsd?: number) =>
  ({
    unpricedCalls,
    usage: { inputTokens: 20, cacheReadTokens: 60, cacheWriteTokens: 20, outputTokens: 999, costUsd },
  }) as Totals;

test.each([
  [0, undefined, "$0"],
  [0, 0.0123, "$0.0123"],
  [0, 0.00001, "<$0.0001"],
  [2, undefined, "cost unknown"],
  [1, 1.5, "$1.50 + 1 call of unknown cost"],
])("%i unpriced calls and %s dollars show as %s", (unpriced, usd, want) => {
  expect(totalCost(totals(unpriced, usd))).toBe(want);
});

test("the cache rate is a share of the input alone", () => {
  expect(cacheRate(totals(0))).toBe("60%");
  expect(cacheRate({ usage: { ...totals(0).usage, cacheReadTokens: 99_960 } } as Totals)).toBe("99%");
});

test.each([
  [{}, undefined, "no budget"],
  [{ usd: 0.5, tokens: 20_000 }, undefined, "budget $0.0123 of $0.50, 1.1K of 20K tokens"],
  [{}, 10, "budget $10.00 a task"],
  [{ tokens: 20_000 }, 10, "budget 1.1K of 20K tokens, $10.00 a task"],
  [{ usd: 100 }, 10, "budget $0.0123 of $100.00"],
])("the budget %j and a task's limit of %s dollars show as %s", (budget, taskUsd, want) => {
  expect(budgetText(budget, totals(0, 0.0123), taskUsd)).toBe(want);
});
