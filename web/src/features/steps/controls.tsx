import { Button } from "@/components/ui/button";
import { Icon } from "@/components/ui/icon";
import { Menu, MenuItem } from "@/components/ui/menu";
import { Switch } from "@/components/ui/switch";
import { CommandButton, CommandItem, useCommand } from "@/lab/commands/command-button";
import { useLevel } from "@/lab/level";
import { isBusy, useLab, useSession } from "@/lab/session/store";
import { chordLabel } from "@/lib/keys";

/** Brief folds all but the buttons that take a step into a menu, to give a small screen's room to the tab above. */
export function Controls({ brief }: { brief: boolean }) {
  const next = useCommand("continue");
  const through = useCommand("throughTools");
  const level = useLevel();
  const hasMore = useLevel("predict", "branch", "snapshot", "restore") >= 3;
  const busy = useLab(isBusy);
  const throughTools = useSession((s) => s.throughTools);
  const checkDue = useSession((s) => s.next.action === "check" && !s.running);
  const hasSnapshots = useSession((s) => s.snapshots.length > 0);
  return (
    <div className="flex flex-wrap items-center gap-x-2 gap-y-1.5">
      <div className={`flex min-w-0 items-center gap-2 ${brief ? "w-full" : ""}`}>
        <Button variant="primary" className="min-h-9.5! min-w-0 text-base! max-sm:flex-1 sm:px-4" {...next.props}>
          <span className="truncate">{next.label}</span>
          {!busy && (
            <kbd aria-hidden className="font-data font-normal text-xs pointer-coarse:hidden max-sm:hidden">
              {chordLabel(next.command.keys ?? "")}
            </kbd>
          )}
        </Button>
        {busy && throughTools && <CommandButton id="pause" />}
        {checkDue && <CommandButton id="waive" />}
        {busy ? <CommandButton key="stop" id="stop" variant="danger" /> : <CommandButton key="retry" id="retry" />}
        {brief && hasMore && (
          <Menu
            trigger={
              <Button aria-label="More ways to go on" className="ml-auto w-9 shrink-0 px-0!">
                <Icon name="more" className="size-4" />
              </Button>
            }
          >
            <CommandItem id="predict" />
            <CommandItem id="branch" />
            <CommandItem id="snapshot" />
            {hasSnapshots && <CommandItem id="restore" />}
            {through.offered && (
              <MenuItem detail={throughTools ? "on" : "off"} onSelect={() => through.props.onClick()}>
                {through.label}
              </MenuItem>
            )}
          </Menu>
        )}
      </div>
      {!brief && (
        <>
          <CommandButton id="branch" />
          <CommandButton id="snapshot" />
          {hasSnapshots && <CommandButton id="restore" />}
          {level >= 3 && through.offered && (
            <span className="ml-auto flex">
              <Switch on={throughTools} {...through.props}>
                {through.label}
              </Switch>
            </span>
          )}
        </>
      )}
    </div>
  );
}
