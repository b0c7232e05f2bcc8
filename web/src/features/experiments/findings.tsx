import { type ReactNode, useEffect, useRef, useState } from "react";
import { LinkButton } from "@/components/ui/button";
import { Icon } from "@/components/ui/icon";
import { Notice } from "@/components/ui/notice";
import { Slot } from "@/lab/feature";
import { useLab, useSession } from "@/lab/session/store";
import { takeLabel } from "@/lib/format";
import { report } from "@/lib/notify";
import type { Experiment, ExperimentAsk, Step } from "@/lib/wire.gen";
import { experiments } from "./api";
import { CasesResult } from "./cases";
import { FixResult } from "./fix-result";
import { Verdict, Waiting } from "./prediction";
import { RepeatResult } from "./repeat";
import { useFindings } from "./store";
import { TokensResult } from "./tokens";
import { WhyResult } from "./why-result";
import { headline, spentLine, title } from "./words";

/** The predictions about a step's takes, and the experiments on them. Comparisons have their own tab, unless they try a fix. */
export function Findings({ step }: { step: Step }) {
  const found = useFindings();
  const here = (startSeq?: number) => step.takes.some((take) => take.startSeq === startSeq);
  const retaken = step.takes.length > 1;
  return (
    <>
      {found.predictions.map(
        (p) =>
          p.outcome &&
          here(p.outcome.startSeq) && (
            // On a phone, the verdicts on other takes would push this one's answer out of view.
            <div key={p.id} className={p.outcome.startSeq === step.startSeq ? "" : "max-sm:hidden"}>
              <Verdict prediction={p} retaken={retaken} />
            </div>
          ),
      )}
      {found.experiments
        .filter((x) => (x.kind !== "compare" || x.fix) && here(x.subjects[0]?.startSeq))
        .map((x) => (
          <Panel key={x.id} experiment={x} detail={retaken && `take ${x.subjects[0]?.take}`}>
            {x.why ? (
              <WhyResult experiment={x} why={x.why} />
            ) : x.fix ? (
              <FixResult experiment={x} fix={x.fix} />
            ) : x.kind === "cases" ? (
              <CasesResult experiment={x} />
            ) : x.kind === "tokens" ? (
              <TokensResult experiment={x} />
            ) : (
              <RepeatResult experiment={x} />
            )}
          </Panel>
        ))}
    </>
  );
}

interface PanelProps {
  experiment: Experiment;
  detail?: string | false;
  children: ReactNode;
}

/** One experiment. Only the newest is open, until the person says otherwise. */
export function Panel({ experiment, detail, children }: PanelProps) {
  const newest = useFindings((f) => f.experiments.at(-1)?.id === experiment.id);
  const started = useFindings((f) => f.started === experiment.id);
  const [wanted, setWanted] = useState<boolean>();
  const open = wanted ?? newest;
  const box = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!started) return;
    box.current?.scrollIntoView({ block: "start" });
    useFindings.setState({ started: undefined });
  }, [started]);
  return (
    <section ref={box} aria-label={title(experiment)} className="panel shrink-0 scroll-mt-24">
      <button
        type="button"
        aria-expanded={open}
        className="flex w-full items-center gap-2 rounded-[10px] px-3 py-1.5 text-left text-sm"
        onClick={() => setWanted(!open)}
      >
        <Icon name={open ? "down" : "right"} />
        <span className="min-w-0">
          <b className="mr-1 font-semibold">{title(experiment)}</b> {headline(experiment)}{" "}
          {detail && <span className="data ml-1">{detail}</span>}
        </span>
      </button>
      {open && (
        <div className="flex flex-col gap-2 px-3 pb-2.5">
          {experiment.status === "failed" && <Failure experiment={experiment} />}
          {children}
          {experiment.repairs && (
            <ul aria-label="About its requests" className="rounded-lg bg-warn-soft px-3 py-1.5 text-sm">
              {experiment.repairs.map(({ message }) => (
                <li key={message}>{message}</li>
              ))}
            </ul>
          )}
          <div className="flex flex-wrap items-center justify-between gap-x-3">
            <p className="data">{spentLine(experiment.spent)}</p>
            <OfferTest experiment={experiment} />
          </div>
        </div>
      )}
    </section>
  );
}

/** A comparison's last take is the one after the change. */
function OfferTest({ experiment: { id, status, sought, subjects } }: { experiment: Experiment }) {
  const of = subjects.at(-1);
  return of && sought && status === "done" && <Slot name="saveTest" of={of} experimentId={id} />;
}

function Failure({ experiment: { kind, subjects, sought, samples, error, fix } }: { experiment: Experiment }) {
  const watching = useLab((lab) => lab.shared === "watch");
  const running = useFindings((f) => f.experiments.some((x) => x.status === "running"));
  const takes = subjects.map(({ branchId, step, take, model }) => ({
    branchId,
    step,
    take,
    model: kind === "compare" || kind === "why" ? model : undefined,
  }));
  const start = (ask: ExperimentAsk) =>
    experiments.start(ask).then(({ id }) => useFindings.setState({ started: id }), report);
  const again = kind !== "cases" && (
    <LinkButton onClick={() => start({ kind, subjects: takes, check: sought?.check, samples })}>
      Start it afresh
    </LinkButton>
  );
  return (
    <Notice tone="warn" action={!watching && !running && !fix && again}>
      {error}
    </Notice>
  );
}

/** What is under way, kept beside the Continue button so that it shows in every tab. */
export function Pending() {
  const branchId = useSession((s) => s.branchId);
  const watching = useLab((lab) => lab.shared === "watch");
  const running = useFindings((f) => f.experiments.find((x) => x.status === "running"));
  const guess = useFindings((f) => f.predictions.find((p) => p.verdict === "waiting" && p.branchId === branchId));
  return (
    <>
      {running && <Progress experiment={running} watching={watching} />}
      {/* A lesson's pressed button says as much, and a phone needs the room for the cards. */}
      {guess && (
        <div className="max-sm:[body:has([data-guess]_[aria-pressed=true])_&]:hidden">
          <Waiting prediction={guess} />
        </div>
      )}
    </>
  );
}

function Progress({ experiment, watching }: { experiment: Experiment; watching: boolean }) {
  const { id, done, planned, subjects, why, fix } = experiment;
  const waiting = useFindings((f) => f.waiting);
  return (
    <div className="panel flex items-center gap-3 px-3 py-1.5 text-sm">
      <div className="flex min-w-0 flex-1 flex-col gap-1">
        <p className="flex justify-between gap-3">
          <span className="truncate">
            {title(experiment)}{" "}
            <span className="text-muted">
              {subjects
                .slice(fix ? 1 : 0)
                .map(takeLabel)
                .join(" and ")}
            </span>
          </span>
          <span className="data shrink-0">
            {done} of {why && "at most "}
            {planned} calls
          </span>
        </p>
        <div
          role="progressbar"
          aria-label="Experiment"
          aria-valuenow={done}
          aria-valuemax={planned}
          className="h-1 rounded-full bg-stone"
        >
          <div
            className="h-full rounded-full bg-accent transition-[width]"
            style={{ width: `${(100 * done) / planned}%` }}
          />
        </div>
        <p role="status" className="text-muted empty:hidden">
          {waiting}
        </p>
      </div>
      {!watching && (
        <LinkButton aria-label="Cancel the experiment" onClick={() => experiments.cancel(id).catch(report)}>
          Cancel
        </LinkButton>
      )}
    </div>
  );
}
