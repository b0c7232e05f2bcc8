import { compact } from "@/lib/format";
import type { Cap, ClassRules, Spent } from "@/lib/wire.gen";

export type Surface = ClassRules["surfaces"][number];

export const surfaceWords: Record<Surface, { name: string; hint: string }> = {
  research: { name: "Research", hint: "Seven steps in which AI gives hints and no answers." },
  lessons: { name: "Lessons", hint: "Guided challenges, with no free talk. Suggested for children." },
  lab: { name: "The lab", hint: "Adds free talk with a model that they can look inside." },
  cells: { name: "Code cells", hint: "Their code runs sealed off, on the computer that runs Glassbox." },
  sharing: { name: "Sharing", hint: "They can make links that let anyone watch or join their sessions." },
};

export const hasLessons = ({ surfaces }: ClassRules) => surfaces.includes("lessons") || surfaces.includes("lab");

/** Whole cents, since a teacher compares it with a cap. Something is never shown as nothing. */
export const dollars = (usd: number) => (usd > 0 && usd < 0.01 ? "<$0.01" : `$${usd.toFixed(2)}`);

export const capText = ({ usd, tokens }: Cap) =>
  [usd && dollars(usd), tokens && `${compact(tokens)} tokens`].filter(Boolean).join(" or ") || "no cap";

export function spentText({ usd, tokens, estimated, unpriced }: Spent): string {
  const about = estimated ? "~" : "";
  const price = unpriced && usd === 0 ? "cost unknown" : `${about}${dollars(usd)}${unpriced ? " or more" : ""}`;
  return `${price} · ${about}${compact(tokens)} tokens`;
}

/** How much of the nearer cap is used, from 0 to 1. */
export const shareUsed = (spent: Spent, cap: Cap) =>
  Math.min(1, Math.max(cap.usd && spent.usd / cap.usd, cap.tokens && spent.tokens / cap.tokens));
