import { LinkButton } from "@/components/ui/button";
import { Slot } from "@/lab/feature";
import { useLevel } from "@/lab/level";
import { inspect } from "@/lab/request/open";
import { useLab } from "@/lab/session/store";
import { plural } from "@/lib/format";
import type { Step, Take } from "@/lib/wire.gen";
import { usageLine } from "./step-text";

interface Props {
  step: Step;
  take: Take;
}

/** Where there is a mouse, quiet links show only on the step that it or the focus is in. */
export function StepLinks({ quiet, ...props }: Props & { quiet: boolean }) {
  const { step, take } = props;
  const advanced = useLevel() >= 5;
  const fade =
    "group-focus-within/step:opacity-100 group-hover/step:opacity-100 sm:pointer-fine:not-in-[[role=dialog]]:opacity-0";
  return (
    <span
      className={`flex flex-wrap gap-x-3.5 ${take.received ? "sm:ml-auto" : "ml-auto pointer-coarse:-my-1"} ${quiet ? fade : ""}`}
    >
      {take.received && (
        <>
          <LinkButton onClick={() => inspect("sent", step.stepNumber, take.take)}>What it saw</LinkButton>
          {advanced && <LinkButton onClick={() => inspect("raw", step.stepNumber, take.take)}>Raw events</LinkButton>}
        </>
      )}
      <Slot name="stepLinks" {...props} />
    </span>
  );
}

export function StepFooter({ last, ...props }: Props & { last: boolean }) {
  const { step, take } = props;
  const level = useLevel();
  const usage = useLab((lab) => usageLine(take, lab.model));
  // What a transcript lacks is said beside the headline.
  const repairs = take.repairs.filter(({ kind }) => kind !== "incomplete");
  return (
    <footer className="flex flex-wrap items-center gap-x-3">
      {take.status !== "running" && level >= 4 && (
        <p
          className="data"
          title={`${take.modelId}: why it stopped (finish reason), tokens read and written, cost and time. ${take.forecast?.message ?? ""}`}
        >
          {usage}
        </p>
      )}
      {repairs.length > 0 && (
        <button
          type="button"
          title={repairs.map((repair) => repair.message).join("\n")}
          className="data min-h-6 rounded-full bg-warn-soft px-2 text-warn"
          onClick={() => inspect("sent", step.stepNumber, take.take)}
        >
          {plural(repairs.length, "repair")}
        </button>
      )}
      <div className={`flex flex-wrap items-center gap-x-3.5 ${level >= 5 ? "w-full" : "sm:ml-auto"}`}>
        <Slot name="stepActions" {...props} />
        <StepLinks {...props} quiet={!last} />
      </div>
    </footer>
  );
}
