import { AppMenu, TopBar } from "@/components/page";
import { Button } from "@/components/ui/button";
import { Icon } from "@/components/ui/icon";
import { Menu } from "@/components/ui/menu";
import { BranchSwitcher } from "@/features/branches/branch-switcher";
import { CommandButton, CommandItem, useCommand } from "@/lab/commands/command-button";
import { inLesson, useLevel } from "@/lab/level";
import { useSession } from "@/lab/session/store";
import { titleOf } from "@/lib/format";
import { useMedia } from "@/lib/hooks";

export function Header() {
  const title = useSession(titleOf);
  const model = useSession((s) => s.selectedModel);
  const rename = useCommand("rename");
  const chooseModel = useCommand("model");
  const level = useLevel("branch");
  const roomy = useMedia("(min-width: 40rem)");
  // A phone gives a second row only to a branch and its model together, and in a lesson to neither.
  const lesson = useSession(inLesson);
  const pickers = roomy || (level >= 5 && !lesson);
  return (
    <TopBar>
      <span aria-hidden className="text-muted">
        /
      </span>
      <h1 className="flex min-w-0 grow-99 basis-0 md:max-w-fit">
        <button
          type="button"
          title="Rename"
          className="truncate rounded py-1 hover:underline"
          onClick={rename.props.onClick}
        >
          {title}
        </button>
      </h1>
      {pickers && (
        <div
          className={`flex min-w-0 justify-between gap-3 max-md:gap-2 md:grow ${level >= 5 ? "max-lg:order-last max-lg:w-full lg:basis-96" : "max-md:order-last max-md:w-full"}`}
        >
          {level >= 5 ? <BranchSwitcher /> : <span />}
          <Button
            aria-label={`Model: ${model || "none yet"}`}
            aria-haspopup="dialog"
            className="min-w-0 max-w-72"
            onClick={chooseModel.props.onClick}
          >
            <span translate={model ? "no" : undefined} className="truncate">
              {model || "Model: none yet"}
            </span>
            <Icon name="down" />
          </Button>
        </div>
      )}
      <CommandButton id="library" className="ml-auto max-sm:hidden" />
      <CommandButton id="share" className="max-sm:hidden" />
      <Menu trigger={<Button className="max-sm:hidden">Export</Button>}>
        <CommandItem id="export" />
        <CommandItem id="exportPage" />
      </Menu>
      <AppMenu>
        <CommandItem id="palette" />
        <CommandItem id="keys" />
        {!pickers && <CommandItem id="model" />}
        <CommandItem id="rename" />
        <CommandItem id="share" />
        <CommandItem id="library" />
        <CommandItem id="import" />
        <CommandItem id="lessons" />
        <CommandItem id="makeLesson" />
        {!roomy && <CommandItem id="export" />}
        {!roomy && <CommandItem id="exportPage" />}
      </AppMenu>
    </TopBar>
  );
}
