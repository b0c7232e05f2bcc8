import { Button } from "@/components/ui/button";
import { ExperimentLinks } from "@/features/experiments/entry";
import { openDialog } from "@/features/lab/view";
import { useLevel } from "@/features/lessons/reveal";
import { shown, useLab, useSession } from "@/features/session/store";
import { plural } from "@/lib/format";
import type { Step, Take } from "@/lib/wire.gen";
import { usageLine } from "./step-text";

interface Props {
  step: Step;
  take: Take;
}

function inspect(kind: "sent" | "raw", { step, take }: Props): void {
  const { sessionId, branchId } = shown();
  openDialog({ kind, take: { sessionId, branch: branchId, step: step.stepNumber, take: take.take } });
}

/** Where there is a mouse, quiet links show only on the step that it or the focus is in. */
export function StepLinks({ quiet, ...props }: Props & { quiet: boolean }) {
  const { step, take } = props;
  const watching = useLab((lab) => lab.shared === "watch");
  const rewinds = useSession((s) => s.workspace && !s.workspace.parentId && step.stepNumber < s.steps.length);
  const advanced = useLevel() >= 5;
  const fade =
    "group-focus-within/step:opacity-100 group-hover/step:opacity-100 sm:pointer-fine:not-in-[[role=dialog]]:opacity-0";
  return (
    <span
      className={`flex flex-wrap gap-x-3.5 ${take.received ? "sm:ml-auto" : "ml-auto pointer-coarse:-my-1"} ${quiet ? fade : ""}`}
    >
      {take.received && (
        <>
          <Button variant="link" onClick={() => inspect("sent", props)}>
            What it saw
          </Button>
          {advanced && (
            <Button variant="link" onClick={() => inspect("raw", props)}>
              Raw events
            </Button>
          )}
        </>
      )}
      {take.status !== "running" && !watching && advanced && (
        <Button
          variant="link"
          aria-label={`Branch here, from step ${step.stepNumber}`}
          onClick={() => openDialog({ kind: "branch", fromStep: step.stepNumber })}
        >
          Branch here
        </Button>
      )}
      {take.status !== "running" && rewinds && (
        <Button
          variant="link"
          aria-label={`Rewind with files, to step ${step.stepNumber}`}
          onClick={() => openDialog({ kind: "rewind", fromStep: step.stepNumber })}
        >
          Rewind with files
        </Button>
      )}
    </span>
  );
}

export function StepFooter({ last, ...props }: Props & { last: boolean }) {
  const { take } = props;
  const level = useLevel();
  const usage = useLab((lab) => usageLine(take, lab.model));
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
      {take.repairs.length > 0 && (
        <button
          type="button"
          title={take.repairs.map((repair) => repair.message).join("\n")}
          className="data min-h-6 rounded-full bg-warn-soft px-2 text-warn"
          onClick={() => inspect("sent", props)}
        >
          {plural(take.repairs.length, "repair")}
        </button>
      )}
      <div className={`flex flex-wrap items-center gap-x-3.5 ${level >= 5 ? "w-full" : "sm:ml-auto"}`}>
        <ExperimentLinks {...props} />
        <StepLinks {...props} quiet={!last} />
      </div>
    </footer>
  );
}
