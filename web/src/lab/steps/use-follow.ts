import { useEffectEvent, useLayoutEffect, useRef } from "react";
import { create } from "zustand";

/** Whether the step stream keeps its end in view. */
export const useFollowing = create<boolean>(() => true);

export const followStream = () => useFollowing.setState(true, true);
export const stopFollowing = () => useFollowing.setState(false, true);

const nearEnd = 8;

/**
 * Keeps a scroller at its end as its one child grows. Any scroll upward stops that, and reaching the end resumes it,
 * if the latest step is there.
 */
export function useFollow(endsWithLatest: boolean) {
  const ref = useRef<HTMLElement>(null);
  const resume = useEffectEvent(() => endsWithLatest && followStream());
  useLayoutEffect(() => {
    const scroller = ref.current;
    if (!scroller?.firstElementChild) return;
    let lastTop = 0;
    // Steps that fold away lower scrollTop, and new ones may have opened a gap again before its event comes.
    let shrank = false;
    const removals = new MutationObserver((changes) => {
      if (shrank || !changes.some((change) => change.removedNodes.length > 0)) return;
      shrank = true;
      requestAnimationFrame(() => {
        shrank = false;
      });
    });
    const onScroll = () => {
      const { scrollTop, scrollHeight, clientHeight } = scroller;
      const gap = scrollHeight - clientHeight - scrollTop;
      // Content that shrinks also lowers scrollTop, but leaves no gap.
      const up = scrollTop < lastTop && gap > 1;
      if (up && shrank && useFollowing.getState()) return jump();
      if (up) stopFollowing();
      else if (scrollTop !== lastTop && gap < nearEnd) resume();
      lastTop = scrollTop;
    };
    const keepUp = () => {
      // The reader may have scrolled in this same frame, before the event for it.
      onScroll();
      if (scroller.scrollHeight <= scroller.clientHeight) resume();
      if (useFollowing.getState()) jump();
    };
    const jump = () => {
      scroller.scrollTop = scroller.scrollHeight;
      lastTop = scroller.scrollTop;
    };
    const onWheel = (event: WheelEvent) => event.deltaY < 0 && scroller.scrollTop > 0 && stopFollowing();

    followStream();
    jump();
    const observer = new ResizeObserver(keepUp);
    observer.observe(scroller);
    observer.observe(scroller.firstElementChild);
    removals.observe(scroller.firstElementChild, { childList: true });
    const unsubscribe = useFollowing.subscribe((following) => following && jump());
    scroller.addEventListener("scroll", onScroll, { passive: true });
    scroller.addEventListener("wheel", onWheel, { passive: true });
    return () => {
      observer.disconnect();
      removals.disconnect();
      unsubscribe();
      scroller.removeEventListener("scroll", onScroll);
      scroller.removeEventListener("wheel", onWheel);
    };
  }, []);
  return ref;
}
