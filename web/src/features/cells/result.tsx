import { type ReactNode, useLayoutEffect, useRef } from "react";
import { LinkButton } from "@/components/ui/button";
import { LongText } from "@/components/ui/long-text";
import { Notice } from "@/components/ui/notice";
import { useLab, useSession } from "@/lab/session/store";
import { duration } from "@/lib/format";
import { report } from "@/lib/notify";
import type { RunDetails } from "@/lib/wire.gen";
import { restoreCode, showRun } from "./actions";
import { TurtleDrawing } from "./drawing";
import { authorText, outcomeOf, runsOf } from "./history";
import { useLessonCell } from "./lesson-cell";
import { onlyCapitalsDiffer, type Piece, piecesOf } from "./printed";
import { Question } from "./question";
import { Transcript } from "./transcript";

/** What a run printed, and how it ended. Stale is set when the editor holds other code by now. */
export function Result({ run, stale }: { run: RunDetails; stale: boolean }) {
  const { output, reads = [], drawing, error, errorLine, explanation, prediction, predictedRight } = run;
  const watching = useLab((lab) => lab.shared === "watch");
  const asks = useSession((s) => run.waiting && runsOf(s, run.cellId).at(-1)?.runId === run.runId) && !watching;
  // Under a lesson's task, the tab that it names may have scrolled out of sight.
  const inLesson = useLessonCell(run.cellId) !== undefined;
  const pieces = piecesOf(output, reads);
  return (
    <>
      <div className="flex min-h-6 flex-wrap items-center gap-x-3">
        <p className="data">
          Run {run.number} {outcomeOf(run)} · {run.durationMs < 1 ? "<1 ms" : duration(run.durationMs)} ·{" "}
          {authorText(run, watching)}
        </p>
        {inLesson && run.traceSteps > 0 && !run.waiting && (
          <LinkButton onClick={() => showRun(run.runId, 1).catch(report)}>Step through</LinkButton>
        )}
        {stale && (
          <LinkButton className="ml-auto" onClick={() => restoreCode(run.runId).catch(report)}>
            Bring back its code
          </LinkButton>
        )}
      </div>
      <div className="flex flex-wrap gap-2 empty:hidden">
        {(pieces.length > 0 || run.waiting || (run.success && !drawing)) && (
          <Printed title="Output" pieces={pieces} toEnd={reads.length > 0 || run.waiting}>
            {asks && <Question run={run} />}
          </Printed>
        )}
        {prediction && predictedRight !== undefined && (
          <Printed
            title={`${watching ? "They" : "You"} predicted ${predictedRight ? "this" : "something else"}`}
            pieces={[{ text: prediction }]}
          />
        )}
      </div>
      {prediction && predictedRight === false && onlyCapitalsDiffer(prediction, output) && (
        <p className="text-sm">Only the capital letters differ. To a program, A and a are not the same.</p>
      )}
      {run.strayed && (
        <Notice tone="warn">
          To take your answer the program was run again up to its question, and this time it printed something else on
          the way. What you see above is the new run.
        </Notice>
      )}
      {drawing && <TurtleDrawing drawing={drawing} className="h-[min(20rem,45dvh)]" />}
      {!run.success && !run.waiting && (
        <section
          aria-label="Error"
          className={`rounded-lg px-3 py-1.5 ${run.stopped ? "bg-warn-soft" : "bg-danger-soft"}`}
        >
          <div translate="no" className={`font-data text-sm ${run.stopped ? "" : "text-danger"}`}>
            <LongText text={`${errorLine ? `Line ${errorLine}: ` : ""}${error}`} limit={400} />
          </div>
          <p className="text-sm">{explanation}</p>
        </section>
      )}
    </>
  );
}

interface PrintedProps {
  title: string;
  pieces: Piece[];
  /** Keeps the latest line in view, as a terminal does. */
  toEnd?: boolean;
  children?: ReactNode;
}

function Printed({ title, pieces, toEnd, children }: PrintedProps) {
  const box = useRef<HTMLElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new piece is scrolled to
  useLayoutEffect(() => {
    if (toEnd) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [toEnd, pieces.length]);
  return (
    <div className="min-w-0 flex-[1_1_9rem] rounded-lg border bg-paper">
      <p className="px-3 pt-1 font-semibold text-xs">{title}</p>
      <section
        ref={box}
        tabIndex={0}
        aria-label={title}
        className="max-h-44 overflow-y-auto whitespace-pre-wrap rounded-b-lg px-3 pb-1.5 font-data text-sm -outline-offset-2"
      >
        <Transcript pieces={pieces} />
        {pieces.length === 0 && <span className="font-sans text-muted">It printed nothing.</span>}
      </section>
      {children}
    </div>
  );
}
