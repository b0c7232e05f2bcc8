import { cost, count, duration, estimate, promptTokens } from "@/lib/format";
import type { Card, ModelInfo, Step, Take } from "@/lib/wire.gen";

const failures: Record<string, string> = {
  rate_limited: "The provider is limiting requests",
  provider_auth: "The provider refused the key",
  provider_unreachable: "The provider could not be reached",
  quota_exhausted: "The account's credit is used up",
  unknown_model: "The provider has no such model",
  context_overflow: "The context is too big",
  reply_refused: "The reply was refused",
  interrupted: "The step was interrupted",
  stream_broken: "The reply broke off",
};

export function headline(kind: Step["kind"], take: Take, output: Card[], writer = "You"): string {
  if (take.status === "cancelled") return "The step was stopped";
  if (take.status === "failed") return failures[take.errorCode ?? ""] ?? "The step failed";
  const running = take.status === "running";
  switch (kind) {
    case "message":
      return `${writer} wrote`;
    case "cell":
      return running ? "The cell is running" : "The cell ran";
    case "check":
      return running ? "The check is running" : "The check ran";
    case "compaction":
      if (!take.received) return "Cards were cut, with no summary";
      return running ? "The model is writing a summary" : "The model wrote a summary";
    case "tools": {
      const calls = take.callIds?.length ?? 1;
      if (running) return calls > 1 ? `${calls} tools are running` : "The tool is running";
      return calls > 1 ? `${calls} tools ran` : "The tool ran";
    }
    case "model": {
      const who = take.fallbackFor ? "The fallback model" : "The model";
      if (running) return `${who} is answering`;
      const calls = output.filter((card) => card.type === "tool-call").length;
      return calls === 0 ? `${who} answered` : `${who} asked for ${calls === 1 ? "a tool" : `${calls} tools`}`;
    }
  }
}

/** An error without the sentences that say to try again, for when that is being done or cannot be. Quotes stay whole. */
export function withoutRetryAdvice(message: string): string {
  const end = message.lastIndexOf("”") + 1;
  const sentences = message.slice(end).split(/(?<=\.) /);
  const kept = sentences.filter(
    (sentence) => !/try again|use retry|retry takes it|what arrived is kept/i.test(sentence),
  );
  return message.slice(0, end) + kept.join(" ");
}

/** The cached tokens beside their forecast. Only of the selected model is it known whether it reports them. */
function cacheText({ usage, forecast, modelId }: Take, selected: ModelInfo | undefined): string {
  const real = `${count(usage.cacheReadTokens)} cached`;
  if (usage.cacheReadTokens === 0 && !forecast?.tokens) return "";
  if (!forecast || forecast.reason === "unknown") return ` (${real})`;
  const unsure = selected?.name !== modelId ? "none reported as cached" : undefined;
  const unreported = selected?.cache?.unreported ? "this provider does not report its cache" : undefined;
  const said = usage.cacheReadTokens > 0 ? real : (unsure ?? unreported ?? real);
  return ` (${said}, ${estimate(forecast.tokens)} forecast)`;
}

/** The provider's own figures for a model call. */
export function usageLine(take: Take, selected?: ModelInfo): string {
  const { finishReason, usage, usageReported, durationMs } = take;
  const cached = cacheText(take, selected);
  const figures = usageReported
    ? [`${count(promptTokens(usage))} in${cached}`, `${count(usage.outputTokens)} out`, cost(usage.costUsd)]
    : ["usage not reported"];
  return [finishReason, ...figures, duration(durationMs)].filter(Boolean).join(" · ");
}

/** Cuts streaming Markdown at blank lines between blocks, so that only the last piece is parsed again. */
export function settledPieces(text: string): string[] {
  const pieces: string[] = [];
  let piece: string[] = [];
  let fence = "";
  let formula = false;
  for (const line of text.split("\n")) {
    if (!fence && !formula && piece.at(-1) === "" && /^[^\s\d*+-]/.test(line)) {
      pieces.push(piece.join("\n"));
      piece = [];
    }
    piece.push(line);
    if (!fence) for (const [tex] of line.matchAll(/\$\$|\\[[\]]/g)) formula = tex === "$$" ? !formula : tex === "\\[";
    const mark = /^\s*(`{3,}|~{3,})/.exec(line)?.[1];
    if (mark && !fence) fence = mark;
    else if (mark?.startsWith(fence) && line.trim() === mark) fence = "";
  }
  return [...pieces, piece.join("\n")];
}

/** False where a link or a footnote is defined apart from its use, or where only a parser can tell what is a fence or a formula. */
export const readsAlikeInPieces = (text: string) =>
  !/\]:|\r|\$\$|\\\[/.test(text) &&
  text.split("\n").every((line) => !/```|~~~/.test(line) || /^(`{3,}|~{3,})[^`~]*$/.test(line));
