import { NameDialog } from "@/components/ui/field";
import { act } from "@/lab/session/actions";
import { inSession, shown } from "@/lab/session/store";
import { notify } from "@/lib/notify";

function unusedName(stem: string, taken: { name: string }[]): string {
  let n = taken.length + 1;
  while (taken.some(({ name }) => name.toLowerCase() === `${stem}${n}`)) n++;
  return `${stem}${n}`;
}

export function BranchDialog({ fromStep }: { fromStep?: number }) {
  const start = fromStep
    ? `with the cards and settings as they stood after step ${fromStep}`
    : "from the cards and settings as they are now";
  return (
    <NameDialog
      title={fromStep ? `Branch from step ${fromStep}` : "Branch from here"}
      description={`A new line of steps starts ${start}. This branch stays as it is.`}
      action="Create branch"
      draftKey={inSession("branch-name")}
      fresh
      suggestion={unusedName("branch-", shown().branches)}
      onSubmit={(name) => act({ type: "branch:create", name, fromStep })}
    />
  );
}

export async function createSnapshot(name: string): Promise<void> {
  await act({ type: "snapshot:create", name });
  notify(`Saved the snapshot “${name}”.`);
}

export function SnapshotDialog() {
  return (
    <NameDialog
      title="Save a snapshot"
      description="Names this point, so that you can bring back its context, instructions and settings later."
      action="Save snapshot"
      draftKey={inSession("snapshot-name")}
      fresh
      suggestion={unusedName("snapshot-", shown().snapshots)}
      onSubmit={createSnapshot}
    />
  );
}
