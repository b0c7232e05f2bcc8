import { type RefObject, useEffect, useEffectEvent, useRef } from "react";
import { flushSync } from "react-dom";
import { stopFollowing, useFollowing } from "@/lab/steps/use-follow";
import { useView } from "@/lab/view";
import { plural } from "@/lib/format";
import { Fold, unfoldBy } from "./fold";
import { most, type useStepWindow } from "./use-window";

/** How many come in as the reader nears an end, and how near that is in pixels. */
const slideBy = 2;
const near = 600;

type Props = ReturnType<typeof useStepWindow> & { scroller: RefObject<HTMLElement | null> };

/** Stands for the steps below the window, which it moves as a long session is scrolled, and to a step that is asked for. */
export function LaterSteps({ scroller, first, end, length, extend, jumpTo }: Props) {
  const lastTop = useRef(0);
  const stepAt = (number: number) => scroller.current?.querySelector<HTMLElement>(`[data-step="${number}"]`);

  /** A step that stays in the page stays where it is on the screen. Safari does not see to that itself. */
  const slide = (by: number) => {
    const anchor = stepAt(by < 0 ? first + 1 : end);
    const top = () => anchor?.getBoundingClientRect().top ?? 0;
    const before = top();
    flushSync(() => extend(by));
    scroller.current?.scrollBy(0, top() - before);
    lastTop.current = scroller.current?.scrollTop ?? 0;
  };

  const onScroll = useEffectEvent(() => {
    if (!scroller.current) return;
    const { scrollTop, scrollHeight, clientHeight } = scroller.current;
    const moved = scrollTop - lastTop.current;
    lastTop.current = scrollTop;
    // A button that the keyboard has just reached must stay in view.
    if (length <= most || useFollowing.getState() || document.activeElement?.matches("[data-fold]:focus-visible"))
      return;
    if (moved < 0 && scrollTop < near && first > 0) slide(-slideBy);
    else if (moved > 0 && scrollHeight - clientHeight - scrollTop < near && end < length) slide(slideBy);
  });
  useEffect(() => {
    const listening = new AbortController();
    scroller.current?.addEventListener("scroll", onScroll, { passive: true, signal: listening.signal });
    return () => listening.abort();
  }, [scroller]);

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

  const later = length - end;
  return (
    later > 0 && (
      <Fold steps={later} onUnfold={() => slide(Math.min(later, unfoldBy))}>
        {plural(later, "later step")}
      </Fold>
    )
  );
}
