import { Link } from "@tanstack/react-router";
import { useEffect, useRef, useState } from "react";
import { Button, buttonClass, LinkButton } from "@/components/ui/button";
import { Icon } from "@/components/ui/icon";
import { LoadError, Notice } from "@/components/ui/notice";
import { Quoting } from "@/components/ui/quoting";
import { Switch } from "@/components/ui/switch";
import { Slot } from "@/lab/feature";
import { lastForecast } from "@/lab/forecast/forecast";
import { useMeasure } from "@/lab/forecast/use-measure";
import { useLevel } from "@/lab/level";
import { isBusy, shown, useLab, useSession } from "@/lab/session/store";
import { showTab, useView } from "@/lab/view";
import { count, figure } from "@/lib/format";
import { useHelp } from "@/lib/help";
import { useResource } from "@/lib/hooks";
import { report } from "@/lib/notify";
import type { LessonStatus, LessonTask } from "@/lib/wire.gen";
import { lessons, levelName, usePlay } from "./api";
import { FirstGuesses, firstGuessText } from "./first-guesses";
import { Choosing, HandedIn, Writing } from "./own-answer";
import { Messages } from "./tape";

/** From this level on, every control shows. */
const fullLevel = 5;
const showEverything = (on: boolean) => useView.setState({ showEverything: on });

/** A lesson's band above the lab: what just happened, and what to do now. The server decides what is done. */
export function Coach() {
  const sessionId = useSession((s) => s.sessionId);
  const version = useLab(({ active, link }) => `${active?.seq}/${active?.experimentSeq}/${link === "open"}`);
  const resource = useResource(lessons.status, [sessionId], { version });
  const status = resource.data;
  const remembered = resource.error?.code === "not_found" || status?.showEverything;
  useEffect(() => {
    if (remembered !== undefined) showEverything(remembered);
  }, [remembered]);
  useEffect(() => useView.setState({ lesson: status }), [status]);
  // A narrow screen opens on the cards, which must be read before the first step.
  useEffect(() => {
    if (shown().steps.length === 0) showTab("cards");
  }, []);
  if (status?.replaced) return <Replaced id={status.id} />;
  if (status) return <Band status={status} />;
  return (
    <div className="border-b bg-paper p-1.5 empty:hidden">
      <LoadError resource={resource} />
    </div>
  );
}

function Replaced({ id }: { id: string }) {
  const own = useLab((lab) => !lab.shared);
  const play = usePlay();
  const start = <LinkButton onClick={() => play(id, "resume")}>Open the new lesson</LinkButton>;
  return (
    <section aria-label="Lesson" className="border-b bg-paper p-1.5">
      <Notice tone="warn" action={own && start}>
        This lesson has been changed. These cards are from the old one, so they no longer count.
      </Notice>
    </section>
  );
}

