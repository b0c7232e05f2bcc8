import { LinkButton } from "@/components/ui/button";
import { LongText } from "@/components/ui/long-text";
import { useLab } from "@/lab/session/store";
import { duration } from "@/lib/format";
import { report } from "@/lib/notify";
import type { RunDetails } from "@/lib/wire.gen";
import { restoreCode } from "./actions";
import { authorText, outcomeOf } from "./history";

/** What a run printed, and how it ended. Stale is set when the editor holds other code by now. */
export function Result({ run, stale }: { run: RunDetails; stale: boolean }) {
  const { output, error, errorLine, explanation, prediction, predictedRight } = run;
  const watching = useLab((lab) => lab.shared === "watch");
  return (
    <>
      <div className="flex min-h-6 flex-wrap items-center gap-x-3">
        <p className="data">
          Run {run.number} {outcomeOf(run)} · {run.durationMs < 1 ? "<1 ms" : duration(run.durationMs)} ·{" "}
          {authorText(run, watching)}
        </p>
        {stale && (
          <LinkButton className="ml-auto" onClick={() => restoreCode(run.runId).catch(report)}>
            Bring back its code
          </LinkButton>
        )}
      </div>
      <div className="flex flex-wrap gap-2 empty:hidden">
        {(output || run.success) && <Printed title="Output" text={output} />}
        {prediction && predictedRight !== undefined && (
          <Printed
            title={`${watching ? "They" : "You"} predicted ${predictedRight ? "this" : "something else"}`}
            text={prediction}
          />
        )}
      </div>
      {!run.success && (
        <section
          aria-label="Error"
          className={`rounded-lg px-3 py-1.5 ${run.stopped ? "bg-warn-soft" : "bg-danger-soft"}`}
        >
          <div className={`font-data text-sm ${run.stopped ? "" : "text-danger"}`}>
            <LongText text={`${errorLine ? `Line ${errorLine}: ` : ""}${error}`} limit={400} />
          </div>
          <p className="text-sm">{explanation}</p>
        </section>
      )}
    </>
  );
}

function Printed({ title, text }: { title: string; text: string }) {
  return (
    <div className="min-w-0 flex-[1_1_9rem] rounded-lg border bg-paper">
      <p className="px-3 pt-1 font-semibold text-xs">{title}</p>
      <section
        tabIndex={0}
        aria-label={title}
        className="max-h-44 overflow-y-auto whitespace-pre-wrap rounded-b-lg px-3 pb-1.5 font-data text-sm -outline-offset-2"
      >
        {text || <span className="font-sans text-muted">It printed nothing.</span>}
      </section>
    </div>
  );
}
