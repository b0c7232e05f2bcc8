import type { ResearchSummary } from "@/lib/wire.gen";

/** After this long with something still to do and nothing saved, a student may want help. */
export const quietMinutes = 5;

export const isQuiet = (row: ResearchSummary, now: number) =>
  row.state !== "review" && now - Date.parse(row.saved_at) >= quietMinutes * 60_000;

export function quietFor(row: ResearchSummary, now: number): string {
  const minutes = Math.floor((now - Date.parse(row.saved_at)) / 60_000);
  return minutes < 60
    ? `${minutes} min`
    : minutes < 24 * 60
      ? `${Math.floor(minutes / 60)} h`
      : `${Math.floor(minutes / (24 * 60))} d`;
}

const needs: Record<string, string> = {
  intent: "a question",
  boundary: "a boundary",
  source_cards: "two complete sources",
  revised_plan: "a new plan",
  reflect_help: "what AI helped with",
  reflect_verify: "what they checked",
  reflect_responsibility: "what is up to them",
};

export const needOf = (code: string) => needs[code] ?? code;

/** What stands between a record and its next step, for a teacher. */
export function standing({ state, missing, research_signals, returned }: ResearchSummary): string {
  if (returned) return returned === "sent_back" ? "Sent back" : "Resubmitted";
  if (state === "review") return "Waiting for review";
  if (missing.length === 0) return "Can go on";
  const has = missing.some(({ code }) => code === "source_cards")
    ? ` (has ${research_signals.source_cards_complete})`
    : "";
  return `Needs ${missing.map(({ code }) => needOf(code)).join(", ")}${has}`;
}