function Band({ status }: { status: LessonStatus }) {
  const { tasks, tasksDone, stage } = status;
  const own = useLab((lab) => !lab.shared);
  const watching = useLab((lab) => lab.shared === "watch");
  const all = useView((view) => view.showEverything === true);
  const [foldedAt, setFoldedAt] = useState<number>();
  const play = usePlay();
  const body = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new task is read from its start
  useEffect(() => void body.current?.scrollTo(0, 0), [tasksDone]);
  useEffect(() => readFirst(body.current), []);
  const [passedAt, setPassedAt] = useState<number>();
  // Once the learner has turned from a step to the cards, a narrow screen keeps one line of what the step taught.
  useEffect(
    () =>
      useView.subscribe(
        ({ tab }, before) =>
          before.tab === "steps" && tab === "cards" && shown().steps.length > 0 && setPassedAt(tasksDone),
      ),
    [tasksDone],
  );
  // So it does once they take a step for this task.
  const stepping = useLab((lab) => lab.stepping);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a task that the step completes is not passed
  useEffect(() => void (stepping && setPassedAt(tasksDone)), [stepping]);
  const passed = passedAt === tasksDone && tasksDone < tasks.length;
  const open = foldedAt !== tasksDone;
  const task = tasks[tasksDone];
  const past = tasksDone > 0 ? tasks[tasksDone - 1]?.learned : status.story;
  const toggle = () => {
    showEverything(!all);
    lessons.choose({ showEverything: !all }).catch(report);
  };
  return (
    <section
      aria-label="Lesson"
      data-part="lesson"
      className="flex shrink-0 flex-col border-b bg-accent-soft px-3 py-1 in-data-[typing=lesson]:min-h-0 in-data-[typing=lesson]:flex-1 sm:px-4"
    >
      <div className="flex flex-wrap items-center gap-x-2 typing:hidden sm:gap-x-4">
        <h2 className="mr-auto min-w-0">
          <button
            type="button"
            aria-expanded={open}
            className="flex min-h-7 items-center gap-2 rounded text-left text-sm"
            onClick={() => setFoldedAt(open ? tasksDone : undefined)}
          >
            <Icon name={open ? "up" : "down"} />
            <b className="font-semibold">{levelName(stage)}</b>{" "}
            <span className="data">
              {task && <span className="max-sm:sr-only">task </span>}
              {task ? `${tasksDone + 1} of ${tasks.length}` : "done"}
            </span>
          </button>
        </h2>
        {watching && <span className="text-sm">As the learner reads it</span>}
        {own && status.own && (
          <Link to="/lesson-builder" search={{ lesson: status.id }} className={buttonClass("link")}>
            Edit the lesson
          </Link>
        )}
        {own && (
          <>
            <LinkButton className="max-sm:hidden" onClick={() => play(status.id, "afresh")}>
              Start again
            </LinkButton>
            <Link to="/lessons" className={`${buttonClass("link")} max-sm:hidden`}>
              All lessons
            </Link>
            {stage.number < fullLevel && (
              <Switch on={all} onClick={toggle}>
                <span className="text-ink">Show everything</span>
              </Switch>
            )}
          </>
        )}
      </div>
      <div
        ref={body}
        tabIndex={0}
        aria-describedby="lesson-past lesson-task"
        className={`scroll-shadows relative grid max-h-[max(10rem,100dvh-21rem)] min-h-0 content-start gap-x-8 gap-y-1.5 overflow-y-auto pb-1.5 in-data-[typing=lesson]:max-h-none max-sm:text-sm min-[60rem]:max-h-[36dvh] ${open ? "min-[60rem]:min-h-20 min-[60rem]:grid-cols-[46fr_54fr]" : ""}`}
      >
        <div className={open ? "flex items-baseline gap-2 typing:sr-only" : "sr-only"}>
          <div id="lesson-past" role="status" className={passed ? "max-[60rem]:line-clamp-1" : ""}>
            {tasksDone > 0 && <b className="font-semibold text-accent">✓ Task {tasksDone} done. </b>}
            {firstGuessText(tasks[tasksDone - 1])}
            <Quoting text={past} />
            {tasksDone === 0 && status.needs && <p className="font-medium">This challenge needs {status.needs}</p>}
          </div>
          {open && passed && (
            <LinkButton
              className="-my-1.5 shrink-0 typing:hidden min-[60rem]:hidden"
              onClick={() => setPassedAt(undefined)}
            >
              More
            </LinkButton>
          )}
        </div>
        <div className="flex min-w-0 flex-col gap-1.5">
          <p id="lesson-task" role="status" className={`font-semibold ${open ? "" : "line-clamp-2"}`}>
            {task ? (
              <Quoting text={task.text} />
            ) : status.endsLevel && stage.tip ? (
              `That was the end of level ${stage.number}.`
            ) : (
              "Challenge done."
            )}
          </p>
          <div
            hidden={!open}
            className="flex flex-col gap-1.5 in-data-[typing=message]:hidden in-data-[typing=work]:hidden"
          >
            {task ? <Doing key={tasksDone} task={task} status={status} /> : <Ending status={status} own={own} />}
            <HandedIn tasks={tasks} />
          </div>
        </div>
      </div>
    </section>
  );
}

