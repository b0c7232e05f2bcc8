import { callText, typeLabels } from "@/lib/card-text";
import { clip, cost, count, estimate, plural, promptTokens } from "@/lib/format";
import type * as wire from "@/lib/wire.gen";

const quoted = (text: string) => `“${clip(text, 60)}”`;

export const replyText = ({ text, calls = [] }: Pick<wire.TrialReply, "text" | "calls">) =>
  [text.trim(), ...calls.map((call) => callText(call.toolName, call.args))].filter(Boolean).join("\n");

/** Never rounds a chance to 0% or 100% unless it is that. */
export function percent(share: number): string {
  if (share > 0 && share < 0.005) return "<1%";
  return share < 1 && share >= 0.995 ? ">99%" : `${Math.round(share * 100)}%`;
}

export const pValue = (p: number) => (p < 0.0001 ? "p < 0.0001" : `p = ${Number(p.toPrecision(2))}`);

function roughly(ms: number): string {
  const seconds = Math.max(1, Math.round(ms / 1000));
  if (seconds < 90) return plural(seconds, "second");
  return seconds < 5400 ? plural(Math.round(seconds / 60), "minute") : `${(seconds / 3600).toFixed(1)} hours`;
}

export function estimateLine({ calls, tokens, costUsd, durationMs }: wire.ExperimentEstimate): string {
  const price = costUsd === 0 ? "free" : costUsd && costUsd >= 0.0001 ? `~${cost(costUsd)}` : cost(costUsd);
  return [plural(calls, "model call"), `${estimate(tokens)} tokens`, price, `~${roughly(durationMs)}`].join(" · ");
}

export const mostLine = ({ mostCalls, mostCostUsd }: wire.ExperimentEstimate) =>
  `At most ${plural(mostCalls, "model call")}${mostCostUsd ? ` and ${cost(mostCostUsd)}` : ""}. `;

export function spentLine({ modelCalls, usage, unpricedCalls }: wire.Totals): string {
  const tokens = promptTokens(usage) + usage.outputTokens;
  const price = unpricedCalls > 0 && usage.costUsd ? `at least ${cost(usage.costUsd)}` : cost(usage.costUsd);
  return [plural(modelCalls, "model call"), ...(tokens > 0 ? [`${count(tokens)} tokens`, price] : [])].join(" · ");
}

export function title({ kind, samples, sought, fix }: wire.Experiment): string {
  if (fix) return "Before and after";
  if (kind === "why") return `Why ${sought?.name ?? "that"}?`;
  return { repeat: `Run ×${samples}`, compare: `Compare ×${samples}`, tokens: "Tokens", cases: "Secret tests" }[kind];
}

const verdicts: Record<wire.Contrast["verdict"], string> = {
  different: "A real difference: luck alone would hardly ever do this.",
  alike: "Both sides did that about as often.",
  too_few: "Too few runs to tell.",
};

/** The result in a few words. */
export function headline(x: wire.Experiment): string {
  if (x.status === "running") return x.why?.headline ?? "Running…";
  if (x.status !== "done" && x.why?.outcome !== "found")
    return `${x.status === "cancelled" ? "Cancelled" : "Stopped"} after ${x.done} of ${x.why ? "at most " : ""}${x.planned} calls.`;
  const result = x.why ?? x.fix;
  if (result) return result.headline;
  if (x.kind === "compare") return x.contrast ? verdicts[x.contrast.verdict] : "Here is what each side said.";
  if (x.cases) return `${x.cases.filter(({ reply }) => reply.result?.passed).length} of ${x.planned} passed.`;
  if (x.kind === "tokens") return "How likely was each piece?";
  const groups = x.sides[0]?.groups.length ?? 0;
  return groups === 1 ? "Every run gave the same answer." : `The same question got ${groups} different answers.`;
}

export function gapText({ low, high }: wire.Contrast): string {
  const points = (share: number) => Math.abs(Math.round(share * 100));
  if (low > 0) return `A is probably ${points(low)} to ${points(high)} points ahead of B.`;
  if (high < 0) return `B is probably ${points(high)} to ${points(low)} points ahead of A.`;
  return `A could be ahead by as many as ${points(high)} points, or B by ${points(low)}.`;
}

const nouns: Partial<Record<wire.Card["type"], string>> = { user: "your message", assistant: "its answer" };

/** A card as part of a sentence, such as "the document rules.pdf". */
export const cardName = ({ type, metadata }: wire.Card) =>
  nouns[type] ??
  ["the", typeLabels[type].toLowerCase(), metadata.fileName ?? metadata.toolName].filter(Boolean).join(" ");

/** One change in a line, as on the edge of the tree. */
export function changeText({ kind, card, before, after }: wire.Difference): string {
  const name = card ? cardName(card) : "";
  switch (kind) {
    case "removed":
      return `Took out ${name}: ${quoted(before)}`;
    case "added":
      return `Added ${name}: ${quoted(after)}`;
    case "edited":
      return `Edited ${name}: now ${quoted(after)}`;
    case "reordered":
      return "Put the cards in another order";
    case "instructions":
      return after ? `Changed the instructions: now ${quoted(after)}` : "Removed the instructions";
    case "tools":
      return `Tools: ${[before && `without ${clip(before, 80)}`, after && `with ${clip(after, 80)}`].filter(Boolean).join("; ")}`;
    case "tuning":
      return `Model settings: ${before || "the usual"} → ${after || "the usual"}`;
    case "model":
      return `Model: ${before} → ${after}`;
  }
}
