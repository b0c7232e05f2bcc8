import { Button } from "@/components/ui/button";
import { Icon } from "@/components/ui/icon";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { CommandItem } from "@/features/commands/command-button";
import { useTree } from "@/features/experiments/use-tree";
import { act } from "@/features/session/actions";
import { send, viewBranch } from "@/features/session/follow";
import { branchName } from "@/features/session/session";
import { isBusy, shown, useLab, useSession } from "@/features/session/store";
import { branchSpending } from "@/features/status/totals";
import { report } from "@/lib/notify";
import type { Branch } from "@/lib/wire.gen";

/** While a step runs the active branch cannot change, nor can a watcher change it, so another is only viewed. */
export async function switchBranch(branchId: string): Promise<void> {
  const lab = useLab.getState();
  const command = { type: "branch:switch", branchId } as const;
  if (!isBusy(lab) && lab.shared !== "watch" && branchId !== lab.active?.branchId)
    await (lab.viewing ? send(command) : act(command));
  viewBranch(shown().sessionId, branchId);
}

function origin({ parentBranchId, forkStepIndex }: Branch): string | undefined {
  if (!parentBranchId) return undefined;
  return `from ${branchName(shown(), parentBranchId)}, ${forkStepIndex < 0 ? "the start" : `step ${forkStepIndex + 1}`}`;
}

export function BranchSwitcher() {
  const branchId = useSession((s) => s.branchId);
  const trigger = (
    <Button className="min-w-0 max-w-72">
      <span className="truncate">Branch: {branchName(shown(), branchId)}</span>
      <Icon name="down" />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <Branches />
      <MenuSeparator />
      <CommandItem id="branch" />
    </Menu>
  );
}

/** Drawn only while the menu is open, so only then is the branches' spending fetched. */
function Branches() {
  const branches = useSession((s) => s.branches);
  const branchId = useSession((s) => s.branchId);
  const nodes = useTree({ withTotals: true }).data?.branches;
  return branches.map((branch) => {
    const totals = nodes?.find((node) => node.id === branch.id)?.totals;
    return (
      <MenuItem
        key={branch.id}
        checked={branch.id === branchId}
        detail={origin(branch)}
        onSelect={() => switchBranch(branch.id).catch(report)}
      >
        {branch.name} <span className="data block min-h-lh">{totals && branchSpending(totals)}</span>
      </MenuItem>
    );
  });
}
