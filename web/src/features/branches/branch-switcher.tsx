import { Button } from "@/components/ui/button";
import { Icon } from "@/components/ui/icon";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { CommandItem } from "@/lab/commands/command-button";
import { switchBranch } from "@/lab/session/actions";
import { branchName } from "@/lab/session/session";
import { shown, useSession } from "@/lab/session/store";
import { useTree } from "@/lab/session/use-tree";
import { report } from "@/lib/notify";
import { branchSpending } from "@/lib/totals";
import type { Branch } from "@/lib/wire.gen";

function forkPoint({ parentBranchId, forkStepIndex }: Branch): string | undefined {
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
        detail={forkPoint(branch)}
        onSelect={() => switchBranch(branch.id).catch(report)}
      >
        {branch.name} <span className="data block min-h-lh">{totals && branchSpending(totals)}</span>
      </MenuItem>
    );
  });
}
