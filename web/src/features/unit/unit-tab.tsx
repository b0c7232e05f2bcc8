import { Link } from "@tanstack/react-router";
import { useRef, useState } from "react";
import { Button, buttonClass, LinkButton } from "@/components/ui/button";
import { useDialog } from "@/components/ui/dialog";
import { Icon } from "@/components/ui/icon";
import { EmptyState, LoadError, Notice } from "@/components/ui/notice";
import { Switch } from "@/components/ui/switch";
import { clip } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import { announce, notify, report } from "@/lib/notify";
import type { ClassLink, Lesson, Unit, UnitItem } from "@/lib/wire.gen";
import { LessonDialog, QuestionDialog } from "./add-dialogs";
import { polling, units } from "./api";
import { cannotFinish } from "./words";

type Edit = (unit: Unit) => Partial<Unit>;

/** Each edit is made on the unit as the server then has it, one at a time, so that neither a quick press nor another teacher's is lost. */
function useUnit(classId: string) {
  const loaded = useResource(units.get, [classId], polling);
  const [saved, setSaved] = useState<Unit>();
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const edit = (change: Edit) => {
    const done = queue.current.then(async () => {
      const now = await units.get(classId);
      setSaved(await units.put(classId, { ...now, ...change(now) }));
    });
    queue.current = done.catch(loaded.reload);
    return done;
  };
  const unit = saved && saved.revision > (loaded.data?.revision ?? 0) ? saved : loaded.data;
  return { unit, loaded, edit };
}

const changing =
  (id: string, change: Partial<UnitItem>): Edit =>
  ({ items }) => ({ items: items.map((item) => (item.id === id ? { ...item, ...change } : item)) });

const adding =
  (item: Partial<UnitItem>, place = Number.POSITIVE_INFINITY): Edit =>
  ({ items }) => ({ items: [...items.slice(0, place), { id: "", open: false, ...item }, ...items.slice(place)] });

const moving =
  (id: string, by: number): Edit =>
  (unit) => {
    const from = unit.items.findIndex((item) => item.id === id);
    const others = unit.items.filter((item) => item.id !== id);
    return from < 0 ? {} : adding(unit.items[from] ?? {}, Math.max(0, from + by))({ ...unit, items: others });
  };

interface RowProps {
  item: UnitItem;
  lesson?: Lesson;
  noModel: boolean;
  place: number;
  last: boolean;
  edit: (change: Edit) => Promise<void>;
  onReword: () => void;
  onRemove: (title: string) => void;
}

function Row({ item, lesson, noModel, place, last, edit, onReword, onRemove }: RowProps) {
  const title = item.question ?? lesson?.title ?? item.lesson ?? "";
  const name = clip(title, 80);
  const mover = (way: "up" | "down", by: number, stuck: boolean) => (
    <Button
      className="px-2!"
      aria-label={`Move ${way}: ${name}`}
      aria-disabled={stuck}
      onClick={() => stuck || edit(moving(item.id, by)).then(() => announce(`Now number ${place + by + 1}.`), report)}
    >
      <Icon name={way} />
    </Button>
  );
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-1.5 px-4 py-2.5">
      <span aria-hidden className="data grid size-7 shrink-0 place-items-center rounded-full border">
        {place + 1}
      </span>
      <div className="min-w-0 flex-[1_1_12rem]">
        <p dir="auto" className="line-clamp-3 font-medium">
          {title}
        </p>
        <p className="flex flex-wrap items-center gap-x-3 text-muted text-sm">
          {item.lesson
            ? lesson?.builtIn
              ? `Lesson, level ${lesson.level}`
              : "A teacher’s lesson"
            : "Research question"}
          {item.lesson ? (
            <Link
              to="/lessons/$lesson"
              params={{ lesson: item.lesson }}
              aria-label={`Try it: ${name}`}
              className={buttonClass("link")}
            >
              Try it
            </Link>
          ) : (
            <LinkButton aria-label={`Reword: ${name}`} onClick={onReword}>
              Reword
            </LinkButton>
          )}
        </p>
        {noModel && lesson?.live && <Notice tone="warn">{cannotFinish}</Notice>}
      </div>
      <Switch
        on={item.open}
        aria-label={`Open: ${name}`}
        onClick={() => edit(changing(item.id, { open: !item.open })).catch(report)}
      >
        <span className={`w-12 text-left ${item.open ? "font-medium text-accent" : ""}`}>
          {item.open ? "Open" : "Not yet"}
        </span>
      </Switch>
      <div className="flex gap-1">
        {mover("up", -1, place === 0)}
        {mover("down", 1, last)}
      </div>
      <LinkButton aria-label={`Take out: ${name}`} onClick={() => onRemove(name)}>
        Take out
      </LinkButton>
    </li>
  );
}

