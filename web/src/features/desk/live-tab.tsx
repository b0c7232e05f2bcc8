import { useNavigate, useSearch } from "@tanstack/react-router";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { FormDialog, useDialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { TextField } from "@/components/ui/field";
import { EmptyState, LoadError } from "@/components/ui/notice";
import { Select } from "@/components/ui/select";
import { count } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import { notify, report } from "@/lib/notify";
import type { ClassLink, Grid, Lesson } from "@/lib/wire.gen";
import { desks, liveMs } from "./api";
import { BoardButton } from "./board";
import { LearnerGrid, needsHelp } from "./grid";
import { Guesses } from "./guesses";
import { Stuck } from "./stuck";

interface TabProps {
  link: ClassLink;
  onChanged: () => void;
}

function PauseDialog({ link, onChanged }: TabProps) {
  const [message, setMessage] = useState(link.pause_message ?? "");
  return (
    <FormDialog
      title="Pause the class"
      description="Nobody can call the model or run code until you go on. What they have typed is kept."
      action="Pause"
      onSubmit={() => desks.pause(link.id, message).then(onChanged)}
    >
      <TextField
        data-autofocus
        label="Message on their screens"
        placeholder="Eyes to the front, please."
        maxLength={300}
        value={message}
        onChange={setMessage}
      />
    </FormDialog>
  );
}

function LessonChooser({ link, lesson, onChanged }: TabProps & { lesson: Lesson }) {
  const navigate = useNavigate();
  const lessons = useResource(desks.lessons).data?.lessons ?? [lesson];
  const chosen = useSearch({ from: "/classes" }).lesson ?? lesson.id;
  const title = lessons.find(({ id }) => id === chosen)?.title;
  const [dialog, openDialog] = useDialog();
  const choose = (id: string) =>
    navigate({ to: "/classes", search: { class: link.id, view: "live", lesson: id }, replace: true });
  const send = async () => {
    await desks.send(link.id, chosen);
    onChanged();
    notify(`Everyone is being sent to “${title}”.`);
  };
  const ask = () =>
    openDialog(
      <FormDialog
        title={`Send everyone to “${title}”?`}
        description="Each learner’s page opens it where they left off, and so does that of anyone who comes in within the hour. Their other work is kept, and anyone who would lose some typing gets a link instead."
        action="Send everyone"
        onSubmit={send}
      />,
    );
  return (
    <>
      <Select
        aria-label="Lesson"
        className="field w-56! py-1!"
        value={chosen}
        options={lessons.map(({ id, title }) => [id, title] as const)}
        onChange={choose}
      />
      <Button onClick={ask}>Send everyone here</Button>
      {dialog}
    </>
  );
}

function Tally({ grid: { learners, lesson, tasks } }: { grid: Grid }) {
  const done = tasks.at(-1)?.done ?? 0;
  const help = learners.filter(needsHelp).length;
  const away = learners.filter((row) => row.state === "away").length;
  return (
    <p>
      <b role="status" className={`font-semibold ${help > 0 ? "text-danger" : ""}`}>
        {help === 0 ? "Nobody needs" : `${count(help)} need${help === 1 ? "s" : ""}`} help
      </b>
      <span className="text-muted">
        {lesson && ` · ${count(done)} of ${count(learners.length)} done`}
        {away > 0 && ` · ${count(away)} away`}
      </span>
    </p>
  );
}

function Tasks({ grid }: { grid: Grid }) {
  return (
    <Disclosure title="The tasks">
      <ol className="flex list-decimal flex-col gap-1 pl-5 text-sm">
        {[...grid.tasks.entries()].map(([place, { text, done }]) => (
          <li key={place}>
            {text} <span className="data whitespace-nowrap">{count(done)} done</span>
          </li>
        ))}
      </ol>
    </Disclosure>
  );
}

/** All that a teacher needs while the class works, on one laptop screen. */
export function LiveTab({ link, onChanged }: TabProps) {
  const { lesson } = useSearch({ from: "/classes" });
  const resource = useResource(desks.grid, [link.id, lesson], { everyMs: liveMs });
  const grid = resource.data;
  const [picked, setPicked] = useState<string[]>([]);
  const [dialog, openDialog] = useDialog();
  const pick = (label: string) =>
    setPicked(picked.includes(label) ? picked.filter((other) => other !== label) : [...picked, label].slice(-2));
  const picks = picked.flatMap((label) => {
    const sessionId = grid?.learners.find((row) => row.label === label)?.session_id;
    return sessionId ? { label, sessionId } : [];
  });
  const togglePause = () =>
    link.paused
      ? desks.goOn(link.id).then(onChanged, report)
      : openDialog(<PauseDialog link={link} onChanged={onChanged} />);
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        {grid?.lesson && <LessonChooser link={link} lesson={grid.lesson} onChanged={onChanged} />}
        <div className="mr-auto px-1">{grid && grid.learners.length > 0 && <Tally grid={grid} />}</div>
        <p role="status" className="max-w-80 truncate rounded-lg bg-warn-soft px-3 py-1 empty:hidden">
          {link.paused && `Paused${link.pause_message ? `: ${link.pause_message}` : "."}`}
        </p>
        <BoardButton picks={picks} />
        <Button variant="primary" onClick={togglePause}>
          {link.paused ? "Go on" : "Pause the class"}
        </Button>
      </div>
      <LoadError resource={resource} />
      {grid?.learners.length === 0 && (
        <EmptyState title="Nobody has joined yet">
          <p>Let them in from the Class tab. Each then gets a row here, and those who need help come first.</p>
        </EmptyState>
      )}
      {grid && grid.learners.length > 0 && (
        <div
          className={`grid grid-cols-1 items-start gap-3 ${grid.lesson ? "lg:grid-cols-[minmax(0,1fr)_18rem]" : ""}`}
        >
          <LearnerGrid
            grid={grid}
            classId={link.id}
            picked={picked}
            onPick={pick}
            onLowerHand={(label) => desks.lowerHand(link.id, label).then(resource.reload, report)}
          />
          {grid.lesson && (
            <div className="flex flex-col gap-2.5">
              <Stuck grid={grid} />
              <Guesses tasks={grid.tasks} />
              <Tasks grid={grid} />
            </div>
          )}
        </div>
      )}
      {dialog}
    </>
  );
}
