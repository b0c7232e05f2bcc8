import { memo, useCallback, useState } from "react";
import { Menu, MenuItem } from "@/components/ui/menu";
import { count, estimate, figure } from "@/lib/format";
import type { Timeline, TimelineStep } from "@/lib/wire.gen";
import { sizeOf } from "./layers";
import { showStep } from "./step-dialog";

interface Mark {
  step: number;
  /** Its place across the chart, from 0 to 1. */
  x: number;
  text: string;
}

export function marksOf({ compactions, cacheMisses, steps }: Timeline, calls: TimelineStep[]) {
  const places = new Map(calls.map((call, i) => [call.stepNumber, (i + 0.5) / calls.length]));
  const size = (step = 0) => figure(sizeOf(steps[step - 1]), steps[step - 1]?.counted === true);
  return {
    compactions: compactions.map(({ step, beforeStep, afterStep }) => ({
      step,
      x: places.get(afterStep ?? 0) ?? 1,
      text: beforeStep && afterStep ? `compaction from ${size(beforeStep)} to ${size(afterStep)} tokens` : "compaction",
    })),
    misses: cacheMisses.map(({ step, tokens }) => ({
      step,
      x: places.get(step) ?? 1,
      text: `cache miss of ${estimate(tokens)} tokens`,
    })),
  };
}

/** The least distance in pixels between two buttons that a finger can tell apart. */
const apart = 26;

/** A row of marks under the chart. Those too close to be told apart share a button, which lists them. */
export const Marks = memo(function Marks({ name, shape, marks }: { name: string; shape: string; marks: Mark[] }) {
  const [width, setWidth] = useState(0);
  const measure = useCallback((row: HTMLElement | null) => {
    if (!row) return;
    const observer = new ResizeObserver(() => setWidth(row.clientWidth));
    observer.observe(row);
    return () => observer.disconnect();
  }, []);
  if (marks.length === 0) return null;
  const groups: { left: number; marks: Mark[] }[] = [];
  for (const mark of width ? marks : []) {
    const last = groups.at(-1);
    if (last && mark.x * width - last.left < apart) last.marks.push(mark);
    else groups.push({ left: mark.x * width, marks: [mark] });
  }
  const look = "absolute grid size-6 -translate-x-1/2 place-items-center rounded font-data text-xs hover:bg-well";
  return (
    <div>
      <ul ref={measure} aria-label={name} className="relative h-6">
        {groups.map(({ left, marks: [first, ...others] }) => {
          if (!first) return null;
          const last = others.at(-1);
          const label = last
            ? `${name}: ${others.length + 1} in steps ${first.step} to ${last.step}`
            : `Step ${first.step}: ${first.text}`;
          const button = (
            <button
              type="button"
              aria-label={label}
              title={label}
              className={look}
              style={{ left }}
              onClick={last ? undefined : () => showStep(first.step)}
            >
              <span className={`size-2.5 ${shape} ${last ? "outline outline-edge outline-offset-2" : ""}`} />
            </button>
          );
          return (
            <li key={left}>
              {last ? (
                <Menu trigger={button}>
                  {[...[first, ...others].entries()].map(([place, { step, text }]) => (
                    <MenuItem key={place} onSelect={() => showStep(step)}>
                      Step {step}: {text}
                    </MenuItem>
                  ))}
                </Menu>
              ) : (
                button
              )}
            </li>
          );
        })}
      </ul>
      <p aria-hidden className="data -mt-1 flex items-center gap-1.5">
        <span className={`size-1.5 ${shape}`} />
        {name.toLowerCase()}: {count(marks.length)}
      </p>
    </div>
  );
});
