import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { AppMenu, Intro, Page } from "@/components/page";
import { Button, buttonClass } from "@/components/ui/button";
import { LoadError, Notice } from "@/components/ui/notice";
import { Switch } from "@/components/ui/switch";
import { CheckPanel } from "@/features/check/panel";
import { predictionRecord } from "@/features/experiments/api";
import { RecordView } from "@/features/experiments/record";
import { AfreshDialog } from "@/features/lessons/afresh-dialog";
import { lessons } from "@/features/lessons/api";
import { LevelView } from "@/features/lessons/level";
import { OwnUnitSection } from "@/features/unit/own-unit";
import { chooseFiles } from "@/lib/browser";
import { useResource, useTask } from "@/lib/hooks";
import { notify, report } from "@/lib/notify";
import { isTeacher, role } from "@/lib/visitor";
import type { Progress } from "@/lib/wire.gen";

export function LessonsPage() {
  const progress = useResource(lessons.progress);
  const record = useResource(predictionRecord);
  const { data, reload } = progress;
  const toggle = () => lessons.choose({ showEverything: !data?.showEverything }).then(reload, report);
  const bar = (
    <>
      {isTeacher && (
        <Link to="/lesson-builder" className={`${buttonClass("link")} max-sm:hidden`}>
          New lesson
        </Link>
      )}
      {data && (
        <Switch on={data.showEverything} onClick={toggle}>
          Show everything
        </Switch>
      )}
      <AppMenu />
    </>
  );
  return (
    <Page title="Lessons" bar={bar}>
      <Intro title="Lessons and progress">
        Short challenges on a real model, in any order. With no model set up, the first visit and levels 1 and 2 play
        from recordings of one. Your progress is kept by this Glassbox and sent nowhere else.
        {role === "learner" && " Your teacher sees it, under your label."}
      </Intro>
      <LoadError resource={progress} />
      {data && (
        <>
          <Figures progress={data} />
          <CheckPanel />
          <OwnUnitSection />
          {data.levels
            .filter((level) => level.lessons.length > 0)
            .map((level) => (
              <LevelView key={level.number} level={level} next={data.next} onChange={reload} />
            ))}
          <section aria-label="My predictions" className="flex flex-col gap-2">
            <h2 className="font-semibold text-[1.125rem]">My predictions</h2>
            <LoadError resource={record} />
            <div className="panel flex flex-col gap-4 p-4 empty:hidden">
              {record.data && <RecordView record={record.data} />}
            </div>
          </section>
          {isTeacher && <ForTeachers onChange={reload} />}
        </>
      )}
    </Page>
  );
}

function Figures({ progress }: { progress: Progress }) {
  const levels = progress.levels.slice(1);
  const figures = [
    ["Levels done", `${levels.filter((level) => level.done).length} of ${levels.length}`],
    ["First guesses right", progress.guesses > 0 ? `${progress.guessesRight} of ${progress.guesses}` : "none yet"],
    ["Retries", progress.retries],
    ["Branches", progress.branches],
  ];
  return (
    <dl className="-mt-2 grid grid-cols-2 gap-3 sm:grid-cols-4">
      {figures.map(([name, value]) => (
        <div key={name} className="panel px-4 py-2.5">
          <dt className="text-muted text-sm">{name}</dt>
          <dd className="font-data text-[1.125rem]">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function ForTeachers({ onChange }: { onChange: () => void }) {
  const task = useTask();
  const [waiting, setWaiting] = useState<{ file: File; title: string }[]>([]);
  const first = waiting[0];
  const add = async (files: File[], allowed = false) => {
    for (const file of files) {
      const { title, level, afresh, draft, held } = await lessons.add(file, allowed).catch((error: Error) => {
        throw Object.assign(error, { message: `${file.name} was not added. ${error.message}` });
      });
      if (held) {
        setWaiting((others) => [...others, { file, title }]);
        continue;
      }
      notify(
        `“${title}” is in level ${level}.${draft ? " It is a draft until you assign it to a class." : ""}${afresh ? " Its start or its checks changed, so everyone begins it afresh." : ""}`,
      );
      onChange();
    }
  };
  return (
    <section aria-label="For teachers" className="flex flex-col items-start gap-2">
      <h2 className="font-semibold text-[1.125rem]">For teachers</h2>
      <p className="text-muted">
        Build a lesson of your own, or press Copy beside one above. To start from cards that you have arranged, choose
        “Make a lesson from this session” in its menu. A lesson is also a text file, which you can download, change and
        add here. It is a draft until you assign it, under a class’s Unit.
      </p>
      <div className="flex flex-wrap gap-2">
        <Link to="/lesson-builder" className={buttonClass("plain")}>
          Build a lesson
        </Link>
        <Button onClick={() => chooseFiles((files) => task.run(() => add(files)))}>Add a lesson file</Button>
      </div>
      {task.error && <Notice tone="danger">{task.error.message}</Notice>}
      {first && (
        <AfreshDialog
          key={first.file.name}
          title={first.title}
          onSubmit={() => add([first.file], true)}
          onClose={() => setWaiting((all) => all.filter((other) => other !== first))}
        />
      )}
    </section>
  );
}
