import { type ListedCommand, runCommand, useCommands } from "@/lab/commands/run";
import { select, useView } from "@/lab/view";
import { useWindowEvent } from "@/lib/hooks";
import { isTextField, matches } from "@/lib/keys";

function onKeyDown(event: KeyboardEvent, commands: ListedCommand[]): void {
  const { dialog, selection } = useView.getState();
  if (event.defaultPrevented || !(event.target instanceof HTMLElement)) return;
  // A feature may also hold a dialog by itself.
  const inDialog = dialog || event.target.closest("[data-overlay]");
  // A submitted dialog is about to hand the focus back, so the words for the palette would land in the message box.
  if (inDialog && !(dialog && event.target.closest("[data-submitted]"))) return;
  const { cardFace } = event.target.dataset;
  const inScope = { card: cardFace !== undefined, "outside-text": !isTextField(event.target) };
  const command = commands.find(({ keys, scope }) => keys && matches(keys, event) && (!scope || inScope[scope]));
  if (!command || (inDialog && command.id !== "palette")) return;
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
