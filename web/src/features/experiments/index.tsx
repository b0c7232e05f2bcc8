import { onDemand } from "@/components/on-demand";
import { type LabCommand, type Scene, unlessIdle, whileOffline } from "@/lab/commands/command";
import { CommandButton } from "@/lab/commands/command-button";
import type { Feature } from "@/lab/feature";
import { useLevel } from "@/lab/level";
import { shown, useLab } from "@/lab/session/store";
import { dialogOnDemand, openDialog, showTab } from "@/lab/view";
import type { Step, Take, TakeName } from "@/lib/wire.gen";
import { showComparison, useSides } from "./sides";

const load = () => import("./parts");
const BranchesTab = onDemand(async () => (await load()).BranchesTab);
const CompareTab = onDemand(async () => (await load()).CompareTab);
const Findings = onDemand(async () => (await load()).Findings);
const Pending = onDemand(async () => (await load()).Pending);
const RunCases = onDemand(async () => (await load()).RunCases);
const PredictDialog = dialogOnDemand(async () => (await load()).PredictDialog);
const RecordDialog = dialogOnDemand(async () => (await load()).RecordDialog);
const RepeatDialog = dialogOnDemand(async () => (await load()).RepeatDialog);
const TokensDialog = dialogOnDemand(async () => (await load()).TokensDialog);
const WhyDialog = dialogOnDemand(async () => (await load()).WhyDialog);
const Guess = onDemand(async () => (await import("./guess")).Guess);

const openers = {
  why: (of: TakeName) => openDialog(<WhyDialog of={of} />),
  repeat: (of: TakeName) => openDialog(<RepeatDialog of={of} />),
  compare: (of: TakeName) => showComparison(of),
  tokens: (of: TakeName) => openDialog(<TokensDialog of={of} />),
};

const openExperiment = (experiment: keyof typeof openers, step: Step, take: Take) =>
  openers[experiment]({ branchId: shown().branchId, step: step.stepNumber, take: take.take });

const lastAnswer = ({ session }: Scene) => session.steps.findLast((s) => s.kind === "model" && s.status === "done");

/** From the palette an experiment is about the last answer. Each step's own buttons name that step. */
const onAnswer = (experiment: keyof typeof openers, label: string, title: string): LabCommand => ({
  label,
  title,
  slash: experiment,
  level: 5,
  blocked: (scene) => whileOffline(scene) || (!lastAnswer(scene) && "Let the model answer something first."),
  run: (scene) => {
    const step = lastAnswer(scene);
    if (step) openExperiment(experiment, step, step);
  },
});

const useAny = () => useLab((lab) => Boolean(lab.active?.experimentSeq));

const PendingExperiments = () => useAny() && <Pending />;

const StepExperiments = ({ step }: { step: Step }) => useAny() && step.kind === "model" && <Findings step={step} />;

function ExperimentLinks({ step, take }: { step: Step; take: Take }) {
  const watching = useLab((lab) => lab.shared === "watch");
  const level = useLevel("why", "repeat", "compare");
  if (step.kind !== "model" || take.status !== "done" || level < 5 || watching) return null;
  return (
    <div className="flex flex-wrap items-center gap-x-3.5">
      <span className="text-muted text-sm">Experiment:</span>
      {(["why", "repeat", "compare", "tokens"] as const).map((id) => (
        <CommandButton key={id} id={id} variant="link" onClick={() => openExperiment(id, step, take)} />
      ))}
    </div>
  );
}

export const experiments = {
  commands: {
    why: onAnswer("why", "Why?", "Why? Find the card that caused an answer"),
    repeat: onAnswer("repeat", "Run ×N", "Run ×N: ask the same thing several times"),
    compare: onAnswer("compare", "Compare", "Compare two answers"),
    tokens: onAnswer("tokens", "Tokens", "Tokens: see the pieces it reads and writes"),
    predict: {
      label: "Predict first",
      slash: "predict",
      level: 5,
      blocked: unlessIdle,
      run: () => openDialog(<PredictDialog />),
    },
    predictions: {
      label: "My predictions",
      slash: "predictions",
      level: 5,
      run: () => openDialog(<RecordDialog />),
    },
    tree: { label: "Show the branches as a tree", slash: "tree", level: 5, run: () => showTab("branches") },
  },
  tabs: [
    { id: "compare", label: "Compare", content: <CompareTab />, command: "compare" },
    { id: "branches", label: "Branches", content: <BranchesTab />, command: "tree" },
  ],
  slots: {
    aboveControls: PendingExperiments,
    stepActions: ExperimentLinks,
    belowStep: StepExperiments,
    guess: Guess,
    runCases: RunCases,
  },
  onOpen: () => () => useSides.setState({}, true),
} satisfies Feature;
