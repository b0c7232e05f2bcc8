// The bands of the context chart.
import { colourOf, typeLabels } from "@/lib/card-text";
import type { Card, TimelineStep } from "@/lib/wire.gen";

export interface Layer {
  name: string;
  colour: string;
  of: (call: TimelineStep) => number;
}

/** From the bottom up, which is roughly the order of a request. */
const all: Layer[] = [
  { name: "In no card", colour: "var(--stone)", of: ({ context }) => Math.max(0, context?.rest ?? 0) },
  { name: "Tools", colour: colourOf("setup"), of: ({ context }) => context?.tools ?? 0 },
  { name: "Instructions", colour: "var(--ink)", of: ({ context }) => context?.instructions ?? 0 },
  ...Object.entries(typeLabels).map(([type, name]) => ({
    name,
    colour: colourOf(type as Card["type"]),
    of: ({ context }: TimelineStep) => context?.cards[type] ?? 0,
  })),
];

export const layersOf = (calls: TimelineStep[]) => all.filter(({ of }) => calls.some((call) => of(call) > 0));

export const sizeOf = (call?: TimelineStep) => call?.contextTokens ?? 0;

const mostColumns = 400;

/**
 * Each layer's shape in a box that is as wide as there are calls, and 100 high. A shape reaches down to the axis, so the
 * highest comes first. In a long session a column shows the largest of its calls, so that no peak is lost.
 */
export function outlines(calls: TimelineStep[], layers: Layer[]): (Layer & { path: string })[] {
  const each = Math.ceil(calls.length / mostColumns);
  const columns = [];
  for (let from = 0; from < calls.length; from += each) {
    const call = calls.slice(from, from + each).reduce((a, b) => (sizeOf(b) > sizeOf(a) ? b : a));
    const parts = layers.reduce((sum, { of }) => sum + of(call), 0);
    columns.push({ call, end: Math.min(calls.length, from + each), fit: sizeOf(call) / (parts || 1), height: 0 });
  }
  const top = Math.max(1, ...columns.map(({ call }) => sizeOf(call)));
  const shapes = [];
  for (const layer of layers) {
    let path = "M0 100";
    for (const column of columns) {
      column.height += layer.of(column.call) * column.fit;
      path += `V${+(100 - (100 * column.height) / top).toFixed(2)}H${column.end}`;
    }
    shapes.unshift({ ...layer, path: `${path}V100Z` });
  }
  return shapes;
}
