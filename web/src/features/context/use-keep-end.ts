import { type RefObject, useLayoutEffect, useRef } from "react";
import { useView } from "@/lab/view";
import type { Row } from "./rows";

/**
 * Brings a new last card into view, unless the reader had scrolled away. The column is then held at its end while
 * rows are measured and the cache's line arrives, until the reader touches it. It gives the scroller's listeners.
 */
export function useKeepEnd(
  scroller: RefObject<HTMLElement | null>,
  newest: string | undefined,
  drawn: Row[],
  height: number,
) {
  const held = useRef(false);
  const last = useRef({ newest: undefined as string | undefined, height });
  useLayoutEffect(() => {
    const [box, before] = [scroller.current, last.current];
    last.current = { newest, height };
    if (useView.getState().reveal) held.current = false;
    else if (newest !== before.newest)
      held.current ||= !before.newest || drawn.some((row) => row.key === before.newest);
    if (box && held.current && (newest !== before.newest || height !== before.height)) box.scrollTop = box.scrollHeight;
  });
  const release = () => {
    held.current = false;
  };
  const onScroll = () => {
    const box = scroller.current;
    if (box && box.scrollHeight - box.clientHeight - box.scrollTop > box.clientHeight / 2) release();
  };
  return { onScroll, onWheel: release, onPointerDown: release, onKeyDown: release };
}
