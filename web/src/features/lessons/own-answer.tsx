import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { Form } from "@/components/ui/form";
import { MultipleChoice } from "@/components/ui/multiple-choice";
import { Notice } from "@/components/ui/notice";
import { inSession, shown, useLab } from "@/lab/session/store";
import { Fault } from "@/lib/api";
import { useDraft } from "@/lib/drafts";
import { useTask } from "@/lib/hooks";
import { announce } from "@/lib/notify";
import { role } from "@/lib/visitor";
import type { LessonTask } from "@/lib/wire.gen";
import { lessons } from "./api";

interface Props {
  task: LessonTask;
  place: number;
}

const useWatching = () => useLab((lab) => lab.shared === "watch");

const Refusal = ({ error }: { error?: Fault }) =>
  error && <Notice tone={error.code === "flagged" ? "info" : "danger"}>{error.message}</Notice>;

export function Choosing({ task, place }: Props) {
  const watching = useWatching();
  const sending = useTask();
  const [chosen, choose] = useState<number>();
  const choice = chosen === undefined || task.picked?.includes(chosen) ? undefined : chosen;
  const send = async () => {
    if (choice === undefined) throw new Fault("bad_request", "Pick one of the answers first.");
    await lessons.answer(shown().sessionId, { task: place, choice });
  };
  return (
    <Form className="flex flex-col gap-1.5" onSubmit={() => sending.run(send)}>
      <MultipleChoice
        question={task.text}
        choices={task.choices ?? []}
        value={choice}
        ruledOut={task.picked}
        disabled={watching}
        onChange={choose}
      />
      <Refusal error={sending.error} />
      {!watching && (
        <Button type="submit" variant="primary" className="self-start" aria-disabled={sending.working}>
          Check my answer
        </Button>
      )}
    </Form>
  );
}

export function Writing({ task, place }: Props) {
  const watching = useWatching();
  const sending = useTask();
  const draft = useDraft(inSession(`written/${place}`), task.written ?? "", { fresh: true });
  const send = async () => {
    await lessons.answer(shown().sessionId, { task: place, text: draft.value });
    draft.discard();
    announce("Your answer is handed in.");
  };
  if (watching) {
    return (
      <p dir="auto" className="well whitespace-pre-wrap">
        {task.written ?? "Nothing has been handed in yet."}
      </p>
    );
  }
  return (
    <Form className="flex flex-col gap-1.5" onSubmit={() => sending.run(send)}>
      <textarea
        aria-label={task.written ? `Your answer to task ${place + 1}` : "Your answer"}
        dir="auto"
        rows={2}
        className="field"
        value={draft.value}
        onChange={({ target }) => draft.set(target.value)}
      />
      <Refusal error={sending.error} />
      {(!task.written || draft.unsaved) && (
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <Button type="submit" variant="primary" aria-disabled={sending.working}>
            {task.written ? "Hand in the change" : "Hand in"}
          </Button>
          <span className="text-muted text-sm">
            {role === "learner" ? "Your teacher reads this." : "It is kept with this session."} No model marks it.
          </span>
        </div>
      )}
    </Form>
  );
}

/** The written answers so far, which their writer may still change. */
export function HandedIn({ tasks }: { tasks: LessonTask[] }) {
  const watching = useWatching();
  const written = [...tasks.entries()].filter(([, task]) => task.written);
  if (written.length === 0) return null;
  return (
    <Disclosure title="Written answers" open={watching}>
      {written.map(([place, task]) => (
        <div key={place} className="flex flex-col gap-1 text-sm">
          <p dir="auto">{task.text}</p>
          <Writing task={task} place={place} />
        </div>
      ))}
    </Disclosure>
  );
}
