import { useEffect } from "react";
import { create } from "zustand";
import { onDemand } from "@/components/on-demand";
import { request } from "@/lib/api";
import { useWindowEvent } from "@/lib/hooks";
import type * as wire from "@/lib/wire.gen";

const FlagLinks = onDemand(async () => (await import("./flag-links")).FlagLinks);

/** Every class, with the count of its open flags. */
const useOpenFlags = create<wire.ClassFlags[]>(() => []);

/** A failure leaves the last count on screen. */
export async function countFlags(): Promise<void> {
  const answer = await request("GET", "/api/flags", undefined, { keepsPage: true })
    .then((response): Promise<wire.OpenFlags> => response.json())
    .catch(() => undefined);
  if (answer) useOpenFlags.setState(answer.classes, true);
}

const watchMs = 5000;
/** Someone with no class is asked about only in case they make one in another window. */
const idleMs = 60_000;

/** Stays at the top of each of a teacher's pages while a flag is open. It names no learner, since the screen may be on a wall. */
export function FlagBanner() {
  const all = useOpenFlags();
  const everyMs = all.length > 0 ? watchMs : idleMs;
  useEffect(() => void countFlags(), []);
  useEffect(() => {
    const timer = setInterval(countFlags, everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  useWindowEvent("focus", countFlags);
  const flagged = all.filter(({ open }) => open > 0);
  return flagged.length > 0 && <FlagLinks flagged={flagged} />;
}
