import { type KeyboardEvent, useMemo } from "react";
import { Button } from "@/components/ui/button";
import { Icon } from "@/components/ui/icon";
import { Notice } from "@/components/ui/notice";
import { count } from "@/lib/format";
import type { RunDetails, Trace } from "@/lib/wire.gen";
import { TurtleDrawing } from "./drawing";
import { Editor } from "./editor";
import { useLessonCell } from "./lesson-cell";
import { momentAt, nextOnLine } from "./moment";
import { OutputSoFar, Queue, Stack, Variables } from "./trace-panels";

interface TraceViewProps {
  run: RunDetails;
  trace: Trace;
  at: number;
  onMove: (at: number) => void;
  /** Set in a dialog, which has more room and another ground. */
  large?: boolean;
}

export function TraceView({ run, trace, at: wanted, onMove, large }: TraceViewProps) {
  const last = trace.steps.length;
  const at = Math.min(wanted, last);
  const moment = useMemo(() => momentAt(trace, run.output, at), [trace, run.output, at]);
  const inLesson = useLessonCell(run.cellId) !== undefined;
  if (!moment) return null;
  const move = (to: number) => onMove(Math.max(1, Math.min(last, to)));
  // The slider has keys of its own. These make the same ones work from the buttons and the panels.
  const onKeyDown = (event: KeyboardEvent) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    move(at + by);
  };
  const failedHere = at === last && !trace.cut && !run.success && !run.waiting;
  const marks = { current: moment.step.line, previous: moment.previousLine };
  // A lesson or a drawing has no room for queues in which nothing ever waits.
  const plain = inLesson || run.drawing !== undefined;
  const hasLoop = run.language === "javascript" && (!plain || trace.tasks.length > 0);
  const tall = large ? "h-44 @xl:h-80" : `h-36 ${run.drawing ? "@xl:h-64" : "@xl:h-48"}`;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it hears keys from the controls inside
    <div className="@container flex flex-col gap-1.5" onKeyDown={onKeyDown}>
      <div className={`sticky z-10 ${large ? "-top-1 bg-paper" : "top-0 bg-ground-mid"}`}>
        <div className="flex items-center gap-2 pt-1">
          <Button aria-label="Back one step" aria-disabled={at === 1} onClick={() => move(at - 1)}>
            <Icon name="left" />
          </Button>
          <Button aria-label="Forward one step" aria-disabled={at === last} onClick={() => move(at + 1)}>
            <Icon name="right" />
          </Button>
          <input
            type="range"
            data-autofocus
            aria-label="Trace step"
            aria-valuetext={`Step ${at} of ${last}`}
            min={1}
            max={last}
            value={at}
            className="h-8 min-w-0 flex-1 cursor-pointer accent-accent"
            onChange={(event) => move(event.target.valueAsNumber)}
          />
          <span className="data whitespace-nowrap text-right" style={{ minWidth: `${count(last).length * 2 + 9}ch` }}>
            step {count(at)} of {count(last)}
          </span>
        </div>
        <p
          role="status"
          translate={moment.step.event === "line" ? undefined : "no"}
          className="my-1 line-clamp-2 h-[2lh] font-medium text-sm @xl:line-clamp-1 @xl:h-[1lh]"
        >
          {moment.change && !failedHere && (
            <span>
              {moment.change.when}{" "}
              <code translate="no" className="rounded bg-warn-soft px-1 font-data text-xs">
                {moment.change.values}
              </code>
              {". "}
            </span>
          )}
          {failedHere ? `The program ends here. ${run.error}` : moment.sentence}
        </p>
      </div>
      <div className={`grid gap-1.5 ${run.drawing ? "@xl:grid-cols-2" : "@xl:grid-cols-[3fr_2fr]"}`}>
        <Editor
          label="Traced code"
          language={run.language}
          code={run.code}
          marks={failedHere ? { error: run.errorLine } : marks}
          onLineClick={(line) => move(nextOnLine(trace, at, line))}
          className={tall}
        />
        {run.drawing ? (
          <TurtleDrawing drawing={run.drawing} at={at} className={large ? "h-56 @xl:h-80" : "h-52 @xl:h-64"} />
        ) : (
          <Variables moment={moment} className={large ? "h-32 @xl:h-80" : "h-28 @xl:h-48"} />
        )}
      </div>
      <div
        className={`grid grid-cols-2 gap-1.5 ${run.drawing ? "@xl:grid-cols-3" : hasLoop ? "@xl:grid-cols-4" : ""} ${large ? "auto-rows-[7rem] @xl:auto-rows-[12rem]" : "auto-rows-[7rem]"}`}
      >
        {run.drawing && <Variables moment={moment} className="col-span-2 @xl:col-span-1" />}
        <Stack moment={moment} />
        {hasLoop && <Queue moment={moment} of="microtasks" />}
        {hasLoop && <Queue moment={moment} of="timers" />}
        <OutputSoFar moment={moment} reads={run.reads ?? []} at={at} />
      </div>
      {trace.cut && <Notice tone="warn">{trace.cut}</Notice>}
    </div>
  );
}
