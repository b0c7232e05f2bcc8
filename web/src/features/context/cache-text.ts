import { estimate } from "@/lib/format";
import type { CacheForecast, Forecast } from "@/lib/wire.gen";

const whyNone: Record<CacheForecast["reason"], string> = {
  extends: "nothing cached",
  changed: "cache lost",
  first: "cache cold",
  model_changed: "cache cold",
  expired: "cache expired",
  too_short: "too short to cache",
  unknown: "cache unknown",
};

export function cacheSummary({ tokens, cache }: Pick<Forecast, "tokens" | "cache">): string {
  if (cache.tokens === 0) return whyNone[cache.reason];
  return `${estimate(cache.tokens)} cached · ${estimate(Math.max(0, tokens - cache.tokens))} new`;
}

/** A line across the context, before the card at an index. The index after the last card stands for the end. */
export interface CacheMark {
  kind: "reach" | "cut";
  index: number;
  text: string;
}

/** Where the cache should end, and where an edit cut it. When those are one place, the cut says it all. */
export function cacheMarks(cache: CacheForecast, contextIds: readonly string[]): CacheMark[] {
  const marks: CacheMark[] = [];
  if (cache.reason === "changed") {
    const at = cache.cutAt === "instructions" ? 0 : contextIds.indexOf(cache.cutAt ?? "");
    const nothingLeft = cache.tokens === 0 && at !== 0 ? " What is above it is not reused either." : "";
    marks.push({ kind: "cut", index: at < 0 ? contextIds.length : at, text: cache.message + nothingLeft });
  }
  const index = contextIds.indexOf(cache.through ?? "") + 1;
  if (cache.tokens > 0 && index !== marks[0]?.index) {
    const text = index > 0 ? "The cache should reach to here" : "The cache should hold only instructions and tools";
    marks.unshift({ kind: "reach", index, text });
  }
  return marks;
}
