import type { Options } from "@/components/ui/use-options";
import { chordLabel } from "@/lib/keys";
import { commandTitle, type ListedCommand, useScene } from "./run";

export function CommandOptions({ listbox, className }: { listbox: Options<ListedCommand>; className: string }) {
  const scene = useScene((now) => now);
  return (
    <div {...listbox.list} role="listbox" aria-label="Commands" className={`overflow-y-auto ${className}`}>
      {listbox.options.map((command) => {
        const reason = command.blocked?.(scene);
        const slash = command.slash && `/${command.slash}${command.argument ? ` [${command.argument}]` : ""}`;
        return (
          <div
            key={command.id}
            {...listbox.option(command)}
            className="flex min-h-8 cursor-pointer items-baseline gap-4 rounded-md px-2.5 py-1.5 text-sm hover:bg-well aria-selected:bg-accent-soft"
          >
            <span className={`flex-1 ${reason ? "text-muted" : ""}`}>
              {commandTitle(command)}
              {reason && command === listbox.active && <span className="block text-xs">{reason}</span>}
            </span>
            <span className="data whitespace-nowrap max-sm:hidden">{command.keys && chordLabel(command.keys)}</span>
            <span className="data whitespace-nowrap text-right sm:w-30">{slash}</span>
          </div>
        );
      })}
    </div>
  );
}
