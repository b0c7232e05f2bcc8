import { LinkButton } from "@/components/ui/button";
import { LoadError } from "@/components/ui/notice";
import { useSession } from "@/lab/session/store";
import type { Resource } from "@/lib/hooks";
import { report } from "@/lib/notify";
import type { CellRun, CellSignal, CellSignals } from "@/lib/wire.gen";
import { showRun } from "./actions";
import { cellName, outcomeOf } from "./history";

const names: Record<CellSignal["kind"], string> = {
  "own-code": "Your own code",
  debugged: "Debugged",
  prediction: "Prediction",
  variation: "Variation",
};

export function SignalText({ signal: { kind, strength, text } }: { signal: CellSignal }) {
  return (
    <p className="text-sm">
      <b className="font-semibold">{names[kind]}</b>{" "}
      <span className="whitespace-nowrap rounded-full bg-accent-soft px-2 text-accent text-xs">{strength} signal</span>{" "}
      {text}
    </p>
  );
}

function RunLink({ run }: { run: CellRun }) {
  const where = useSession((s) => (s.cards.has(run.runId) ? cellName(s, run.cellId) : "Another branch"));
  return (
    <LinkButton onClick={() => showRun(run.runId).catch(report)}>
      {where}, run {run.number} {outcomeOf(run)}
    </LinkButton>
  );
}

const untagged = "no concept yet";

/** Concepts that the very same signals show share a heading. */
function byConcept(signals: CellSignal[], concepts: string[]) {
  const groups: { concept: string; shown: CellSignal[] }[] = [];
  for (const concept of [...concepts, untagged]) {
    const shown = signals.filter((s) => (s.concepts.length > 0 ? s.concepts : [untagged]).includes(concept));
    const twin = groups.find((g) => g.shown.length === shown.length && g.shown.every((s, i) => s === shown[i]));
    if (twin) twin.concept += `, ${concept}`;
    else if (shown.length > 0) groups.push({ concept, shown });
  }
  return groups;
}

export function Signals({ resource }: { resource: Resource<CellSignals> }) {
  if (!resource.data) return <LoadError resource={resource} />;
  const { signals, concepts } = resource.data;
  const groups = byConcept(signals, concepts);
  return (
    <div className="flex flex-col gap-2">
      <p className="text-muted text-sm">
        Signals are what your runs in this session show: working code of your own, a failure that you fixed, or an idea
        that you tested. Running the model's code unchanged earns none. {signals.length === 0 && "There are none yet."}
      </p>
      {groups.map(({ concept, shown }) => (
        <section key={concept} aria-label={concept} className="rounded-lg border bg-paper px-3 py-1.5">
          <h4 className="font-semibold first-letter:uppercase">{concept}</h4>
          <ul className="flex flex-col gap-1">
            {shown.map((signal) => (
              <li key={`${signal.kind} ${signal.runs[0]?.runId}`}>
                <SignalText signal={signal} />
                <div className="flex flex-wrap gap-x-4">
                  {signal.runs.map((run) => (
                    <RunLink key={run.runId} run={run} />
                  ))}
                </div>
              </li>
            ))}
          </ul>
        </section>
      ))}
    </div>
  );
}
