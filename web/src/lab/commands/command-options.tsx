import type { Options } from "@/components/ui/use-options";
import { chordLabel } from "@/lib/keys";
import { commandTitle, type ListedCommand, useScene } from "./run";

export function CommandOptions({ steer, className }: { steer: Options<ListedCommand>; className: string }) {
  const scene = useScene((now) => now);
  return (
    <div {...steer.list} role="listbox" aria-label="Commands" className={`overflow-y-auto ${className}`}>
      {steer.options.map((command) => {
        const reason = command.blocked?.(scene);
        const slash = command.slash && `/${command.slash}${command.argument ? ` [${command.argument}]` : ""}`;
        return (
          <div
            key={command.id}
            {...steer.option(command)}
            className="flex min-h-8 cursor-pointer items-baseline gap-4 rounded-md px-2.5 py-1.5 text-sm hover:bg-well aria-selected:bg-accent-soft"
          >
            <span className={`flex-1 ${reason ? "text-muted" : ""}`}>
              {commandTitle(command)}
              {reason && command === steer.active && <span className="block text-xs">{reason}</span>}
            </span>
            <span className="data whitespace-nowrap max-sm:hidden">{command.keys && chordLabel(command.keys)}</span>
            <span className="data whitespace-nowrap text-right sm:w-30">{slash}</span>
          </div>
        );
      })}
    </div>
  );
}
