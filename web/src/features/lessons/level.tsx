import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { Button, buttonClass, LinkButton } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Icon } from "@/components/ui/icon";
import { saveFile } from "@/lib/browser";
import { report } from "@/lib/notify";
import { isTeacher } from "@/lib/visitor";
import type { LessonProgress, LevelProgress } from "@/lib/wire.gen";
import { lessons, levelName, usePlay } from "./api";

interface Props {
  next?: string;
  onChange: () => void;
}

export function LevelView({ level, ...props }: Props & { level: LevelProgress }) {
  return (
    <section aria-label={levelName(level)} className="flex flex-col gap-2">
      <div>
        <h2 className="font-semibold text-[1.125rem]">
          {levelName(level)} {level.done && <span className="data ml-1 text-accent">done</span>}
        </h2>
        <p className="text-muted">
          {level.idea} {level.reveals && `New here: ${level.reveals}.`}
        </p>
      </div>
      <ul className="panel divide-y">
        {level.lessons.map((lesson) => (
          <Row key={lesson.id} lesson={lesson} {...props} />
        ))}
      </ul>
      {level.done && level.tip && (
        <p className="rounded-lg bg-accent-soft px-4 py-2">
          <b className="font-semibold">Try this in any other assistant:</b> {level.tip}
        </p>
      )}
    </section>
  );
}

function Row({ lesson, next, onChange }: Props & { lesson: LessonProgress }) {
  const { id, title, done, sessionId, tasksDone, tasks } = lesson;
  const play = usePlay();
  const [removing, setRemoving] = useState(false);
  const action = !sessionId ? "Start" : tasksDone < tasks ? "Go on" : "Look back";
  const download = () => lessons.file(id).then((file) => saveFile(`${id}.toml`, file), report);
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-1.5 px-4 py-2.5">
      <span
        role="img"
        aria-label={done ? "Done" : "Not done"}
        className={`grid size-5 shrink-0 place-items-center rounded-full border ${done ? "border-accent bg-accent text-on-accent" : "border-edge"}`}
      >
        {done && <Icon name="check" />}
      </span>
      <div className="min-w-0 flex-[1_1_15rem]">
        <h3 className="font-semibold">
          {title}{" "}
          {!lesson.builtIn && (
            <span className="data font-normal">
              {lesson.draft ? "a draft, which no class sees" : "added by the teacher"}{" "}
            </span>
          )}
          {sessionId && tasksDone < tasks && (
            <span className="data font-normal">
              {tasksDone} of {tasks} done
            </span>
          )}
        </h3>
        <p className="text-muted">{lesson.summary}</p>
        {lesson.needs && <p className="text-sm text-warn">Needs {lesson.needs}</p>}
      </div>
      <div className="ml-auto flex flex-wrap items-center gap-x-3.5">
        {isTeacher && (
          <Link
            to="/lesson-builder"
            search={{ lesson: id }}
            aria-label={`${lesson.own ? "Edit" : "Copy"} ${title}`}
            className={buttonClass("link")}
          >
            {lesson.own ? "Edit" : "Copy"}
          </Link>
        )}
        {isTeacher && (
          <LinkButton aria-label={`Download ${title}`} onClick={download}>
            Download
          </LinkButton>
        )}
        {lesson.own && (
          <LinkButton aria-label={`Remove ${title}`} onClick={() => setRemoving(true)}>
            Remove
          </LinkButton>
        )}
        {sessionId && (
          <LinkButton aria-label={`Start again: ${title}`} onClick={() => play(id, "afresh")}>
            Start again
          </LinkButton>
        )}
        <Button
          variant={id === next ? "primary" : "plain"}
          aria-label={`${action}: ${title}`}
          className="min-w-24"
          onClick={() => play(id, "resume")}
        >
          {action}
        </Button>
      </div>
      {removing && (
        <FormDialog
          destructive
          title={`Remove “${title}”?`}
          description="It leaves every unit, and nobody can start it again. Its sessions keep their cards. Download it first to keep a copy."
          action="Remove"
          onSubmit={() => lessons.remove(id).then(onChange)}
          onClose={() => setRemoving(false)}
        />
      )}
    </li>
  );
}
