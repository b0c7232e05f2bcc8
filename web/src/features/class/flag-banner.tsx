import { Link } from "@tanstack/react-router";
import { useEffect } from "react";
import { plural } from "@/lib/format";
import { countFlags, useOpenFlags } from "./flags-api";

const watchMs = 5000;
/** Someone with no class is asked about only in case they make one in another window. */
const idleMs = 60_000;

/** Stays at the top of each of the owner's pages while a flag is open. It names no learner, since the screen may be on a wall. */
export function FlagBanner() {
  const all = useOpenFlags();
  const everyMs = all.length > 0 ? watchMs : idleMs;
  useEffect(() => void countFlags(), []);
  useEffect(() => {
    const timer = setInterval(countFlags, everyMs);
    addEventListener("focus", countFlags);
    return () => {
      clearInterval(timer);
      removeEventListener("focus", countFlags);
    };
  }, [everyMs]);
  const flagged = all.filter(({ open }) => open > 0);
  if (flagged.length === 0) return null;
  return (
    <div
      role="alert"
      className="sticky top-0 z-20 flex shrink-0 flex-wrap gap-x-4 border-danger border-b-2 bg-danger-soft px-3 py-2 sm:px-4 print:hidden"
    >
      <b className="font-semibold">A learner may need help.</b>
      {flagged.map(({ id, name, open }) => (
        <Link key={id} to="/classes" search={{ class: id }} className="min-w-0 break-words rounded underline">
          Read {plural(open, "open flag")} in <bdi>{name}</bdi>
        </Link>
      ))}
    </div>
  );
}
