import { type KeyboardEvent, useCallback, useEffect, useRef } from "react";
import type { Zone } from "@/lab/drag";
import { reveal, select, useView } from "@/lab/view";
import { matches } from "@/lib/keys";
import type { Card } from "@/lib/wire.gen";

export const addToSelection = (ids: string[]) => select([...new Set([...useView.getState().selection, ...ids])]);

/** Selects from the last selected card to a given one. It stays one function, or every card would be drawn again. */
export function useSelectUpTo(cards: Card[]) {
  const latest = useRef(cards);
  useEffect(() => {
    latest.current = cards;
  });
  return useCallback((id: string) => {
    const ids = latest.current.map((card) => card.id);
    const ends = [useView.getState().selection.at(-1) ?? id, id].map((end) => ids.indexOf(end));
    addToSelection(ids.slice(Math.min(...ends.filter((end) => end >= 0)), Math.max(...ends) + 1));
  }, []);
}

/** Moves the focus among a column's cards and to the other column, and selects along the way with Shift. */
export function onCardKey(event: KeyboardEvent<HTMLElement>, zone: Zone, cards: Card[]): void {
  const is = (chord: string) => matches(chord, event.nativeEvent);
  const id = (event.target as HTMLElement).dataset.cardFace;
  if (!id) return;
  const index = cards.findIndex((card) => card.id === id);
  const places = { ArrowUp: index - 1, ArrowDown: index + 1, Home: 0, End: cards.length - 1 };
  const place = Object.entries(places).find(([key]) => is(key) || is(`Shift+${key}`))?.[1];
  if (place !== undefined) {
    const next = cards[place]?.id;
    if (next && event.shiftKey)
      addToSelection(cards.slice(Math.min(index, place), Math.max(index, place) + 1).map((c) => c.id));
    if (next) reveal(next, true);
  } else if (is(zone === "context" ? "ArrowRight" : "ArrowLeft")) {
    document.querySelector<HTMLElement>(`[data-zone]:not([data-zone=${zone}]) [data-card-face][tabindex="0"]`)?.focus();
  } else {
    return;
  }
  event.preventDefault();
}
