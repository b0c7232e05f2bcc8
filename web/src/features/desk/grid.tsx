import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Icon } from "@/components/ui/icon";
import { count, plural } from "@/lib/format";
import { useMedia } from "@/lib/hooks";
import type { Grid, GridCell, GridRow, GridTask } from "@/lib/wire.gen";

const pageSize = 120;
/** Up to these, one column shows every learner, or two leave room for every task. */
const [fewLearners, fewTasks] = [15, 4];

const stateWords: Record<GridRow["state"], string> = {
  stuck: "Stuck",
  working: "Working",
  done: "Done",
  free_talk: "Free talk",
  other_lesson: "Other lesson",
  research: "Research",
  not_started: "Not started",
  away: "Away",
};

export const needsHelp = (row: GridRow) => Boolean(row.flagged || row.capped || row.hand_at || row.state === "stuck");

const minutes = (seconds: number) => (seconds < 60 ? "<1" : String(Math.floor(seconds / 60)));

const cellLooks = {
  done: "border-accent bg-accent text-on-accent",
  working: "border-2 border-accent bg-paper text-accent",
  stuck: "border-2 border-danger bg-danger-soft text-danger",
  left: "border-edge border-dashed bg-paper text-muted",
  ahead: "bg-well",
};
type Look = keyof typeof cellLooks;

const cellWords: Record<Look, string> = {
  done: "done",
  working: "working",
  stuck: "stuck",
  left: "begun",
  ahead: "not begun",
};

function lookOf(row: GridRow, place: number): Look {
  if (place < row.tasks_done) return "done";
  if (place > row.tasks_done || !(row.private || row.tasks[place])) return "ahead";
  return row.state === "working" || row.state === "stuck" ? row.state : "left";
}

function Mark({ look, tries }: { look: Look; tries?: number }) {
  return (
    <span
      aria-hidden
      className={`flex h-6 w-9 shrink-0 items-center justify-center gap-px rounded-md border font-semibold text-xs ${cellLooks[look]}`}
    >
      {look === "done" && <Icon name="check" className="size-3" />}
      {look === "stuck" && "!"} {tries || ""}
    </span>
  );
}

function Cell({ place, look, cell }: { place: number; look: Look; cell?: GridCell }) {
  const facts =
    cell &&
    `, ${cell.tries} ${cell.tries === 1 ? "try" : "tries"}, ${plural(cell.hints, "hint")}, ${minutes(cell.seconds)} min`;
  const words = `Task ${place + 1}: ${cellWords[look]}${facts ?? ""}.`;
  return (
    <span title={words}>
      <Mark look={look} tries={cell?.tries} />
      <span className="sr-only">{words} </span>
    </span>
  );
}

const chip = "inline-flex min-h-6 shrink-0 items-center rounded-full px-2 font-semibold text-xs";

/** A flag gets words that give nothing away, since a teacher's screen is often seen. */
function Now({ row, classId }: { row: GridRow; classId: string }) {
  if (row.flagged) {
    return (
      <Link to="/classes" search={{ class: classId }} className={`${chip} bg-danger text-paper underline`}>
        Check in
      </Link>
    );
  }
  if (row.state === "stuck" && !row.capped) return <span className={`${chip} bg-danger-soft text-danger`}>Stuck</span>;
  if (row.capped) return <span className={`${chip} bg-warn-soft text-warn`}>At a cap</span>;
  return (
    <span className={`whitespace-nowrap text-xs ${row.state === "done" ? "font-semibold text-accent" : "text-muted"}`}>
      {stateWords[row.state]}
    </span>
  );
}

const columns = {
  row: "relative flex min-w-0 flex-wrap items-center gap-x-2 px-2.5",
  who: "flex min-w-32 flex-1 basis-32 items-center gap-1",
  now: "flex w-[6.25rem] shrink-0 items-center gap-1",
  tasks: "flex flex-wrap gap-0.5",
  figure: "shrink-0 text-right sm:w-7",
};

interface GridProps {
  grid: Grid;
  classId: string;
  /** The labels of those chosen for the board. */
  picked: string[];
  onPick: (label: string) => void;
  onLowerHand: (label: string) => void;
}

