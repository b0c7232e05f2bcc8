import * as Tabs from "@radix-ui/react-tabs";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { LinkButton } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { LoadError } from "@/components/ui/notice";
import { Select } from "@/components/ui/select";
import { shown, useSession } from "@/lab/session/store";
import { stopFollowing } from "@/lab/steps/use-follow";
import { useMedia, useResource, useTimeout } from "@/lib/hooks";
import { matches } from "@/lib/keys";
import { report } from "@/lib/notify";
import { mayRunCode } from "@/lib/visitor";
import type { RunDetails } from "@/lib/wire.gen";
import { closeCell, runCell, showRun } from "./actions";
import { Asking, useInView } from "./asking";
import { CodeTab } from "./code-tab";
import { type CellTab, changeDraft, useCellDraft, useFocusRequest } from "./drafts";
import { cellName, outcomeOf, runsOf } from "./history";
import { OpenTaskCell, useLessonCell } from "./lesson-cell";
import { Result } from "./result";
import { fetchSignals, useRun } from "./runs";
import { Signals, SignalText } from "./signals";
import { TraceView } from "./trace-view";
import "./cell.css";

const openingMs = 300;

/** Brings the cell into view, and gives it the focus, when an action has asked for that. */
function useFocusOnRequest(opening: boolean, ready: boolean) {
  const box = useRef<HTMLElement>(null);
  const focusRequest = useFocusRequest();
  const answered = useRef<typeof focusRequest>(undefined);
  const touch = useMedia("(pointer: coarse)");
  useEffect(() => {
    if (!focusRequest || (focusRequest.focus === "trace" && !ready)) return;
    // On a phone the keyboard would cover the code before it has been read.
    const target =
      focusRequest.focus === "trace" ? "[type=range]" : focusRequest.focus && !touch && "[contenteditable=true]";
    // Only once, since the learner may move on while the cell is still opening.
    if (target && answered.current !== focusRequest) {
      box.current?.querySelector<HTMLElement>(target)?.focus({ preventScroll: true });
    }
    answered.current = focusRequest;
    if (opening) return;
    box.current?.scrollIntoView({ block: "start" });
    useFocusRequest.setState(undefined, true);
  }, [focusRequest, opening, ready, touch]);
  return box;
}

