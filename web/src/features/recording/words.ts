import type { Hold } from "@/lib/wire.gen";

/** Says which calls a hold takes, and where. */
export function holdText({ before, tool, words, costUsd }: Hold): string {
  const conditions = [tool && `the tool ${tool}`, words && `“${words}”`, costUsd && `a cost over $${costUsd}`];
  const which = conditions.filter(Boolean).join(" or ");
  return `${which ? `on ${which}` : "every call"}, before the ${before ?? "request"}`;
}

/** Says how long the agent will go on waiting. It never promises a second more than there is. */
export function waitText(until: number, now: number): string {
  if (until === 0) return "no time limit known";
  const seconds = Math.floor((until - now) / 1000);
  if (seconds <= 0) return "the agent may give up now";
  const minutes = Math.floor(seconds / 60);
  const clock = `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
  return `the agent waits ${minutes < 120 ? clock : `${Math.floor(minutes / 60)} h`} more`;
}
