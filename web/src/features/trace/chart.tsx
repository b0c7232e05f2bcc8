import type { TimelineStep } from "@/lib/wire.gen";

interface ChartProps {
  title: string;
  /** The model calls, in order. */
  steps: TimelineStep[];
  /** Undefined leaves a gap. */
  value: (step: TimelineStep) => number | undefined;
  format: (value: number) => string;
  /** The full height. The default is the largest value. */
  top?: number;
  colour: string;
  /** Stands in for a chart with no values. */
  whenNone: string;
  onPick: (stepNumber: number) => void;
}

const mostBars = 120;

/** One bar a call, or in a long session the highest of several. The timeline gives the same figures to a keyboard. */
export function Chart({ title, steps, value, format, top, colour, whenNone, onPick }: ChartProps) {
  const points = steps.map((step) => ({ step: step.stepNumber, value: value(step) }));
  const perBar = Math.ceil(points.length / mostBars);
  const bars = points.filter((_, i) => i % perBar === 0);
  for (const [i, point] of points.entries()) {
    const place = Math.floor(i / perBar);
    if ((point.value ?? -1) > (bars[place]?.value ?? -1)) bars[place] = point;
  }
  const most = Math.max(-1, ...bars.map((bar) => bar.value ?? -1));
  const last = points.findLast((point) => point.value !== undefined)?.value;
  const figures = last === undefined ? "" : `last ${format(last)}, most ${format(most)}`;
  return (
    <figure className="flex min-w-0 flex-col gap-1 rounded-lg border px-3 py-2">
      <figcaption className="flex flex-wrap items-baseline justify-between gap-x-2 sm:block">
        <span className="block font-semibold text-sm">{title}</span>
        <span className="data">{figures || whenNone}</span>
      </figcaption>
      {figures && (
        <svg
          aria-hidden
          viewBox={`0 0 ${Math.max(bars.length, 8)} 100`}
          preserveAspectRatio="none"
          className="mt-auto h-10 sm:h-16 w-full border-b"
        >
          {[...bars.entries()].map(([x, bar]) => {
            if (bar.value === undefined) return null;
            const height = Math.max(2, (100 * bar.value) / (top || most || 1));
            return (
              // biome-ignore lint/a11y/noStaticElementInteractions: a shortcut for the timeline's own buttons
              <g key={bar.step} className="cursor-pointer hover:opacity-60" onClick={() => onPick(bar.step)}>
                <title>{`Step ${bar.step}: ${format(bar.value)}`}</title>
                <rect x={x} width={1} height={100} fill="transparent" />
                <rect x={x + 0.1} y={100 - height} width={0.8} height={height} fill={colour} />
              </g>
            );
          })}
        </svg>
      )}
    </figure>
  );
}
