import { Dialog } from "@/components/ui/dialog";
import { commandTitle, type ListedCommand, useCommands } from "@/lab/commands/run";
import { chordLabel } from "@/lib/keys";

type Row = [what: string, keys: string];

const rowsOf = (commands: ListedCommand[], onCard: boolean) =>
  commands.flatMap((command): Row[] =>
    command.keys && (command.scope === "card") === onCard ? [[commandTitle(command), chordLabel(command.keys)]] : [],
  );

const groupsOf = (commands: ListedCommand[]): [string, Row[]][] => [
  ["Anywhere", rowsOf(commands, false)],
  [
    "On a card",
    [
      ["Go to another card", "↑ ↓ ← →"],
      ["Select or unselect it", "Space"],
      ["Select a run of cards", "Shift ↑ ↓"],
      ...rowsOf(commands, true),
    ],
  ],
  [
    "In the message box",
    [
      ["Send", "↵"],
      ["Start a new line", "Shift ↵"],
      ["List the commands", "/"],
    ],
  ],
];

export function KeysDialog() {
  const groups = groupsOf(useCommands());
  return (
    <Dialog
      width="wide"
      title="Keys"
      description="Your browser keeps its own keys for reloading, going back and the rest."
    >
      <div tabIndex={0} className="grid gap-x-10 gap-y-4 overflow-y-auto md:grid-cols-2">
        {groups.map(([name, rows], index) => (
          <section key={name} className={index === 1 ? "row-span-2" : ""}>
            <h3 className="pb-1 font-semibold">{name}</h3>
            <dl className="divide-y text-sm">
              {rows.map(([what, keys]) => (
                <div key={what} className="flex items-center justify-between gap-4 py-1.5">
                  <dt>{what}</dt>
                  <dd>
                    <kbd className="data whitespace-nowrap rounded border bg-well px-1.5 py-0.5">{keys}</kbd>
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
