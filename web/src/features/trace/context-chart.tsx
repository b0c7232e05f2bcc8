import { type KeyboardEvent, type MouseEvent, memo, useMemo, useState } from "react";
import { LinkButton } from "@/components/ui/button";
import { count, estimate, figure } from "@/lib/format";
import type { Timeline, TimelineStep } from "@/lib/wire.gen";
import { type Layer, layersOf, outlines, sizeOf } from "./layers";
import { Marks, marksOf } from "./marks";
import { showStep } from "./step-dialog";

/** The size of each call's request, by kind of card. The arrow keys move along it, and Enter opens a step. */
export function ContextChart({ trace, calls }: { trace: Timeline; calls: TimelineStep[] }) {
  const layers = useMemo(() => layersOf(calls), [calls]);
  const marks = useMemo(() => marksOf(trace, calls), [trace, calls]);
  const peak = useMemo(
    () => calls.reduce((best, call, i) => (sizeOf(call) >= sizeOf(calls[best]) ? i : best), 0),
    [calls],
  );
  const [chosen, choose] = useState<number>();
  const at = Math.min(chosen ?? peak, calls.length - 1);
  const call = calls[at];
  if (!call) return null;

  const under = ({ clientX, currentTarget }: MouseEvent) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return Math.max(0, Math.min(calls.length - 1, Math.floor(((clientX - left) / width) * calls.length)));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const leap = Math.ceil(calls.length / 20);
    const by = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -leap, PageUp: leap }[event.key];
    const to = by ? at + by : { Home: 0, End: calls.length - 1 }[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || (to === undefined && event.key !== "Enter")) return;
    event.preventDefault();
    if (to === undefined) showStep(call.stepNumber);
    else choose(Math.max(0, Math.min(calls.length - 1, to)));
  };
  const total = `${figure(sizeOf(call), call.counted === true)} tokens`;
  return (
    <figure className="flex flex-col gap-1 rounded-lg border px-3 py-2">
      <figcaption className="flex flex-wrap items-baseline justify-between gap-x-3">
        <span className="font-semibold text-sm">Context at each call, in tokens</span>
        <span className="data">most {figure(sizeOf(calls[peak]), calls[peak]?.counted === true)}</span>
      </figcaption>
      <div
        role="slider"
        tabIndex={0}
        aria-label="Call shown. Enter opens its step"
        aria-valuemin={calls[0]?.stepNumber}
        aria-valuemax={calls.at(-1)?.stepNumber}
        aria-valuenow={call.stepNumber}
        aria-valuetext={`Step ${call.stepNumber}, ${total}`}
        className="relative h-28 cursor-pointer border-edge border-b sm:h-36"
        onKeyDown={onKeyDown}
        onMouseMove={(event) => choose(under(event))}
        onClick={(event) => showStep(calls[under(event)]?.stepNumber ?? call.stepNumber)}
      >
        <Areas calls={calls} layers={layers} />
        <div
          className="absolute inset-y-0 w-0.5 -translate-x-1/2 bg-ink outline outline-paper"
          style={{ left: `${(100 * (at + 0.5)) / calls.length}%` }}
        />
      </div>
      <p aria-hidden className="data -mt-1 flex justify-between">
        <span>step {calls[0]?.stepNumber}</span>
        <span>step {calls.at(-1)?.stepNumber}</span>
      </p>
      <Marks name="Compactions" shape="rotate-45 bg-(--card-summary)" marks={marks.compactions} />
      <Marks name="Cache misses" shape="rounded-full bg-danger" marks={marks.misses} />
      <p className="flex items-center gap-2 border-t pt-1 text-sm">
        <LinkButton onClick={() => showStep(call.stepNumber)}>Step {call.stepNumber}</LinkButton>
        <span className="data">{total}</span>
      </p>
      <dl
        aria-label="Parts of that call"
        className="grid grid-cols-[repeat(auto-fill,minmax(9.5rem,1fr))] gap-x-4 text-sm"
      >
        {layers.toReversed().map(({ name, colour, of }) => (
          <div key={name} className="flex items-center justify-between gap-2">
            <dt className="flex items-center gap-1.5 whitespace-nowrap">
              <span className="size-2.5 rounded-xs" style={{ background: colour }} />
              {name}
            </dt>
            <dd className="data whitespace-nowrap">{of(call) > 0 ? estimate(of(call)) : count(0)}</dd>
          </div>
        ))}
      </dl>
      {trace.gaps.map((gap) => (
        <p key={gap} className="rounded-lg bg-warn-soft px-2 py-1 text-sm">
          {gap}
        </p>
      ))}
      <p className="text-muted text-xs">
        A figure with ~ is estimated from the text. “In no card” is the rest of the total, such as the provider’s
        overhead. Where the estimates exceed the total, they are drawn smaller.
      </p>
    </figure>
  );
}

const Areas = memo(function Areas({ calls, layers }: { calls: TimelineStep[]; layers: Layer[] }) {
  return (
    <svg aria-hidden viewBox={`0 0 ${calls.length} 100`} preserveAspectRatio="none" className="size-full">
      {outlines(calls, layers).map(({ name, colour, path }) => (
        <path key={name} d={path} fill={colour} />
      ))}
    </svg>
  );
});
