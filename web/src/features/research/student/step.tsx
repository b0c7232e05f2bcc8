import { useEffect, useRef, useState } from "react";
import { Button, LinkButton } from "@/components/ui/button";
import { Icon } from "@/components/ui/icon";
import { Notice } from "@/components/ui/notice";
import { clip } from "@/lib/format";
import { useTask } from "@/lib/hooks";
import { notify } from "@/lib/notify";
import type { Missing } from "@/lib/wire.gen";
import { missingFor, type StepName, stepAfter, stepBefore, stepNames, stepNumber, steps } from "../words";
import { keyOfPath } from "../work/draft";
import { useWork, useWorkState } from "../work/use-work";
import { focusField } from "./answer-field";
import { FromTeacher } from "./from-teacher";
import { stepBodies } from "./step-bodies";

/** Moves between steps, and shows why when it does not. */
export function useMoving() {
  const work = useWork();
  const task = useTask();
  const [refused, setRefused] = useState<StepName>();
  const point = (missing: Missing) => {
    const keys = missing.fields.map((path) => keyOfPath(path, work.state.draft.cards));
    if (!keys.some(focusField)) document.getElementById("add-source")?.focus();
  };
  const go = (to: StepName) =>
    task.run(async () => {
      const move = await work.go(to);
      setRefused(move === "missing" ? to : undefined);
      if (move === "redacted") {
        notify("We left a personal detail out of what is saved. Have a look, then go on.");
        Object.keys(work.state.redactions).some(focusField);
      }
      const [missing] = missingFor(work.state.record, to);
      if (move === "missing" && missing) {
        notify(`Not yet. ${missing.text}`);
        if (missing.state === work.state.step) point(missing);
      }
    });
  const show = (missing: Missing) => (missing.state === work.state.step ? point(missing) : go(missing.state));
  return { go, show, refused, working: task.working, error: task.error };
}

export type Moving = ReturnType<typeof useMoving>;

/** The buttons come before the list, so that they stay put when a save shortens it. */
function Onward({ step, moving }: { step: StepName; moving: Moving }) {
  const record = useWorkState((state) => state.record);
  const [back, next] = [stepBefore(step), stepAfter(step)];
  const missing = missingFor(record, next ?? step);
  return (
    <div className="flex flex-col gap-3 border-t pt-5 print:hidden">
      <div className="flex gap-2">
        {back && (
          <Button className="min-h-10! text-base!" onClick={() => moving.go(back)}>
            <Icon name="left" />
            Back
          </Button>
        )}
        {next && (
          <Button
            variant={missing.length === 0 ? "primary" : "plain"}
            className="ml-auto min-h-10! px-4 text-base!"
            aria-describedby={missing.length > 0 ? "missing" : undefined}
            onClick={() => moving.go(next)}
          >
            Next: {steps[next].short}
            <Icon name="right" />
          </Button>
        )}
      </div>
      {moving.error && <Notice tone="danger">{moving.error.message}</Notice>}
      {missing.length > 0 && (
        <section
          id="missing"
          aria-label="Still to do"
          className={`rounded-lg px-3 py-2 text-base ${moving.refused ? "bg-warn-soft" : "bg-ground-mid"}`}
        >
          <h2 className="font-semibold">Before you go on</h2>
          <ul>
            {missing.map((one) => (
              <li key={one.code} className="flex items-baseline justify-between gap-3">
                {one.text}
                <LinkButton onClick={() => moving.show(one)}>
                  {one.state === step ? "Show me" : `Go to step ${stepNumber(one.state)}`}
                </LinkButton>
              </li>
            ))}
          </ul>
        </section>
      )}
    </div>
  );
}

export function Step({ moving }: { moving: Moving }) {
  const step = useWorkState((state) => state.step);
  const question = useWorkState((state) => state.record.worksheet.intent);
  const heading = useRef<HTMLHeadingElement>(null);
  const shown = useRef(step);
  useEffect(() => {
    if (shown.current === step) return;
    shown.current = step;
    scrollTo(0, 0);
    heading.current?.focus({ preventScroll: true });
  }, [step]);
  const Body = stepBodies[step];
  return (
    <div className="flex min-w-0 flex-col gap-5 text-[0.9375rem] leading-normal">
      <FromTeacher moving={moving} />
      <div>
        <p className="data">
          Step {stepNumber(step)} of {stepNames.length} · {steps[step].short}
        </p>
        <h1
          ref={heading}
          tabIndex={-1}
          className="font-semibold text-[1.625rem] leading-tight tracking-tight outline-none"
        >
          {steps[step].title}
        </h1>
        <p className="mt-1.5 text-[1rem] text-muted">{steps[step].task}</p>
        {step !== "intent" && step !== "review" && (
          <p className="mt-3 border-accent border-l-2 pl-3 text-base">
            <span className="text-muted">My question: </span>
            <bdi>{clip(question, 300)}</bdi>
          </p>
        )}
      </div>
      <Body />
      <Onward step={step} moving={moving} />
    </div>
  );
}
