import { LinkButton } from "@/components/ui/button";
import { unlessIdle } from "@/lab/commands/command";
import type { Feature, Slots } from "@/lab/feature";
import { useLevel } from "@/lab/level";
import { act } from "@/lab/session/actions";
import { useLab } from "@/lab/session/store";
import { dialogOnDemand, openDialog } from "@/lab/view";
import { BranchDialog, createSnapshot, SnapshotDialog } from "./dialogs";

const RestoreDialog = dialogOnDemand(async () => (await import("./restore-dialog")).RestoreDialog);

function BranchHere({ step: { stepNumber }, take }: Slots["stepLinks"]) {
  const watching = useLab((lab) => lab.shared === "watch");
  if (useLevel() < 5 || watching || take.status === "running") return null;
  return (
    <LinkButton
      aria-label={`Branch here, from step ${stepNumber}`}
      onClick={() => openDialog(<BranchDialog fromStep={stepNumber} />)}
    >
      Branch here
    </LinkButton>
  );
}

export const branches = {
  commands: {
    branch: {
      label: "Branch",
      title: "Branch from here",
      keys: "Mod+B",
      slash: "branch",
      argument: "name",
      level: 5,
      blocked: unlessIdle,
      run: (_, name) => (name ? act({ type: "branch:create", name }) : openDialog(<BranchDialog />)),
    },
    snapshot: {
      label: "Snapshot",
      title: "Save a snapshot",
      slash: "snapshot",
      argument: "name",
      level: 5,
      blocked: unlessIdle,
      run: (_, name) => (name ? createSnapshot(name) : openDialog(<SnapshotDialog />)),
    },
    restore: {
      label: "Restore",
      title: "Restore a snapshot",
      slash: "restore",
      level: 5,
      blocked: (scene) => unlessIdle(scene) || (scene.session.snapshots.length === 0 && "Save a snapshot first."),
      run: () => openDialog(<RestoreDialog />),
    },
  },
  slots: { stepLinks: BranchHere },
} satisfies Feature;
