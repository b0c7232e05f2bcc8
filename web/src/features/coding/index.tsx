import { onDemand } from "@/components/on-demand";
import { LinkButton } from "@/components/ui/button";
import { type Scene, unlessIdle } from "@/lab/commands/command";
import type { Feature, Slots } from "@/lab/feature";
import { act } from "@/lab/session/actions";
import { typeMessage } from "@/lab/session/message-draft";
import type { Session } from "@/lab/session/session";
import { useSession } from "@/lab/session/store";
import { step } from "@/lab/steps/take-step";
import { dialogOnDemand, openDialog } from "@/lab/view";
import { actAndTell } from "./actions";

const isMainAgent = ({ kind, workspace }: Session) => kind === "coding" && !workspace?.parentId;

const mainAgent = {
  offered: ({ session }: Scene) => isMainAgent(session),
  blocked: unlessIdle,
};

const ChangesDialog = dialogOnDemand(async () => (await import("./dialogs")).ChangesDialog);
const RewindDialog = dialogOnDemand(async () => (await import("./dialogs")).RewindDialog);
const SecretsDialog = dialogOnDemand(async () => (await import("./secrets-dialog")).SecretsDialog);
const CallFacts = onDemand(async () => (await import("./facts")).CallFacts);
const WorkspaceBar = onDemand(async () => (await import("./workspace-bar")).WorkspaceBar);

function Workspace() {
  const workspace = useSession((s) => s.kind === "coding" && s.workspace);
  return workspace && <WorkspaceBar workspace={workspace} />;
}

function RewindHere({ step: { stepNumber }, take }: Slots["stepLinks"]) {
  const rewinds = useSession((s) => isMainAgent(s) && stepNumber < s.steps.length);
  if (!rewinds || take.status === "running") return null;
  return (
    <LinkButton
      aria-label={`Rewind with files, to step ${stepNumber}`}
      onClick={() => openDialog(<RewindDialog fromStep={stepNumber} />)}
    >
      Rewind with files
    </LinkButton>
  );
}

export const coding = {
  commands: {
    changes: {
      label: "Changes",
      title: "Show what has changed in the files",
      slash: "diff",
      offered: ({ session }) => session.kind === "coding",
      run: () => openDialog(<ChangesDialog />),
    },
    rewind: { ...mainAgent, label: "Undo the last turn", slash: "undo", run: () => openDialog(<RewindDialog />) },
    redo: {
      ...mainAgent,
      label: "Redo",
      title: "Bring back what the last undo overwrote or deleted",
      slash: "redo",
      run: () => actAndTell({ type: "agent:redo" }),
    },
    plan: {
      ...mainAgent,
      label: "Plan only",
      title: "Plan mode, in which nothing is changed: on or off",
      slash: "plan",
      run: () => act(({ workspace }) => ({ type: "agent:plan", plan: !workspace?.plan })),
    },
    compact: {
      ...mainAgent,
      label: "Replace the conversation with a summary",
      slash: "compact",
      run: () => step({ type: "context:compact" }),
    },
    secrets: {
      ...mainAgent,
      label: "Secrets",
      title: "Show the masked secrets, and let one through",
      slash: "reveal",
      argument: "name",
      run: (_, name) => (name ? act({ type: "agent:reveal", name }) : openDialog(<SecretsDialog />)),
    },
    shell: {
      ...mainAgent,
      label: "Run a command yourself, in the sandbox",
      slash: "run",
      argument: "command",
      run: (_, command) => (command ? step({ type: "agent:shell", command }) : typeMessage("/run ")),
    },
    waive: { ...mainAgent, label: "Skip the check", slash: "waive", run: () => act({ type: "agent:waive" }) },
  },
  slots: { belowHeader: Workspace, cardFacts: CallFacts, stepLinks: RewindHere },
} satisfies Feature;
