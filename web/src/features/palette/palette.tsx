import { useState } from "react";
import { flushSync } from "react-dom";
import { Dialog } from "@/components/ui/dialog";
import { useOptions } from "@/components/ui/use-options";
import { CommandOptions } from "@/lab/commands/command-options";
import { commandTitle, isOffered, type ListedCommand, runCommand, scene, useCommands } from "@/lab/commands/run";
import { closeDialog } from "@/lab/view";

export function Palette() {
  const [opener] = useState(document.activeElement);
  const [query, setQuery] = useState("");
  const words = query.toLowerCase().split(/\s+/);
  const isBlocked = (command: ListedCommand) => Number(Boolean(command.blocked?.(scene())));
  const found = useCommands()
    .filter(
      (c) =>
        c.id !== "palette" &&
        isOffered(c) &&
        words.every((word) => `${commandTitle(c)} /${c.slash ?? ""}`.toLowerCase().includes(word)),
    )
    .sort((a, b) => isBlocked(a) - isBlocked(b));
  const options = useOptions(found, (command) => {
    // The focus goes back first, so that a dialog which the command opens knows where to return it.
    flushSync(closeDialog);
    if (opener instanceof HTMLElement) opener.focus();
    runCommand(command);
  });
  return (
    <Dialog width="medium" title="Find a command" description="Type a few letters, then press Enter.">
      <input
        data-autofocus
        role="combobox"
        aria-label="Command"
        aria-expanded={found.length > 0}
        className="field"
        value={query}
        onChange={(event) => setQuery(event.target.value)}
        onKeyDown={options.onKeyDown}
        {...options.field}
      />
      {found.length > 0 ? (
        <CommandOptions listbox={options} className="max-h-96" />
      ) : (
        <p role="status" className="text-muted">
          No command has those words. Try fewer letters.
        </p>
      )}
    </Dialog>
  );
}
