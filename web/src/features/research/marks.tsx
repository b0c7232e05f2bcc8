// The small signs of progress that the student's and the teacher's pages share.
import type { ReactNode } from "react";
import { Icon } from "@/components/ui/icon";
import type { Readiness } from "@/lib/wire.gen";
import { keysOf, readinessWords, type StepName, stepNames, stepNumber } from "./words";

const tones = {
  good: "border-transparent bg-accent-soft text-accent",
  warn: "border-transparent bg-warn-soft text-warn",
  plain: "text-muted",
};

export function Badge({ tone, children }: { tone: keyof typeof tones; children: ReactNode }) {
  return (
    <span
      className={`inline-flex items-center gap-1 whitespace-nowrap rounded-full border px-2 py-px font-medium text-xs ${tones[tone]}`}
    >
      {children}
    </span>
  );
}

export function ReadinessBadges({ readiness }: { readiness: Readiness }) {
  return (
    <span className="flex flex-wrap gap-1">
      {keysOf(readinessWords).map((name) => (
        <Badge key={name} tone={readiness[name] ? "good" : "plain"}>
          {readiness[name] && <Icon name="check" className="size-3" />}
          <span className="sr-only">{readiness[name] ? "Ready for " : "Not ready for "}</span>
          {readinessWords[name].short}
        </Badge>
      ))}
    </span>
  );
}

/** Seven dashes, filled up to the step. Words beside it must say the same. */
export function Track({ step }: { step: StepName }) {
  return (
    <span aria-hidden className="flex gap-0.5 print:hidden">
      {stepNames.map((name) => (
        <span
          key={name}
          className={`h-1.5 w-3 rounded-full ${stepNumber(name) <= stepNumber(step) ? "bg-accent" : "bg-stone"}`}
        />
      ))}
    </span>
  );
}
