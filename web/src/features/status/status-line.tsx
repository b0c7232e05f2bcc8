import { useState } from "react";
import { Icon } from "@/components/ui/icon";
import { CommandButton, useCommand } from "@/lab/commands/command-button";
import { fullness } from "@/lab/forecast/measure";
import { useMeasure } from "@/lab/forecast/use-measure";
import { useLevel } from "@/lab/level";
import { useInstructionsFact, useTypingInstructions } from "@/lab/session/instructions-draft";
import { type LabState, notSaved, useLab, useSession } from "@/lab/session/store";
import { compact, duration, figure, plural } from "@/lib/format";
import { useNow } from "@/lib/hooks";
import { budgetText, cacheRate, spending, totalCost, totalTokens } from "@/lib/totals";

const tones = { green: "text-accent", yellow: "text-warn", red: "text-danger" };

const states = {
  connecting: tones.yellow,
  disconnected: tones.red,
  "not saved": tones.red,
  running: tones.yellow,
  saving: tones.yellow,
  saved: tones.green,
};

function stateOf(lab: LabState, typing: boolean): keyof typeof states {
  if (lab.link !== "open") return lab.link === "lost" ? "disconnected" : "connecting";
  if (notSaved(lab)) return "not saved";
  if (lab.active?.running) return "running";
  return lab.saving > 0 || lab.stepping || typing ? "saving" : "saved";
}

function ContextShare() {
  const { total, exact } = useMeasure();
  const window = useLab((lab) => lab.model?.window);
  if (!window) return <span>context {figure(total, exact)} tokens</span>;
  const { percent, level } = fullness(total, window);
  return (
    <span data-level={level} className={tones[level]} title="How much of the model's window the next request fills">
      context {exact ? "" : "~"}
      {percent}%
    </span>
  );
}

function BudgetButton() {
  const { props } = useCommand("budget");
  const text = useSession((s) => budgetText(s.budget, s.totals, s.workspace?.maxUsd));
  const share = useSession((s) => Math.max(0, ...spending(s.budget, s.totals).map(({ used, cap }) => used / cap)));
  const { level } = fullness(share, 1);
  return (
    <button
      type="button"
      data-level={level}
      className={`min-h-6 rounded underline decoration-dotted underline-offset-3 ${level === "green" ? "" : tones[level]}`}
      {...props}
    >
      {text}
    </button>
  );
}

function Ticking({ finishedMs, since }: { finishedMs: number; since: number }) {
  return duration(finishedMs + Math.max(0, useNow(500) - since));
}

export function StatusLine() {
  const typing = useTypingInstructions();
  const clash = useInstructionsFact((draft) => draft.clash);
  const state = useLab((lab) => (clash && lab.link === "open" ? "not saved" : stateOf(lab, typing)));
  const totals = useSession((s) => s.totals);
  const unreported = useLab((lab) => lab.model?.cache?.unreported);
  const level = useLevel();
  const since = useLab(({ active }) => (active?.running ? active.steps.at(-1)?.timestamp : undefined));
  const [all, setAll] = useState(false);
  // A phone gives the line's room to a lesson, unless that is about its figures or something is wrong.
  const quiet = Number.isFinite(useLevel("meter", "budget")) && level !== 4 && states[state] !== tones.red;
  const detail = all ? "contents" : "contents max-sm:hidden";
  return (
    <footer
      className={`data flex shrink-0 flex-wrap items-center gap-x-3 border-t bg-paper px-3 py-0.5 typing:hidden max-sm:pr-8 sm:min-h-8 sm:gap-x-5 sm:px-4 sm:py-0 relative ${quiet ? "max-sm:not-focus-within:sr-only" : ""}`}
    >
      <span className={`flex items-center gap-2 ${states[state]}`}>
        <span className="size-1.5 rounded-full bg-current" />
        <span data-testid="save-state">{state}</span>
      </span>
      {level >= 4 && (
        <>
          <ContextShare />
          <span className={detail}>
            <span title="The share of input tokens that the provider read from its cache">
              cache {unreported && totals.usage.cacheReadTokens === 0 ? "not reported" : cacheRate(totals)}
            </span>
            <span>{plural(totals.modelCalls, "model call")}</span>
            <span>{plural(totals.toolCalls, "tool call")}</span>
            <span title="As reported, over every take and branch">{compact(totalTokens(totals))} tokens</span>
          </span>
          <span title="Over every take and branch. The branch menu gives each branch’s own.">{totalCost(totals)}</span>
          <span title="Time spent inside steps" className={all ? "" : "max-sm:hidden"}>
            {since ? <Ticking finishedMs={totals.durationMs} since={since} /> : duration(totals.durationMs)}
          </span>
          <BudgetButton />
          <button
            type="button"
            aria-label="All totals"
            aria-expanded={all}
            className="absolute right-1.5 bottom-0.5 grid size-6 place-items-center rounded sm:hidden"
            onClick={() => setAll(!all)}
          >
            <Icon name={all ? "down" : "up"} />
          </button>
        </>
      )}
      <span className="ml-auto flex gap-4 font-sans max-lg:hidden">
        <CommandButton id="palette" variant="link" className="text-xs!" />
        <CommandButton id="keys" variant="link" className="text-xs!" />
      </span>
    </footer>
  );
}
