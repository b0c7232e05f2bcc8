import { memo, useDeferredValue, useMemo, useState } from "react";
import { LinkButton } from "@/components/ui/button";
import { useCommand } from "@/lab/commands/command-button";
import { countExactly } from "@/lab/forecast/follow-forecast";
import { lastForecast } from "@/lab/forecast/forecast";
import { coarsen, fullness, type Measure, type Share } from "@/lab/forecast/measure";
import { useIsCurrent } from "@/lab/forecast/use-current";
import { useMeasure } from "@/lab/forecast/use-measure";
import { useLab } from "@/lab/session/store";
import { useView } from "@/lab/view";
import { colourOf } from "@/lib/card-text";
import { count, estimate, figure } from "@/lib/format";
import { useTask } from "@/lib/hooks";
import { report } from "@/lib/notify";
import { cacheSummary } from "./cache-text";

const mostShares = 120;
const guessed = "Estimated from the text alone";
const corrected = "Estimated from this model's earlier counts";

/**
 * A few cards in a window of a million tokens would be too thin to see. So the upper bar is the request, split by
 * card, and the line below it is the whole window.
 */
export function Meter() {
  const { total, parts, shares, exact } = useMeasure();
  // The bar follows the figures, since it is the one part whose drawing goes through every card.
  const drawn = useDeferredValue(shares);
  const window = useLab((lab) => lab.model?.window);
  const forecast = useLab(lastForecast);
  const stale = useIsCurrent() ? "" : "invisible";
  const [explaining, setExplaining] = useState(false);
  const room = (window ?? 0) - total;
  const fill = window ? fullness(total, window) : undefined;
  return (
    <section aria-label="Token meter" className="panel px-3 pt-2 pb-2.5 sm:pt-2.5 sm:pb-3">
      <div className="flex flex-wrap items-baseline gap-x-2">
        <p translate="yes" className="font-data" title="A token is a piece of a word. ~ marks an estimate.">
          <span data-testid="meter-total">{figure(total, exact)}</span> tokens
        </p>
        <p className="flex-1 whitespace-nowrap text-muted">
          {window ? `in a window of ${count(window)}` : "window unknown"}
        </p>
        {forecast && (
          <button
            type="button"
            aria-expanded={explaining}
            title="A provider keeps the start of a request for a while (prompt cache), and reads it again faster and for less."
            className={`data -my-0.5 min-h-6 rounded text-left underline decoration-dotted underline-offset-3 max-sm:w-full ${stale}`}
            onClick={() => setExplaining(!explaining)}
          >
            next step: {cacheSummary(forecast)}
          </button>
        )}
      </div>
      {forecast && explaining && (
        <p className={`text-muted text-sm ${stale}`}>
          {forecast.cache.message.replace("cut here", "cut at the red line")}
        </p>
      )}
      <Bar list={drawn} />
      {fill && (
        <div aria-hidden title="The model's whole window" className="mt-1.5 h-1 overflow-hidden rounded bg-stone/60">
          <div
            className={`h-full min-w-1 rounded ${{ green: "bg-accent", yellow: "bg-warn", red: "bg-danger" }[fill.level]}`}
            style={{ width: `${Math.min(100, fill.percent)}%` }}
          />
        </div>
      )}
      <Sum {...parts} />
      <div className="-mb-2 flex min-h-6 items-center gap-x-3 text-muted text-xs">
        <p>{exact ? "Counted exactly" : forecast && forecast.basis !== "guess" ? corrected : guessed}</p>
        {!exact && <CountButton />}
        {Boolean(window) && (
          <p className={`data ml-auto max-sm:hidden ${room < 0 ? "text-danger" : ""}`}>
            {figure(Math.abs(room), exact)} {room < 0 ? "too many" : "free"}
          </p>
        )}
      </div>
    </section>
  );
}

function Sum({ instructions, tools, cards, overhead }: Measure["parts"]) {
  return (
    <p data-testid="meter-sum" className="mt-1 text-muted text-xs tabular-nums">
      instructions {count(instructions)} + tools {count(tools)} + cards {count(cards)}{" "}
      <span
        className="whitespace-nowrap"
        title="What the provider adds around the parts, and what its counts show their estimates to miss"
      >
        {overhead < 0 ? "−" : "+"} overhead {count(Math.abs(overhead))}
      </span>
    </p>
  );
}

const Bar = memo(function Bar({ list }: { list: Measure["shares"] }) {
  const selection = useView((view) => view.selection);
  const all = useMemo(() => list(), [list]);
  const shares = useMemo(() => coarsen(all, mostShares), [all]);
  const marked = shares.some((share) => selection.includes(share.id));
  return (
    <div
      aria-hidden
      className={`mt-1.5 flex h-3.5 overflow-hidden rounded bg-ground-mid ${all.length < 60 ? "gap-0.5" : ""}`}
    >
      {shares.map((share) => (
        <Slice key={share.id} {...share} faded={marked && !selection.includes(share.id)} />
      ))}
    </div>
  );
});

const Slice = memo(function Slice({ type, label, tokens, faded }: Share & { faded: boolean }) {
  return (
    <div
      title={`${label}: ${estimate(tokens)} tokens`}
      className={`min-w-px transition-opacity ${faded ? "opacity-55" : ""}`}
      style={{ flexGrow: tokens, backgroundColor: colourOf(type) }}
    />
  );
});

function CountButton() {
  const offered = useLab((lab) => lab.model?.counting === "remote");
  const { label, props } = useCommand("count");
  const task = useTask();
  const onClick = props["aria-disabled"] ? props.onClick : () => task.run(() => countExactly().catch(report));
  return (
    offered && (
      <LinkButton className="min-h-6! text-xs!" {...props} onClick={onClick}>
        {task.working ? "Counting…" : label}
      </LinkButton>
    )
  );
}
