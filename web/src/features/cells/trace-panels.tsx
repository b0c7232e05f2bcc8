import { type ReactNode, useLayoutEffect, useRef } from "react";
import { count } from "@/lib/format";
import type { InputRead } from "@/lib/wire.gen";
import { excerpt, type Moment } from "./moment";
import { piecesOf } from "./printed";
import { Transcript } from "./transcript";

interface PanelProps {
  title: string;
  note?: string;
  /** What to say when there is nothing in it. */
  empty: string | false;
  className?: string;
  children: ReactNode;
}

/** Its height comes from outside and never from its content, so nothing moves while the trace is scrubbed. */
function Panel({ title, note, empty, className = "", children }: PanelProps) {
  const list = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const box = list.current;
    const fresh = box?.querySelector<HTMLElement>("[data-fresh=true]");
    if (!box || !fresh) return;
    const least = fresh.offsetTop + Math.min(fresh.offsetHeight, box.clientHeight) - box.clientHeight + 4;
    box.scrollTop = Math.min(Math.max(box.scrollTop, least), fresh.offsetTop);
  });
  return (
    <div className={`flex min-w-0 flex-col rounded-lg border bg-paper ${className}`}>
      <p className="flex flex-wrap justify-between gap-x-2 px-2 pt-1 text-xs">
        <span className="font-semibold">{title}</span> {note && <span className="text-muted">{note}</span>}
      </p>
      <section
        ref={list}
        tabIndex={0}
        aria-label={title}
        className="relative min-h-0 flex-1 overflow-y-auto rounded-b-lg px-1 pb-1 font-data text-xs -outline-offset-2"
      >
        {empty ? <p className="px-1 font-sans text-muted">{empty}</p> : children}
      </section>
    </div>
  );
}

// What has just changed has a bar as well as a colour.
const freshLook = "border-l-2 border-l-[transparent] data-[fresh=true]:border-l-warn data-[fresh=true]:bg-warn-soft";
const New = () => <span className="sr-only"> (new)</span>;
const More = ({ n }: { n?: number }) => (n ? <li className="px-1.5 text-muted">and {count(n)} more</li> : null);

export function Variables({ moment, className }: { moment: Moment; className: string }) {
  return (
    <Panel title="Variables" empty={moment.scopes.length === 0 && "None in sight."} className={className}>
      {[...moment.scopes.entries()].map(([place, { title, variables }]) => (
        <div key={place} className="mb-1">
          <p className="px-1 font-sans text-muted">{title}</p>
          <ul>
            {[...variables.entries()].map(([row, { name, value, unset, changed, was, sameAs }]) => (
              <li
                key={row}
                data-fresh={changed}
                title={excerpt(value) === value ? undefined : value}
                className={`px-1.5 py-px ${freshLook}`}
              >
                <span translate="no">{unset ? `${name} ` : `${name} = ${excerpt(value, was)}`}</span>
                {unset && <span className="font-sans text-muted italic">not set yet</span>}
                {was !== undefined ? (
                  <span className="text-muted">
                    {" "}
                    was <span translate="no">{excerpt(was, value)}</span>
                  </span>
                ) : (
                  changed && <New />
                )}
                {sameAs.length > 0 && (
                  <span className="block font-sans text-muted">
                    the same object as <span translate="no">{sameAs.join(", ")}</span>
                  </span>
                )}
              </li>
            ))}
          </ul>
        </div>
      ))}
    </Panel>
  );
}

const entry = `mt-0.5 rounded bg-well px-1.5 py-px ${freshLook}`;

export function Stack({ moment: { stack, step } }: { moment: Moment }) {
  return (
    <Panel title="Call stack" note="newest first" empty={stack.length === 0 && "Empty."}>
      <ol>
        {[...stack.entries()].map(([place, { name, line, variables, fresh }]) => {
          const waiting = place > 0 && name !== "(program)" ? variables.filter((v) => !v.unset) : [];
          return (
            <li key={place} data-fresh={fresh} className={entry}>
              <span translate="no">{name}</span> <span className="whitespace-nowrap text-muted">line {line}</span>
              {fresh && <New />}
              <span translate="no" className="block truncate text-muted">
                {waiting.map((v) => `${v.name} = ${v.value}`).join(", ")}
              </span>
            </li>
          );
        })}
        <More n={step.moreFrames} />
      </ol>
    </Panel>
  );
}

export function Queue({ moment, of }: { moment: Moment; of: "microtasks" | "timers" }) {
  const timers = of === "timers";
  const { clockMs = 0, moreTimers, moreMicrotasks } = moment.step;
  return (
    <Panel
      title={timers ? "Timers" : "Microtasks"}
      note={timers ? `clock ${count(clockMs)} ms` : "go first"}
      empty={moment[of].length === 0 && "None waiting."}
    >
      <ol>
        {moment[of].map(({ id, label, line, dueMs = 0, fresh }) => (
          <li key={id} data-fresh={fresh} className={entry}>
            <span translate="no">{label}</span>{" "}
            <span className="text-muted">
              {[
                line && !label.endsWith(`line ${line}`) && `line\u00a0${line}`,
                timers && `at\u00a0${count(dueMs)}\u00a0ms`,
              ]
                .filter(Boolean)
                .join(", ")}
            </span>
            {fresh && <New />}
          </li>
        ))}
        <More n={timers ? moreTimers : moreMicrotasks} />
      </ol>
    </Panel>
  );
}

export function OutputSoFar({ moment: { output }, reads, at }: { moment: Moment; reads: InputRead[]; at: number }) {
  const [all, split] = [output.before + output.fresh, output.before.length];
  const before = piecesOf(
    all,
    reads.filter(({ step }) => step && step < at),
    0,
    split,
  );
  const added = piecesOf(
    all,
    reads.filter(({ step }) => step === at),
    split,
  );
  const fresh = added.length > 0;
  return (
    <Panel title="Output so far" empty={before.length === 0 && !fresh && "Nothing yet."}>
      <div className="whitespace-pre-wrap px-2">
        <Transcript pieces={before} />
      </div>
      <div data-fresh className={fresh ? `whitespace-pre-wrap px-1.5 ${freshLook}` : ""}>
        <Transcript pieces={added} />
      </div>
    </Panel>
  );
}
