import { useDrag, type Zone } from "@/lab/drag";
import { moveOut, moveTo } from "@/lab/session/moves";

export const endDrag = () => useDrag.setState({ ids: [] }, true);

/** Reads the place under the pointer from the rows that are drawn. */
function indexAt(y: number): number {
  let index = 0;
  for (const row of document.querySelectorAll<HTMLElement>("[data-zone=context] [data-before]")) {
    const { top, height } = row.getBoundingClientRect();
    if (y < top + height / 2) return Number(row.dataset.before);
    index = Number(row.dataset.after);
  }
  return index;
}

let pointerY = 0;

export function hover(context: string[], zone: Zone | undefined, y: number): void {
  pointerY = y;
  const { ids, landing } = useDrag.getState();
  const index = zone === "context" ? indexAt(y) : 0;
  if (zone === landing?.zone && index === (landing?.index ?? 0)) return;
  const move = zone === "context" ? moveTo(context, ids, index) : moveOut(context, ids);
  useDrag.setState({ landing: zone && { zone, index, move } });
}

export const contextList = () => document.querySelector("[data-zone=context] [data-scroller]");

const edge = 48;
const pixelsPerMs = 0.9;

/**
 * Until the drag ends, scrolls the context while the pointer is near its top or bottom, and keeps the landing under the pointer.
 * dnd-kit would scroll only what lies around a drop zone, and this list lies inside one.
 */
export function scrollAtEdges(context: () => string[]): void {
  const list = contextList();
  let before = performance.now();
  const frame = (now: number) => {
    const { ids, landing } = useDrag.getState();
    if (!list || ids.length === 0) return;
    if (landing?.zone === "context") {
      const { top, bottom } = list.getBoundingClientRect();
      const depth = (past: number) => Math.min(1, Math.max(0, past / edge));
      const push = depth(pointerY - bottom + edge) - depth(top + edge - pointerY);
      if (push) list.scrollTop += push * pixelsPerMs * Math.min(50, now - before);
      hover(context(), "context", pointerY);
    }
    before = now;
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}
