import { Link } from "@tanstack/react-router";
import { count } from "@/lib/format";
import type { ClassGlance, ResearchSummary } from "@/lib/wire.gen";
import { questionOf, type StepName, stepNumber, steps, workCode } from "../words";
import type { ReviewSearch } from "./search";
import { isQuiet, needOf, quietFor, quietMinutes, standing } from "./standing";

const mostChips = 8;

interface GlanceProps {
  glance: ClassGlance;
  /** The most recent records, which stand in the columns by their codes. */
  rows: ResearchSummary[];
  now: number;
  chosen?: string;
  onChoose: (state?: StepName) => void;
}

function Chip({ row, now }: { row: ResearchSummary; now: number }) {
  const quiet = isQuiet(row, now);
  return (
    <li className="min-w-0">
      <Link
        to="/research/review"
        search={(search: ReviewSearch) => ({ ...search, record: row.session_id })}
        title={`${questionOf(row.question)}\n${standing(row)}`}
        className={`flex min-h-6 items-center gap-1.5 whitespace-nowrap rounded-md px-1.5 font-data text-xs hover:underline ${
          quiet
            ? "bg-warn-soft text-warn"
            : row.state === "review" && row.returned !== "sent_back"
              ? "bg-accent-soft text-accent"
              : "bg-well"
        }`}
      >
        {workCode(row.session_id)}
        {quiet && (
          <span className="font-medium font-sans">
            <span className="sr-only">quiet for </span>
            {quietFor(row, now)}
          </span>
        )}
      </Link>
    </li>
  );
}

/** Where everyone is, with those who have stopped first. */
export function Glance({ glance, rows, now, chosen, onChoose }: GlanceProps) {
  const most = Math.max(1, ...glance.states.map((state) => state.count));
  const quiet = rows.filter((row) => isQuiet(row, now)).length;
  const { total, waiting, sent_back } = glance;
  return (
    <section aria-labelledby="glance" className="flex flex-col gap-2">
      <div className="flex flex-wrap items-baseline justify-between gap-x-4">
        <h2 id="glance" className="font-semibold text-[1rem]">
          At a glance
        </h2>
        <p className="text-muted">
          {count(total - waiting - sent_back)} in progress · {count(waiting)} waiting for review ·{" "}
          {sent_back > 0 && `${count(sent_back)} sent back · `}
          <span className={quiet > 0 ? "font-medium text-warn" : ""}>
            {count(quiet)} quiet for {quietMinutes} minutes or more
            {rows.length < glance.total && `, of the latest ${count(rows.length)}`}
          </span>
        </p>
      </div>
      <ol className="panel grid max-lg:divide-y lg:grid-cols-7 lg:divide-x">
        {glance.states.map(({ state, count: here, stuck, needs }) => {
          const chips = rows
            .filter((row) => row.state === state)
            .sort((a, b) => Number(isQuiet(b, now)) - Number(isQuiet(a, now)))
            .slice(0, mostChips);
          return (
            <li key={state} aria-label={steps[state].short} className="flex min-w-0 flex-col gap-1.5 p-1.5 lg:pb-3">
              <button
                type="button"
                aria-pressed={chosen === state}
                className="grid items-center gap-x-3 gap-y-1 rounded-lg p-1.5 text-left hover:bg-well aria-pressed:bg-accent-soft max-lg:grid-cols-[7rem_2rem_1fr]"
                onClick={() => onChoose(chosen === state ? undefined : state)}
              >
                <span className="font-medium text-sm">
                  <span className="data">{stepNumber(state)}</span> {steps[state].short}
                </span>{" "}
                <span className={`font-data lg:text-[1.5rem] lg:leading-8 ${here === 0 ? "text-muted" : ""}`}>
                  {count(here)}
                </span>
                <span aria-hidden className="h-1.5 rounded-full bg-ground-mid">
                  <span className="block h-full rounded-full bg-accent" style={{ width: `${(100 * here) / most}%` }} />
                </span>
              </button>
              {here > 0 && (
                <div className="flex flex-col gap-1.5 px-1.5 max-lg:pb-1.5">
                  <ul className="flex flex-wrap gap-1">
                    {chips.map((row) => (
                      <Chip key={row.session_id} row={row} now={now} />
                    ))}
                    {here > chips.length && <li className="data self-center">+{count(here - chips.length)}</li>}
                  </ul>
                  {stuck > 0 && (
                    <ul className="text-muted text-xs">
                      {needs.map((need) => (
                        <li key={need.code}>
                          {count(need.count)} {need.count === 1 ? "needs" : "need"} {needOf(need.code)}
                        </li>
                      ))}
                    </ul>
                  )}
                </div>
              )}
            </li>
          );
        })}
      </ol>
    </section>
  );
}
