// All that experiments add to the first load. The rest is fetched when one is opened, or when the session has one.

import { onDemand } from "@/components/on-demand";
import { CommandButton } from "@/features/commands/command-button";
import { openExperiment } from "@/features/commands/experiment-commands";
import { closeDialog } from "@/features/lab/view";
import { useLevel } from "@/features/lessons/reveal";
import { shown, useLab } from "@/features/session/store";
import type { Step, Take } from "@/lib/wire.gen";

const load = () => import("./parts");

export const ExperimentDialog = onDemand(async () => (await load()).ExperimentDialog, closeDialog);
export const CompareTab = onDemand(async () => (await load()).CompareTab);
export const BranchesTab = onDemand(async () => (await load()).BranchesTab);
const Findings = onDemand(async () => (await load()).Findings);
const Pending = onDemand(async () => (await load()).Pending);

const useAny = () => useLab((lab) => Boolean(lab.active?.experimentSeq));

export const PendingExperiments = () => useAny() && <Pending />;

export const StepExperiments = ({ step }: { step: Step }) => useAny() && <Findings step={step} />;

export function ExperimentLinks({ step, take }: { step: Step; take: Take }) {
  const watching = useLab((lab) => lab.shared === "watch");
  const level = useLevel("why", "repeat", "compare");
  if (step.kind !== "model" || take.status !== "done" || level < 5 || watching) return null;
  return (
    <div className="flex flex-wrap items-center gap-x-3.5">
      <span className="text-muted text-sm">Experiment:</span>
      {(["why", "repeat", "compare", "tokens"] as const).map((id) => (
        <CommandButton
          key={id}
          id={id}
          variant="link"
          onClick={() => openExperiment(id, shown().branchId, step.stepNumber, take.take)}
        />
      ))}
    </div>
  );
}
