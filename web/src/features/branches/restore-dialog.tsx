import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { act, notifyUndoable, switchBranch } from "@/lab/session/actions";
import { branchName } from "@/lab/session/session";
import { shown, update, useSession } from "@/lab/session/store";
import { closeDialog } from "@/lab/view";
import { age, plural } from "@/lib/format";
import { useTask } from "@/lib/hooks";
import type { Snapshot } from "@/lib/wire.gen";

async function restore(snapshotId: string): Promise<void> {
  await act({ type: "snapshot:restore", snapshotId });
  update({ undoable: [] });
}

async function restoreUndoably({ id, name }: Snapshot): Promise<void> {
  const before = shown();
  await restore(id);
  closeDialog();
  const replaced = shown().restorePoints[before.restorePoints.length];
  notifyUndoable(`Restored “${name}”.`, async () => {
    if (replaced) await restore(replaced.id);
    if (shown().branchId !== before.branchId) await switchBranch(before.branchId);
  });
}

export function RestoreDialog() {
  const snapshots = useSession((s) => s.snapshots);
  const restorePoints = useSession((s) => s.restorePoints);
  const task = useTask();
  const list = (points: Snapshot[]) => (
    <ul className="divide-y">
      {points.toReversed().map((point) => (
        <li key={point.id} className="flex items-center justify-between gap-4 py-2">
          <div className="min-w-0">
            <p className="font-medium">{point.name}</p>
            <p className="data">
              {branchName(shown(), point.branchId)} · {plural(point.stepCount, "step")} ·{" "}
              {age(point.timestamp, Date.now())}
            </p>
          </div>
          <Button aria-label={`Restore ${point.name}`} onClick={() => task.run(() => restoreUndoably(point))}>
            Restore
          </Button>
        </li>
      ))}
    </ul>
  );
  return (
    <Dialog
      title="Restore a snapshot"
      description="The context, instructions, tools and settings go back to that point, and later steps are marked as undone. What it replaces is kept here, so you can undo it."
    >
      {list(snapshots)}
      {restorePoints.length > 0 && (
        <section>
          <h3 className="font-semibold text-muted text-sm">Undo a restore</h3>
          {list(restorePoints)}
        </section>
      )}
      {task.error && <Notice tone="danger">{task.error.message}</Notice>}
    </Dialog>
  );
}
