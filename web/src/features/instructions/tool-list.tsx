import { useMemo, useState } from "react";
import { LinkButton } from "@/components/ui/button";
import { Icon } from "@/components/ui/icon";
import { CommandButton } from "@/lab/commands/command-button";
import { sizesOf } from "@/lab/forecast/forecast";
import { fullness } from "@/lab/forecast/measure";
import { useMeasure } from "@/lab/forecast/use-measure";
import { useSession } from "@/lab/session/store";
import { clip, estimate, plural } from "@/lib/format";

interface Props {
  onToggle: (name: string) => void;
  onEdit: (name: string) => void;
}

/** The shares of the request in one line, which opens into the tools by size. */
export function ToolList(props: Props) {
  const [open, setOpen] = useState(false);
  const { parts } = useMeasure();
  const on = useSession((s) => s.enabledTools.length);
  // Overhead may be negative, so shares are of the parts themselves.
  const whole = parts.instructions + parts.tools + parts.cards;
  const share = (tokens: number) => `${whole > 0 ? fullness(tokens, whole).percent : 0}%`;
  return (
    <>
      <div className="mt-1 flex flex-wrap items-center justify-between gap-x-3">
        <p className="data" title="Each part's share of the next request">
          {whole > 0 &&
            `instructions ${share(parts.instructions)} · tools ${share(parts.tools)} · cards ${share(parts.cards)}`}
        </p>
        <button
          type="button"
          aria-expanded={open}
          className="data flex min-h-6 items-center gap-1 rounded-full border px-2 text-accent"
          onClick={() => setOpen(!open)}
        >
          {plural(on, "tool")} {estimate(parts.tools)} <Icon name={open ? "up" : "down"} className="size-3" />
        </button>
      </div>
      {open && <BySize share={share} {...props} />}
    </>
  );
}

/** Its parent is drawn again whenever a size changes. */
function BySize({ share, onToggle, onEdit }: Props & { share: (tokens: number) => string }) {
  const [words, setWords] = useState("");
  const all = useSession((s) => s.tools);
  const enabledTools = useSession((s) => s.enabledTools);
  const recorded = useSession((s) => s.kind === "recording");
  const enabled = useMemo(() => new Set(enabledTools), [enabledTools]);
  const size = sizesOf().tool;
  // An agent could not run the lab's own tools.
  const tools = all.filter(({ name, byHand }) => !recorded || byHand || enabled.has(name));
  const largest = Math.max(1, ...tools.map(size));
  const found = tools
    .filter(({ name }) => name.toLowerCase().includes(words.trim().toLowerCase()))
    .sort((a, b) => size(b) - size(a));
  return (
    <div className="mt-1.5 flex flex-col gap-1 border-t pt-2">
      <div className="flex items-center gap-3">
        <input
          type="search"
          aria-label="Find a tool"
          placeholder="Find a tool"
          className="field py-0.5! text-sm"
          value={words}
          onChange={(event) => setWords(event.target.value)}
        />
        <CommandButton id="defineTool" variant="link" className="shrink-0" />
      </div>
      {found.length === 0 && (
        <p role="status" className="text-muted text-sm">
          {tools.length > 0 ? `No tool's name has “${words}”.` : "The agent has offered no tools."}
        </p>
      )}
      <ul aria-label="Tools, largest first" className="-mr-2 max-h-[20dvh] overflow-y-auto pr-2 empty:hidden">
        {found.map((tool) => {
          const on = enabled.has(tool.name);
          return (
            <li key={tool.name} className="data flex min-h-6.5 items-center gap-2">
              <label title={clip(tool.description, 400)} className="flex min-h-6 min-w-0 flex-1 items-center gap-2">
                <input type="checkbox" className="accent-accent" checked={on} onChange={() => onToggle(tool.name)} />
                <span translate="no" className={`truncate ${on ? "text-ink" : ""}`}>
                  {tool.name}
                </span>
              </label>
              <span aria-hidden className="h-1.5 w-1/5 max-sm:hidden">
                <span
                  className={`block h-full min-w-px rounded ${on ? "bg-edge" : "bg-stone"}`}
                  style={{ width: `${(100 * size(tool)) / largest}%` }}
                />
              </span>
              <span className="w-13 whitespace-nowrap text-right">{estimate(size(tool))}</span>{" "}
              <span className="w-9 text-right">{on ? share(size(tool)) : "off"}</span>
              <LinkButton
                aria-label={`Edit ${tool.name}`}
                className={`font-sans ${tool.byHand ? "" : "invisible"}`}
                onClick={() => onEdit(tool.name)}
              >
                Edit
              </LinkButton>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
