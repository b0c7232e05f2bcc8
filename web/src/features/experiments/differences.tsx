import { Marked } from "@/components/marked";
import { LongText } from "@/components/ui/long-text";
import type { Difference } from "@/lib/wire.gen";
import { cardName, changeText } from "./words";

function Change({ change }: { change: Difference }) {
  const { kind, card, before, after } = change;
  const name = card ? cardName(card) : "";
  if (kind === "removed" || kind === "added") {
    return (
      <div className={`rounded-lg px-3 py-1.5 ${kind === "removed" ? "bg-danger-soft" : "bg-accent-soft"}`}>
        <p className="font-semibold text-xs">
          Only {kind === "removed" ? "A" : "B"} saw {name}
        </p>
        <LongText text={before || after} limit={240} />
      </div>
    );
  }
  if (kind === "model" || kind === "tuning") return <p className="well">{changeText(change)}</p>;
  const heading = {
    edited: `Two versions of ${name}`,
    reordered: "The order of these cards",
    instructions: "The instructions",
    tools: "Tools that only one side had",
  }[kind];
  return (
    <div className="well grid gap-x-4 sm:grid-cols-2">
      <p className="font-semibold text-xs sm:col-span-2">{heading}</p>
      {["A", "B"].map((label, side) => (
        <div key={label} className="min-w-0">
          <span className="data">
            {label}
            {!(side === 0 ? before : after) && ": none"}
          </span>
          <Marked texts={[before, after]} side={side} />
        </div>
      ))}
    </div>
  );
}

export function Differences({ changes }: { changes: Difference[] }) {
  return (
    <section aria-label="What went in" className="flex flex-col gap-1.5 text-sm">
      <h3 className="font-semibold text-base">What went in differently</h3>
      {changes.length === 0 && (
        <p>Nothing. Both sides saw exactly the same, so any difference in their answers is luck.</p>
      )}
      {[...changes.entries()].map(([place, change]) => (
        <Change key={place} change={change} />
      ))}
      {changes.length > 1 && (
        <p className="text-muted">{changes.length} things differ. For a fair test, change only one thing at a time.</p>
      )}
    </section>
  );
}
