import { memo, useMemo } from "react";
import { LinkButton } from "@/components/ui/button";
import { useDialog } from "@/components/ui/dialog";
import { EmptyState, LoadError } from "@/components/ui/notice";
import { useLab, useSession } from "@/lab/session/store";
import { get, query, session } from "@/lib/api";
import { saveFile } from "@/lib/browser";
import { cost } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import { lessonsOnly } from "@/lib/visitor";
import type { Timeline as Trace } from "@/lib/wire.gen";
import { AnalyseDialog } from "./analyse-dialog";
import { CacheMisses } from "./cache-misses";
import { Chart } from "./chart";
import { ContextChart } from "./context-chart";
import { Findings } from "./findings";
import { HeavyCards } from "./heavy-cards";
import { showStep } from "./step-dialog";
import { percent, Timeline } from "./timeline";

export function TraceTab() {
  const id = useSession((s) => s.sessionId);
  const branch = useSession((s) => s.branchId);
  const progress = useSession(({ steps }) => [steps.length, steps.at(-1)?.take, steps.at(-1)?.status].join());
  const trace = useResource(get<Trace>, [`${session(id)}/trace${query({ branch })}`], { version: progress });
  return (
    <section
      aria-label="Trace"
      tabIndex={0}
      className="flex flex-1 flex-col gap-3 overflow-y-auto p-3 -outline-offset-2 sm:px-5 sm:py-4"
    >
      <LoadError resource={trace} />
      {trace.data?.steps.length === 0 && (
        <EmptyState title="No steps to trace yet">
          Take a few steps. This tab then shows where the time, tokens and money went, and what went wrong.
        </EmptyState>
      )}
      {trace.data && trace.data.steps.length > 0 && <Report trace={trace.data} />}
    </section>
  );
}

const Report = memo(function Report({ trace }: { trace: Trace }) {
  const shared = useLab((lab) => lab.shared);
  const [dialog, openDialog] = useDialog();
  const sized = useMemo(() => trace.steps.filter((step) => step.context), [trace]);
  const calls = {
    steps: trace.steps.filter((step) => step.modelId),
    onPick: showStep,
    whenNone: "not reported",
  };
  const save = () => saveFile(`trace-${trace.sessionId}.json`, new Blob([JSON.stringify(trace, null, 2)]));
  return (
    <>
      <ContextChart trace={trace} calls={sized} />
      <div className="grid gap-2 sm:grid-cols-2">
        <Chart
          {...calls}
          title="Read from the cache"
          colour="var(--accent)"
          value={(step) => step.cached}
          format={percent}
          top={1}
        />
        <Chart
          {...calls}
          title="Cost of each call"
          colour="var(--card-tool-call)"
          value={(step) => step.usage?.costUsd}
          format={cost}
          whenNone="no price is known"
        />
      </div>
      <CacheMisses misses={trace.cacheMisses} />
      {trace.cards.mostResent.length > 0 && (
        <>
          <h2 className="-mb-3 font-semibold">Cards that weigh most</h2>
          <HeavyCards ranks={trace.cards} />
        </>
      )}
      <div className="flex flex-wrap items-center gap-x-4">
        <h2 className="mr-auto font-semibold">Findings</h2>
        {!shared && !lessonsOnly && (
          <LinkButton onClick={() => openDialog(<AnalyseDialog sessionId={trace.sessionId} />)}>
            Ask the analyser
          </LinkButton>
        )}
        <LinkButton onClick={save}>Save as JSON</LinkButton>
      </div>
      <Findings findings={trace.findings} />
      <h2 className="font-semibold">Timeline</h2>
      <Timeline steps={trace.steps} />
      {dialog}
    </>
  );
});
