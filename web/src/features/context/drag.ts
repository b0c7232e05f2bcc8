import type { PointerEvent } from "react";
import { create } from "zustand";
import { scene } from "@/lab/commands/run";
import { useDrag, type Zone } from "@/lab/drag";
import { moveOut, moveTo } from "@/lab/session/moves";
import { shown } from "@/lab/session/store";
import { useView } from "@/lab/view";
import { arrange } from "./arrange";
import { followPress, type Point } from "./hold";

/** Where the cards in hand are drawn. */
export const useHand = create(() => ({ left: 0, top: 0, width: 0 }));

/** Makes a drag of a press on a card, if it turns out to be one. A selected card takes the other selected ones along. */
export function pressCard(id: string, { nativeEvent: press, currentTarget: face }: PointerEvent<HTMLElement>): void {
  if (press.button !== 0 || !press.isPrimary) return;
  const { left, top, width } = face.getBoundingClientRect();
  followPress(press, face, {
    pickUp() {
      const together = useView.getState().selection.includes(id);
      useDrag.setState({ ids: together ? scene().selected.all.map((card) => card.id) : [id] });
      scrollAtEdges();
    },
    move(to) {
      useHand.setState({ left: left + to.x - press.x, top: top + to.y - press.y, width });
      hover(zoneAt(to), to.y);
    },
    letGo(dropped) {
      const move = useDrag.getState().landing?.move;
      useDrag.setState({ ids: [] }, true);
      if (dropped && move) arrange(move, false);
    },
  });
}

const zoneAt = ({ x, y }: Point) =>
  document
    .elementsFromPoint(x, y)
    .find((element) => element.matches("[data-zone]"))
    ?.getAttribute("data-zone") as Zone | undefined;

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

function hover(zone: Zone | undefined, y: number): void {
  const context = shown().contextIds;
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

/** Until the drag ends, scrolls the context while the pointer is near its top or bottom, and keeps the landing under it. */
function scrollAtEdges(): void {
  const list = contextList();
  // The first frame has the card in hand to draw, and only notes the time.
  let before: number | undefined;
  const frame = (now: number) => {
    const { ids, landing } = useDrag.getState();
    if (!list || ids.length === 0) return;
    if (before !== undefined && landing?.zone === "context") {
      const { top, bottom } = list.getBoundingClientRect();
      const depth = (past: number) => Math.min(1, Math.max(0, past / edge));
      const push = depth(pointerY - bottom + edge) - depth(top + edge - pointerY);
      if (push) list.scrollTop += push * pixelsPerMs * Math.min(50, now - before);
      hover("context", pointerY);
    }
    before = now;
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}
