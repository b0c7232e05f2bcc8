import { type RefObject, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { stopFollowing, useFollowing } from "@/lab/steps/use-follow";
import { useView } from "@/lab/view";

const recent = 12;
/** The most steps that are in the page at once. */
const most = 60;
/** How many come in as the reader nears an end, and how near that is in pixels. */
const slideBy = 2;
const near = 600;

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

/** Moves the window as a long session is scrolled, and to a step that is asked for. */
export function useSliding(
  scroller: RefObject<HTMLElement | null>,
  { first, end, length, extend, jumpTo }: ReturnType<typeof useStepWindow>,
) {
  const lastTop = useRef(0);
  const stepAt = (number: number) => scroller.current?.querySelector<HTMLElement>(`[aria-label="Step ${number}"]`);

  /** A step that stays in the page stays where it is on the screen. Safari does not see to that itself. */
  const slide = (by: number) => {
    const anchor = stepAt(by < 0 ? first + 1 : end);
    const top = () => anchor?.getBoundingClientRect().top ?? 0;
    const before = top();
    flushSync(() => extend(by));
    scroller.current?.scrollBy(0, top() - before);
    lastTop.current = scroller.current?.scrollTop ?? 0;
  };

  const onScroll = () => {
    if (!scroller.current) return;
    const { scrollTop, scrollHeight, clientHeight } = scroller.current;
    const moved = scrollTop - lastTop.current;
    lastTop.current = scrollTop;
    // A button that the keyboard has just reached must stay in view.
    if (length <= most || useFollowing.getState() || document.activeElement?.matches("[data-fold]:focus-visible"))
      return;
    if (moved < 0 && scrollTop < near && first > 0) slide(-slideBy);
    else if (moved > 0 && scrollHeight - clientHeight - scrollTop < near && end < length) slide(slideBy);
  };

  const wanted = useView((view) => view.revealStep);
  useEffect(() => {
    if (!wanted) return;
    const step = stepAt(wanted);
    if (!step && wanted <= length) return jumpTo(wanted);
    stopFollowing();
    step?.scrollIntoView({ block: "center" });
    step?.setAttribute("tabindex", "-1");
    step?.focus({ preventScroll: true });
    useView.setState({ revealStep: undefined });
  });

  return { slide, onScroll };
}
