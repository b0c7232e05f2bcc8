import { LinkButton } from "@/components/ui/button";
import { whileOffline } from "@/lab/commands/command";
import type { Feature, Slots } from "@/lab/feature";
import { useLevel } from "@/lab/level";
import { shown, useLab } from "@/lab/session/store";
import { dialogOnDemand, openDialog } from "@/lab/view";
import { role } from "@/lib/visitor";
import type { Step } from "@/lib/wire.gen";

const SaveDialog = dialogOnDemand(async () => (await import("./save-dialog")).SaveDialog);

function SaveLink(props: Slots["saveTest"]) {
  const shared = useLab((lab) => lab.shared);
  const level = useLevel();
  if (role !== "owner" || shared || level < 5) return null;
  return <LinkButton onClick={() => openDialog(<SaveDialog {...props} />)}>Save as test</LinkButton>;
}

function StepLink({ step, take }: Slots["stepActions"]) {
  const branchId = useLab((lab) => lab.session?.branchId);
  if (step.kind !== "model" || take.status === "running") return null;
  return <SaveLink of={{ branchId, step: step.stepNumber, take: take.take }} />;
}

const answered = (step: Step) => step.kind === "model" && step.status !== "running";

export const regression = {
  commands: {
    saveTest: {
      label: "Save as test",
      title: "Save the last answer as a test",
      slash: "test",
      level: 5,
      offered: ({ lab }) => role === "owner" && !lab.shared,
      blocked: (scene) =>
        whileOffline(scene) || (!scene.session.steps.some(answered) && "Let the model answer something first."),
      run: ({ session }) => {
        const step = session.steps.findLast(answered);
        if (step)
          openDialog(<SaveDialog of={{ branchId: shown().branchId, step: step.stepNumber, take: step.take }} />);
      },
    },
  },
  slots: { stepActions: StepLink, saveTest: SaveLink },
} satisfies Feature;