function Row({ row, grid, classId, picked, onPick, onLowerHand }: GridProps & { row: GridRow }) {
  const { label, seat, session_id: sessionId, record_id: record, tasks } = row;
  const hints = tasks.reduce((sum, cell) => sum + cell.hints, 0);
  const seconds = tasks.reduce((sum, cell) => sum + cell.seconds, 0);
  const name = `whitespace-nowrap rounded leading-6 ${row.state === "away" ? "text-muted" : "font-medium"}`;
  const link = `${name} underline decoration-stone underline-offset-4 hover:decoration-accent`;
  return (
    <li
      className={`${columns.row} min-h-[1.875rem] border-t py-0.5 ${needsHelp(row) ? "shadow-[inset_3px_0_var(--danger)]" : ""}`}
    >
      <input
        type="checkbox"
        aria-label={`Choose ${label} for the board`}
        className={`size-4 shrink-0 accent-accent ${sessionId ? "" : "invisible"}`}
        checked={picked.includes(label)}
        onChange={() => onPick(label)}
      />
      <span className={columns.who}>
        {record ? (
          <Link to="/research/review" search={{ class: classId, record }} className={link}>
            {label}
          </Link>
        ) : sessionId ? (
          <Link to="/session/$sessionId" params={{ sessionId }} className={link}>
            {label}
          </Link>
        ) : (
          <span className={name}>{label}</span>
        )}{" "}
        {seat && (
          <bdi title={seat} className="data truncate">
            {seat}
          </bdi>
        )}
      </span>
      <span className={columns.now}>
        <Now row={row} classId={classId} />
        {row.hand_at && (
          <button
            type="button"
            aria-label={`Lower the raised hand of ${label}`}
            title="Hand raised. Press to lower it."
            className="flex size-6 shrink-0 items-center justify-center rounded-full bg-warn text-paper"
            onClick={() => onLowerHand(label)}
          >
            <Icon name="hand" />
          </button>
        )}
      </span>
      <span className={columns.tasks}>
        {[...grid.tasks.keys()].map((place) => (
          <Cell key={place} place={place} look={lookOf(row, place)} cell={tasks[place]} />
        ))}
      </span>
      {row.private && (
        <span
          className="w-16 text-right text-muted text-xs"
          title="They began this before teachers could read it, or in another class. Ask them to press Start again."
        >
          Private
        </span>
      )}
      {grid.lesson && !row.private && (
        <>
          <span aria-hidden className={`${columns.figure} data`}>
            {hints || ""}
            {hints > 0 && <span className="sm:hidden"> {hints === 1 ? "hint" : "hints"}</span>}
          </span>
          <span aria-hidden className={`${columns.figure} data`}>
            {tasks.length > 0 && minutes(seconds)}
            {tasks.length > 0 && <span className="sm:hidden"> min</span>}
          </span>
        </>
      )}
    </li>
  );
}

function Heads({ tasks }: { tasks: GridTask[] }) {
  return (
    <div aria-hidden className={`${columns.row} py-1 text-muted text-xs max-sm:hidden`}>
      <span className={`${columns.who} ml-6`}>Learner</span>
      <span className={columns.now}>Now</span>
      <span className={columns.tasks}>
        {[...tasks.entries()].map(([place, task]) => (
          <span key={place} title={task.text} className="w-9 whitespace-nowrap text-center">
            {place === 0 && "Task "}
            {place + 1}
          </span>
        ))}
      </span>
      {tasks.length > 0 && <span className={`${columns.figure} whitespace-nowrap`}>Hints</span>}
      {tasks.length > 0 && <span className={columns.figure}>Min</span>}
    </div>
  );
}

const legend: [Look, number, string][] = [
  ["done", 1, "done"],
  ["working", 2, "working"],
  ["stuck", 3, "stuck"],
  ["left", 1, "left off"],
];

/** One list, however many columns it fills, so that a row keeps the focus when it moves. */
export function LearnerGrid(props: GridProps) {
  const { learners, tasks } = props.grid;
  const [limit, setLimit] = useState(pageSize);
  const rows = learners.slice(0, limit);
  const two = useMedia("(min-width: 80rem)") && rows.length > fewLearners && tasks.length <= fewTasks;
  return (
    <section aria-label="Learners by task" className="flex min-w-0 flex-col gap-2">
      <div className="panel overflow-hidden">
        <div className={two ? "grid grid-cols-2 gap-x-4" : ""}>
          <Heads tasks={tasks} />
          {two && <Heads tasks={tasks} />}
        </div>
        <ul
          className={two ? "grid grid-flow-col grid-cols-2 gap-x-4" : ""}
          style={two ? { gridTemplateRows: `repeat(${Math.ceil(rows.length / 2)}, auto)` } : {}}
        >
          {rows.map((row) => (
            <Row key={row.label} row={row} {...props} />
          ))}
        </ul>
      </div>
      {learners.length > limit && (
        <Button className="self-center" onClick={() => setLimit(limit + pageSize)}>
          Show more ({count(learners.length - limit)})
        </Button>
      )}
      {tasks.length > 0 && (
        <p aria-hidden className="flex flex-wrap items-center gap-x-4 gap-y-1 text-muted text-xs">
          {legend.map(([look, tries, words]) => (
            <span key={look} className="flex items-center gap-1.5">
              <Mark look={look} tries={tries} /> {words}
            </span>
          ))}
          The number counts tries. Press a label to watch that learner.
        </p>
      )}
    </section>
  );
}