function Doing({ task, status }: { task: LessonTask; status: LessonStatus }) {
  const [hints, setHints] = useState(0);
  const busy = useLab(isBusy);
  const limit = useSession((s) => s.origin?.tokenLimit);
  const helped = useHelp(Boolean);
  const note = !helped && (status.unready || (!busy && !status.guessed && status.missed));
  const answered = useSession((s) => s.steps.at(-1)?.kind === "model" && s.canRetry);
  const more = hints < task.hints.length;
  const sessionId = useSession((s) => s.sessionId);
  const watching = useLab((lab) => lab.shared === "watch");
  const nextHint = () => {
    setHints(more ? hints + 1 : 0);
    // The hint shows whether or not it can be counted.
    if (more && !watching) lessons.noteHint(sessionId, { task: status.tasksDone, hint: hints }).catch(() => {});
  };
  return (
    <>
      {limit && <Limit limit={limit} />}
      {task.kind === "choose" && <Choosing task={task} place={status.tasksDone} />}
      {task.kind === "write" && <Writing task={task} place={status.tasksDone} />}
      {task.messages && <Messages messages={task.messages} />}
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1 max-sm:items-end max-sm:gap-x-3">
        {task.kind === "cases" && !watching && <Slot name="runCases" />}
        {task.guess && !status.unready && <Slot name="guess" words={task.guess} waiting={status.guessed === true} />}
        {task.kind === "cell" && (
          <Slot name="taskCell" afterRun={status.tasks[status.tasksDone - 1]?.kind === "cell"} />
        )}
        <p role="status" className="self-center text-sm empty:absolute">
          {note && <Quoting text={status.missed ? `Not yet. ${note}` : note} />}
        </p>
        {status.unready && !status.unsent && !status.stuck && <ToCards />}
        {status.stuck && <StartAgain id={status.id} />}
        {task.hints.length > 0 && (
          <LinkButton onClick={nextHint}>{!more ? "Hide hints" : hints > 0 ? "Another hint" : "Hint"}</LinkButton>
        )}
      </div>
      {task.guess && !status.unready && answered && !busy && (
        <p className="text-sm">
          {status.guessed ? "Now press Retry step. It" : "Retry step"} takes the agent’s last answer away first, so the
          model will not read that card.
        </p>
      )}
      <div aria-live="polite" className="text-sm empty:-mt-1.5">
        {task.hints.slice(0, hints).map((hint) => (
          <p key={hint} ref={inView} className="border-accent border-l-2 pl-2">
            <Quoting text={hint} />
          </p>
        ))}
      </div>
    </>
  );
}

/** A lesson that has just begun takes the focus, so that a screen reader starts with its story and its task. */
function readFirst(band: HTMLElement | null): void {
  const at = document.activeElement;
  const idle = at === document.body || (at instanceof HTMLTextAreaElement && at.value === "");
  if (idle && shown().steps.length === 0) band?.focus({ preventScroll: true, focusVisible: false });
}

/** A narrow screen shows the cards or the steps. This is the way to the cards when they must change first. */
function ToCards() {
  const away = useView((view) => view.tab !== "cards");
  const movable = useLevel("move") >= 2;
  if (!away || !movable) return null;
  return (
    <Button variant="primary" className="min-[60rem]:hidden" onClick={() => showTab("cards")}>
      Go to the cards
    </Button>
  );
}

function StartAgain({ id }: { id: string }) {
  const own = useLab((lab) => !lab.shared);
  const play = usePlay();
  if (!own) return null;
  return (
    <Button variant="primary" onClick={() => play(id, "afresh")}>
      Start again
    </Button>
  );
}

const inView = (element: HTMLElement | null) => void element?.scrollIntoView({ block: "nearest" });

function Limit({ limit }: { limit: number }) {
  const measure = useMeasure();
  // A class's instructions do not count.
  const aside = useLab((lab) => {
    const forecast = lastForecast(lab);
    return forecast?.class ? forecast.tokens - forecast.class.rest : 0;
  });
  const [total, exact] = [Math.max(0, measure.total - aside), measure.exact && aside === 0];
  const over = total > limit;
  return (
    <p className="flex items-center gap-3 text-sm">
      <span aria-hidden className="h-2 w-14 sm:w-24 shrink-0 overflow-hidden rounded-full bg-stone">
        <span
          className={`block h-full ${over ? "bg-danger" : "bg-accent"}`}
          style={{ width: `${Math.min(100, (100 * total) / limit)}%` }}
        />
      </span>
      {figure(total, exact)} tokens of {count(limit)} allowed{over && `: ${figure(total - limit, exact)} too many`}
    </p>
  );
}

function Ending({ status, own }: { status: LessonStatus; own: boolean }) {
  const { stage, next, endsLevel } = status;
  const play = usePlay();
  return (
    <>
      <FirstGuesses status={status} />
      {endsLevel && stage.tip && (
        <p>
          <b className="font-semibold">Try this in any other assistant:</b> {stage.tip}
        </p>
      )}
      {own && (
        <div className="flex flex-wrap items-center gap-x-4 gap-y-1">
          {next && (
            <Button variant="primary" className="max-w-full" onClick={() => play(next.id, "resume")}>
              <span className="truncate">Next: {next.title}</span>
            </Button>
          )}
          <Link to="/lessons" className={buttonClass(next ? "link" : "primary")}>
            See my progress
          </Link>
          {status.builtIn && (stage.number === 0 || !next) && (
            <Link to="/check" className={buttonClass("link")}>
              {stage.number === 0 ? "First, check what you know" : "Check what you know"}
            </Link>
          )}
        </div>
      )}
    </>
  );
}
