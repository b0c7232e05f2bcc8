import { memo, useState } from "react";
import { onDemand } from "@/components/on-demand";
import { LinkButton } from "@/components/ui/button";
import { Icon } from "@/components/ui/icon";
import { Slot } from "@/lab/feature";
import { act } from "@/lab/session/actions";
import { pickCards } from "@/lab/session/session";
import { shown, useSession } from "@/lab/session/store";
import { useCardLabel } from "@/lab/session/writers";
import { duration, estimate, plural } from "@/lib/format";
import { report } from "@/lib/notify";
import type { Step, Take } from "@/lib/wire.gen";
import { Fallback, Outcome } from "./outcome";
import { TakeOutput } from "./output";
import { StepFooter, StepLinks } from "./step-footer";
import { headline } from "./step-text";

const Comparison = onDemand(async () => (await import("./comparison")).Comparison);
const RunningTools = onDemand(async () => (await import("./running-tools")).RunningTools);

/** Cards never change, so a step is drawn again only when the step itself does. */
export const StepView = memo(function StepView({ step, last }: { step: Step; last: boolean }) {
  const [reading, setReading] = useState<number>();
  const [comparing, setComparing] = useState(true);
  const selectable = last && !step.undone;
  const take: Take = (!selectable && reading ? step.takes[reading - 1] : undefined) ?? step;
  const { cards } = shown();
  const output = pickCards(cards, take.cardIds);
  const running = take.status === "running";
  const asking = useSession((s) => running && s.questions.length > 0);
  const other = step.takes[take.take === 1 ? 1 : take.take - 2];
  const writer = useCardLabel(output.find(({ type }) => type === "user"));
  const comparable = !running && other !== undefined && other.cardIds.length > 0 && output.length > 0;
  const later = other && other.take > take.take ? other : take;

  const flip = (to: number) => {
    if (to < 1 || to > step.takes.length) return;
    if (selectable) act({ type: "take:select", stepNumber: step.stepNumber, take: to }).catch(report);
    else setReading(to);
  };

  return (
    <>
      <Slot name="aboveStep" stepNumber={step.stepNumber} />
      <article
        aria-label={`Step ${step.stepNumber}`}
        data-step={step.stepNumber}
        aria-busy={running}
        // With a transform of its own, a step is not painted again when those above it fold away.
        className="group/step flex translate-0 gap-2.5 sm:gap-3"
      >
        <span
          aria-hidden
          className={`grid h-6 min-w-6 shrink-0 place-items-center rounded-full border px-1 font-data text-xs ${
            last ? "border-accent bg-accent text-on-accent" : step.undone ? "border-dashed text-muted" : ""
          }`}
        >
          {step.stepNumber}
        </span>
        <div
          className={`flex min-w-0 flex-1 flex-col ${step.kind === "message" ? "" : "gap-1.5"} ${step.undone ? "text-muted" : ""}`}
        >
          <header className="flex min-h-6 flex-wrap items-center gap-x-2 gap-y-1">
            <h3 className="font-semibold text-sm">
              {asking ? "The step is waiting for you" : headline(step.kind, take, output, writer)}
            </h3>
            {step.undone && <span className="data rounded-full border px-2">undone by a restore</span>}
            {step.takes.length > 1 && <TakeFlipper take={take.take} of={step.takes.length} onFlip={flip} />}
            {take.take !== step.take && (
              <span className="text-muted text-sm">Only reading: take {step.take} is the one in use</span>
            )}
            {take.received && (
              <span className="data" title={take.modelId}>
                saw {plural(take.received.cards, "card")}, {plural(take.received.tools, "tool")}
                {!take.usageReported && `, ${estimate(take.received.tokenEstimate)} tokens`}
              </span>
            )}
            <Slot name="stepFacts" take={take} />
            {take.command && <span className="data">{take.command}</span>}
            {step.kind === "tools" && !running && <span className="data">{duration(take.durationMs)}</span>}
            {!take.received && <StepLinks step={step} take={take} quiet />}
          </header>
          {take.fallbackFor && <Fallback take={take} failed={other} />}
          {other && !take.fallbackFor && (
            <div className="flex items-baseline justify-between gap-4 text-muted text-sm">
              <p>
                {later.changed?.length
                  ? `Changed since take ${later.take - 1}: ${later.changed.join("; ")}`
                  : `Same input as take ${later.take - 1}`}
              </p>
              {comparable && (
                <LinkButton className="shrink-0" onClick={() => setComparing(!comparing)}>
                  {comparing ? "Show one take" : "Compare takes"}
                </LinkButton>
              )}
            </div>
          )}
          {running && step.kind === "tools" && <RunningTools step={step} />}
          {comparable && comparing ? (
            <Comparison take={take} other={other} />
          ) : (
            <TakeOutput key={take.take} live={running && Boolean(take.received)} cards={output} />
          )}
          <Slot name="belowOutput" step={step} take={take} output={output} />
          <Outcome take={take} hasOutput={output.length > 0} last={selectable} kind={step.kind} />
          {take.received && <StepFooter step={step} take={take} last={last} />}
          <Slot name="belowStep" step={step} />
        </div>
      </article>
    </>
  );
});

function TakeFlipper({ take, of, onFlip }: { take: number; of: number; onFlip: (to: number) => void }) {
  const arrow = "grid size-6 place-items-center rounded-full aria-disabled:cursor-default aria-disabled:opacity-30";
  return (
    <span className="flex items-center rounded-full border font-data text-xs">
      <button
        type="button"
        aria-label="Previous take"
        aria-disabled={take === 1}
        className={arrow}
        onClick={() => onFlip(take - 1)}
      >
        <Icon name="left" className="size-3" />
      </button>
      <span aria-live="polite" translate="yes">
        take {take} of {of}
      </span>
      <button
        type="button"
        aria-label="Next take"
        aria-disabled={take === of}
        className={arrow}
        onClick={() => onFlip(take + 1)}
      >
        <Icon name="right" className="size-3" />
      </button>
    </span>
  );
}
