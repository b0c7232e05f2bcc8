import type { Usage } from "./wire.gen";

const whole = new Intl.NumberFormat("en");
const brief = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export const count = (n: number) => whole.format(n);
export const compact = (n: number) => brief.format(n);
/** An estimate always carries its tilde. */
export const estimate = (tokens: number) => `~${count(tokens)}`;
export const figure = (tokens: number, exact: boolean) => (exact ? count(tokens) : estimate(tokens));
export const plural = (n: number, noun: string) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function age(timestamp: number, now: number): string {
  const minutes = Math.floor((now - timestamp) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return `${plural(Math.floor(minutes / (24 * 60)), "day")} ago`;
}

/** An unknown price is never shown as zero, and neither is a tiny one. */
export function cost(usd: number | undefined): string {
  if (usd === undefined) return "cost unknown";
  if (usd === 0) return "$0";
  return usd < 0.0001 ? "<$0.0001" : `$${usd.toFixed(usd < 1 ? 4 : 2)}`;
}

export function size(bytes: number): string {
  if (bytes < 1e3) return plural(bytes, "byte");
  if (bytes < 1e6) return `${(bytes / 1e3).toFixed(1)} kB`;
  return bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

export const promptTokens = (usage: Usage) => usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;

export const byteLength = (text: string) => new TextEncoder().encode(text).length;

/** The start of a text, never ending in half of a surrogate pair. */
export const clip = (text: string, length: number) =>
  text.length <= length ? text : `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…`;

export const titleOf = (session: { title: string }) => session.title || "Untitled session";

export const keptText = (days: number) =>
  days > 0 ? `deleted ${plural(days, "day")} after it was last changed` : "kept until it is deleted";

export const dateAndTime = (time: number | string) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const takeLabel = ({ step, take = 1 }: { step: number; take?: number }) =>
  `step ${step}${take > 1 ? `, take ${take}` : ""}`;