/** The lessons and research questions that a class is assigned. Each change is saved as it is made. */
export function UnitTab({ link }: { link: ClassLink }) {
  const { unit, loaded, edit } = useUnit(link.id);
  const shelf = useResource(units.lessons, [], { version: unit?.revision });
  const me = useResource(units.me).data;
  const [dialog, openDialog] = useDialog();
  const heading = useRef<HTMLHeadingElement>(null);
  if (!unit) return <LoadError resource={loaded} />;
  const lessons = shelf.data?.lessons ?? [];
  const others = lessons.filter(({ id }) => !unit.items.some((item) => item.lesson === id));
  const hasLessons = link.surfaces.includes("lessons") || link.surfaces.includes("lab");
  const hasResearch = link.surfaces.includes("research");
  const noModel = Boolean(link.recordings_only || (me && !(link.models[0] ?? me.guide_model)));

  const addLesson = () =>
    openDialog(<LessonDialog lessons={others} noModel={noModel} onSubmit={(lesson) => edit(adding({ lesson }))} />);
  const writeQuestion = (item?: UnitItem) =>
    openDialog(
      <QuestionDialog
        draftKey={`class/${link.id}/question/${item?.id ?? ""}`}
        saved={item?.question}
        onSubmit={(question) => edit(item ? changing(item.id, { question }) : adding({ question }))}
      />,
    );
  const remove = (item: UnitItem, place: number, name: string) =>
    edit(({ items }) => ({ items: items.filter(({ id }) => id !== item.id) })).then(() => {
      heading.current?.focus();
      notify(`“${name}” is out of the unit. Work in it is kept.`, "info", () => edit(adding(item, place)));
    }, report);
  return (
    <section aria-labelledby="unit" className="flex flex-col gap-3">
      <div className="flex flex-wrap items-center gap-2">
        <h2 id="unit" ref={heading} tabIndex={-1} className="mr-auto font-semibold text-[1rem] outline-none">
          The class’s unit
        </h2>
        {hasLessons && others.length > 0 && <Button onClick={addLesson}>Add a lesson</Button>}
        {hasResearch && <Button onClick={() => writeQuestion()}>Add a research question</Button>}
      </div>
      <LoadError resource={loaded} />
      <LoadError resource={shelf} />
      {unit.items.length === 0 ? (
        <div className="panel">
          <EmptyState title="Nothing is assigned yet">
            <p>Put lessons and research questions in order, and open each when the class is ready for it.</p>
          </EmptyState>
        </div>
      ) : (
        <ol className="panel divide-y">
          {unit.items.map((item, place) => (
            <Row
              key={item.id}
              item={item}
              lesson={lessons.find(({ id }) => id === item.lesson)}
              noModel={noModel}
              place={place}
              last={place === unit.items.length - 1}
              edit={edit}
              onReword={() => writeQuestion(item)}
              onRemove={(name) => remove(item, place, name)}
            />
          ))}
        </ol>
      )}
      {(unit.only || unit.items.length > 0) && (
        <div>
          <Switch on={unit.only} onClick={() => edit(() => ({ only: !unit.only })).catch(report)}>
            <span className="text-ink">Keep the class to this unit</span>
          </Switch>
          <p className="text-muted text-sm">
            {unit.only
              ? "Learners can open no other lesson, and cannot start research on a question of their own."
              : "Learners can also open the other built-in lessons, and research a question of their own, if the rules allow."}
          </p>
        </div>
      )}
      {hasLessons && (
        <div>
          <Switch
            on={unit.check_after === true}
            onClick={() => edit(() => ({ check_after: !unit.check_after })).catch(report)}
          >
            <span className="text-ink">Open the second check</span>
          </Switch>
          <p className="text-muted text-sm">
            Each learner takes it once, and then sees the right answers. Open it after the last lesson.
          </p>
        </div>
      )}
      {!(hasLessons && hasResearch) && (
        <p className="text-muted text-sm">
          To assign {hasLessons ? "research" : "lessons"} too, tick {hasLessons ? "it" : "them"} in the class’s rules.
        </p>
      )}
      {dialog}
    </section>
  );
}
