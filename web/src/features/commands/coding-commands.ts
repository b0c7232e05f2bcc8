import { actAndTell } from "@/features/coding/actions";
import { openDialog } from "@/features/lab/view";
import { act } from "@/features/session/actions";
import { type LabCommand, type Scene, unlessIdle } from "./command";
import { step } from "./step-commands";

const mainAgent = {
  offered: ({ session: { workspace } }: Scene) => workspace !== undefined && !workspace.parentId,
  blocked: unlessIdle,
};

export const codingCommands = {
  changes: {
    label: "Changes",
    title: "Show what has changed in the files",
    slash: "diff",
    offered: ({ session }) => session.workspace !== undefined,
    run: () => openDialog({ kind: "changes" }),
  },
  rewind: { ...mainAgent, label: "Undo the last turn", slash: "undo", run: () => openDialog({ kind: "rewind" }) },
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
    run: (_, name) => (name ? act({ type: "agent:reveal", name }) : openDialog({ kind: "secrets" })),
  },
  waive: { ...mainAgent, label: "Skip the check", slash: "waive", run: () => act({ type: "agent:waive" }) },
} satisfies Record<string, LabCommand>;