export function Cell({ cellId }: { cellId: string }) {
  const draft = useCellDraft(cellId);
  const set = useLessonCell(cellId);
  // A lesson's cell needs no model, and runs in a class that may ask none about code.
  const tutored = useSession((s) => !set || (mayRunCode && s.selectedModel !== ""));
  const cards = useSession((s) => s.cards);
  const name = cellName(shown(), cellId);
  const runs = runsOf(shown(), cellId);
  const runId = draft.runId ?? runs.at(-1)?.runId;
  const details = useRun(runId);
  const run = details.data;
  const signals = useResource(fetchSignals, [], { version: cards.size });
  const earned = signals.data?.signals.filter((signal) => !set && signal.runs.at(-1)?.runId === run?.runId) ?? [];
  const result = useInView(`${run?.runId} ${earned.length}`);

  // Moving the cell down the stream would play its animation again.
  const [opening, setOpening] = useState(true);
  useTimeout(() => setOpening(false), openingMs);
  const box = useFocusOnRequest(opening, run?.runId === runId);

  const onKeyDown = (event: KeyboardEvent) => {
    stopFollowing();
    // React also passes on the keys of a dialog that the cell has opened.
    if (!matches("Mod+Enter", event.nativeEvent) || !event.currentTarget.contains(event.target as Node)) return;
    event.preventDefault();
    if (!event.repeat) runCell(cellId).catch(report);
  };
  const show = (tab: string) => {
    changeDraft(cellId, { tab: tab as CellTab });
    if (tab === "trace") useFocusRequest.setState({}, true);
  };
  const tabs = { code: "Code", trace: "Step through", ...(!set && { signals: "Signals" }) };
  const other = run && run.runId === runId && !runs.some((one) => one.runId === runId) ? run : undefined;
  const stale = run !== undefined && run.code !== draft.code;
  return (
    <section
      ref={box}
      aria-label="Code cell"
      data-opening={opening}
      className="code-cell scroll-my-2 rounded-[10px] border bg-ground-mid"
      onKeyDown={onKeyDown}
      onPointerDown={stopFollowing}
    >
      <Tabs.Root value={draft.tab} onValueChange={show}>
        <header className="flex flex-wrap items-center gap-x-3 border-b px-3">
          <h3 className="font-semibold text-(--card-cell) text-sm">{name}</h3>
          <Tabs.List aria-label="Cell views" className="flex">
            {Object.entries(tabs).map(([tab, label]) => (
              <Tabs.Trigger
                key={tab}
                value={tab}
                className="relative h-9 rounded-lg px-2 text-muted text-sm -outline-offset-4 after:absolute after:inset-x-2 after:-bottom-px after:h-0.5 hover:text-ink aria-selected:text-ink aria-selected:after:bg-accent"
              >
                {label}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          {(runs.length > 1 || other) && (
            <Select
              aria-label="Earlier runs"
              className="min-h-7 min-w-0 rounded-lg border bg-paper px-2 text-sm max-sm:order-last max-sm:my-1.5 max-sm:w-full"
              value={runId}
              options={[...runs, ...(other ? [other] : [])].map((one) => [
                one.runId,
                `Run ${one.number} ${outcomeOf(one)}${cards.has(one.runId) ? "" : ", on another branch"}`,
              ])}
              onChange={(chosen) => showRun(chosen).catch(report)}
            />
          )}
          <LinkButton className="ml-auto" onClick={closeCell}>
            Close
          </LinkButton>
        </header>
        <div className="flex flex-col gap-2 p-2 sm:p-3">
          {/* The editor stays mounted, to keep its undo history. */}
          <Tabs.Content forceMount value="code" tabIndex={-1} className={`${panel} data-[state=inactive]:hidden`}>
            <CodeTab cellId={cellId} draft={draft} errorLine={stale || run?.waiting ? undefined : run?.errorLine} />
            <div ref={result} className="flex scroll-my-14 flex-col gap-1.5 empty:hidden">
              {run && <Result run={run} stale={stale} />}
              {earned.map((signal) => (
                <SignalText key={signal.kind} signal={signal} />
              ))}
            </div>
          </Tabs.Content>
          {/* Left to itself the tab would fill one render later, after the slider was looked for. */}
          {draft.tab === "trace" && (
            <Tabs.Content forceMount value="trace" tabIndex={-1} className={`${panel} -mt-1`}>
              <TraceTab run={run} at={draft.at} onMove={(at) => changeDraft(cellId, { at })} />
            </Tabs.Content>
          )}
          <Tabs.Content value="signals" tabIndex={-1} className={panel}>
            <Signals resource={signals} />
          </Tabs.Content>
          <LoadError resource={details} />
          {set && <OpenTaskCell />}
          {run && tutored && draft.tab !== "signals" && !(run.waiting && draft.tab === "code") && (
            <Asking
              run={run}
              at={draft.tab === "trace" ? Math.min(draft.at, run.traceSteps) || undefined : undefined}
            />
          )}
        </div>
      </Tabs.Root>
    </section>
  );
}

const panel = "flex flex-col gap-2 outline-none";

function TraceTab({ run, ...position }: { run?: RunDetails; at: number; onMove: (at: number) => void }) {
  const [large, setLarge] = useState(false);
  if (!run?.trace || run.traceSteps === 0) {
    const why = run && (run.untraced || "No line of this program ran, so there is nothing to step through.");
    return (
      <p className="py-3 text-muted">{why ?? "Run the code, then step through what it did here, line by line."}</p>
    );
  }
  const help = "Use the arrow keys, or choose a line to go to it. What has just changed is marked.";
  return (
    <>
      <TraceView run={run} trace={run.trace} {...position} />
      <p className="-my-1 flex items-center justify-between gap-3 text-muted text-xs">
        {help}
        <LinkButton onClick={() => setLarge(true)}>Enlarge</LinkButton>
      </p>
      {large && (
        <Dialog title={`Trace of run ${run.number}`} description={help} width="wide" onClose={() => setLarge(false)}>
          <TraceView large run={run} trace={run.trace} {...position} />
        </Dialog>
      )}
    </>
  );
}
