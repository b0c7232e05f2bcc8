import { useState } from "react";
import { LinkButton } from "@/components/ui/button";
import { plural } from "@/lib/format";
import type { OutcomeGroup, Proportion, Sought, Tally } from "@/lib/wire.gen";
import { Reply } from "./reply";
import { percent } from "./words";

/** One dot a run, filled for those that count. The number always stands beside it. */
export function Dots({ hits, runs }: Pick<Proportion, "hits" | "runs">) {
  return (
    <span className="inline-flex shrink-0 items-center gap-2 font-data text-xs">
      <span aria-hidden className="flex max-w-25 flex-wrap gap-0.5">
        {Array.from({ length: runs }, (_, run) => run).map((run) => (
          <span
            key={run}
            className={`size-2 rounded-full border ${run < hits ? "border-accent bg-accent" : "border-edge"}`}
          />
        ))}
      </span>
      <span className="min-w-[8ch] whitespace-nowrap">
        {hits} of {runs}
      </span>
    </span>
  );
}

/** How often the check passed, and the range in which the true rate probably lies. */
export function Rate({ share, sought }: { share: Proportion; sought?: Sought }) {
  const { hits, runs, low, high } = share;
  return (
    <div className="flex flex-col gap-1 text-sm">
      <p>
        <b className="font-semibold">
          {hits} of {plural(runs, "run")}
        </b>{" "}
        {sought?.did}.
      </p>
      <div aria-hidden className="relative h-3 rounded-full bg-stone">
        <span
          className="absolute inset-y-0 rounded-full bg-accent/45"
          style={{ left: `${low * 100}%`, right: `${(1 - high) * 100}%` }}
        />
        <span
          className="absolute size-3 rounded-full bg-accent"
          style={{ left: `calc((100% - 0.75rem) * ${hits / runs})` }}
        />
      </div>
      <p className="text-muted text-xs">
        Over very many runs: probably {percent(low)} to {percent(high)} (95% interval)
      </p>
    </div>
  );
}

const firstGroups = 4;

export function Outcomes({ tally }: { tally: Tally }) {
  const [all, setAll] = useState(false);
  const hidden = all ? 0 : Math.max(0, tally.groups.length - firstGroups);
  return (
    <>
      <ul aria-label="Outcomes" className="flex flex-col gap-1.5">
        {[...tally.groups.slice(0, tally.groups.length - hidden).entries()].map(([place, group]) => (
          <Group key={place} group={group} other={tally.groups[place === 0 ? 1 : 0]} of={tally.runs} />
        ))}
      </ul>
      {hidden > 0 && (
        <LinkButton className="self-start" onClick={() => setAll(true)}>
          Show {hidden} more
        </LinkButton>
      )}
      {tally.words.length > 0 && tally.groups.length > 2 && (
        <p className="text-muted text-sm">
          Words that came and went:{" "}
          {tally.words.map(({ word, runs }) => `${word} (${runs} of ${tally.runs})`).join(", ")}
        </p>
      )}
    </>
  );
}

function Group({ group, other, of }: { group: OutcomeGroup; other?: OutcomeGroup; of: number }) {
  const [first, ...others] = group.replies;
  return (
    <li className="well">
      <Dots hits={group.runs} runs={of} />
      {first && <Reply reply={first} other={other?.replies[0]} />}
      {others.length > 0 && (
        <details>
          <summary className="cursor-pointer py-0.5 text-accent text-sm">
            {plural(others.length, "form")} with other capitals, spacing or full stops
          </summary>
          {[...others.entries()].map(([place, reply]) => (
            <div key={place} className="border-t py-1">
              <Reply reply={reply} />
            </div>
          ))}
        </details>
      )}
    </li>
  );
}
