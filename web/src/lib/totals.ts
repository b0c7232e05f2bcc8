import { compact, cost, plural, promptTokens } from "./format";
import type { Budget, Totals } from "./wire.gen";

/** Rounds down, as the terminal does, so that 100% means all of it. */
export function cacheRate({ usage }: Totals): string {
  const read = promptTokens(usage);
  return read > 0 ? `${Math.floor((100 * usage.cacheReadTokens) / read)}%` : "–";
}

export const totalTokens = ({ usage }: Totals) => promptTokens(usage) + usage.outputTokens;

const dollars = (n: number) => cost(n).replace(/(\.\d\d\d*?)0+$/, "$1");

export const taskLimit = (usd: number) => `${dollars(usd)} a task`;

/** Each cap that is set, with what has been used of it. */
export function spending({ usd, tokens }: Budget, totals: Totals): { used: number; cap: number; text: string }[] {
  const [spent, read] = [totals.usage.costUsd ?? 0, totalTokens(totals)];
  return [
    ...(usd ? [{ used: spent, cap: usd, text: `${cost(spent)} of ${dollars(usd)}` }] : []),
    ...(tokens ? [{ used: read, cap: tokens, text: `${compact(read)} of ${compact(tokens)} tokens` }] : []),
  ];
}

/** A branch's own tokens and cost, or that it has spent nothing. */
export const branchSpending = (totals: Totals) =>
  totals.modelCalls === 0 ? "nothing spent" : `${plural(totalTokens(totals), "token")} · ${totalCost(totals)}`;

export function totalCost({ usage, unpricedCalls }: Totals): string {
  if (unpricedCalls === 0) return cost(usage.costUsd ?? 0);
  return usage.costUsd ? `${cost(usage.costUsd)} + ${plural(unpricedCalls, "call")} of unknown cost` : cost(undefined);
}

/** What caps the session's spending. With no budget in dollars, a coding session still has a limit for each task. */
export function budgetText(budget: Budget, totals: Totals, taskUsd?: number): string {
  const caps = spending(budget, totals).map((cap) => cap.text);
  if (taskUsd && !budget.usd) caps.push(taskLimit(taskUsd));
  return caps.length > 0 ? `budget ${caps.join(", ")}` : "no budget";
}
