import { type ListedCommand, runCommand, useCommands } from "@/lab/commands/run";
import { select, useView } from "@/lab/view";
import { useWindowEvent } from "@/lib/hooks";
import { isTextField, matches } from "@/lib/keys";

function onKeyDown(event: KeyboardEvent, commands: ListedCommand[]): void {
  const { dialog, selection } = useView.getState();
  if (event.defaultPrevented || dialog || !(event.target instanceof HTMLElement)) return;
  // A dialog that a feature holds by itself.
  if (event.target.closest("[data-overlay]")) return;
  const { cardFace } = event.target.dataset;
  const inScope = { card: cardFace !== undefined, "outside-text": !isTextField(event.target) };
  const command = commands.find(({ keys, scope }) => keys && matches(keys, event) && (!scope || inScope[scope]));
  if (!command) return;
  event.preventDefault();
  // Holding a key down must not pay for one model call after another.
  if (event.repeat && command.scope === undefined) return;
  if (command.scope === "card" && cardFace && !selection.includes(cardFace)) select([cardFace]);
  runCommand(command);
}

export function useShortcuts(): void {
  const commands = useCommands();
  useWindowEvent("keydown", (event) => onKeyDown(event, commands));
}
