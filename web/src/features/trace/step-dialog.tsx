import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { useSession } from "@/lab/session/store";
import { StepView } from "@/lab/steps/step-view";
import { openDialog, useView } from "@/lab/view";

export const showStep = (stepNumber: number) => openDialog(<StepDialog stepNumber={stepNumber} />);

/** One step by itself, so that the trace keeps its place however far back the step lies. */
function StepDialog({ stepNumber }: { stepNumber: number }) {
  const steps = useSession((s) => s.steps);
  const step = steps[stepNumber - 1];
  const move = (to: number, label: string) => (
    <Button aria-disabled={!steps[to - 1]} onClick={() => steps[to - 1] && showStep(to)}>
      {label}
    </Button>
  );
  return (
    <Dialog width="wide" title={`Step ${stepNumber} of ${steps.length}`} description="As it stands on this branch.">
      <div className="flex flex-wrap gap-2">
        {move(stepNumber - 1, "Step before")}
        {move(stepNumber + 1, "Step after")}
        <Button onClick={() => useView.setState({ dialog: undefined, tab: "steps", revealStep: stepNumber })}>
          Show among the steps
        </Button>
      </div>
      {step && <StepView key={stepNumber} step={step} last={false} />}
    </Dialog>
  );
}
