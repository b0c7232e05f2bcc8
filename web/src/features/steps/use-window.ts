import { useState } from "react";
import { stopFollowing, useFollowing } from "@/lab/steps/use-follow";

const recent = 12;
/** The most steps that are in the page at once. */
export const most = 60;

/** The steps in the page, from the index first up to end. */
export function useStepWindow(length: number) {
  const following = useFollowing();
  const usual = Math.max(0, length - recent);
  const [fold, setFold] = useState({ first: usual, size: most, atLength: length });
  const { first } = fold;
  const end = Math.min(length, first + fold.size);
  // Steps fold only as new ones come, and never from under someone who has scrolled up to read.
  if (fold.atLength !== length || (following && end < length)) {
    const kept = following ? { first: usual, size: most } : { first: Math.min(first, usual), size: fold.size };
    setFold({ ...kept, atLength: length });
  }
  const show = (from: number, to: number) => {
    stopFollowing();
    const first = Math.max(0, Math.min(from, usual));
    setFold({ first, size: to >= length ? most : Math.min(most, to - first), atLength: length });
  };
  return {
    first,
    end,
    length,
    /** Brings in that many later steps, or earlier ones if it is negative. The other end gives way only when it must. */
    extend: (by: number) =>
      by < 0 ? show(first + by, end) : show(Math.max(first, Math.min(length, end + by) - most), end + by),
    /** Drawing a whole window at once would stall the page, so it begins small. */
    jumpTo: (step: number) => show(step - recent / 2, length <= most ? length : step + recent / 2),
  };
}
