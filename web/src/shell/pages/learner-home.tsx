import { Link } from "@tanstack/react-router";
import { AppMenu, Intro, Page } from "@/components/page";
import { buttonClass } from "@/components/ui/button";
import { LoadError, Notice } from "@/components/ui/notice";
import { CheckPanel } from "@/features/check/panel";
import { classes } from "@/features/class/api";
import { HiddenDetails } from "@/features/details/hidden-details";
import { lessons } from "@/features/lessons/api";
import { isFirstVisit, LessonsPanel } from "@/features/lessons/home-panel";
import { LibraryTiles } from "@/features/library/home-tiles";
import { SessionList } from "@/features/sessions/session-list";
import { OwnUnitPanel, useOwnUnit } from "@/features/unit/own-unit";
import { keptText } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import { may } from "@/lib/visitor";
import { LinkTile, StartButton } from "./home-parts";

export function LearnerHome() {
  const me = useResource(classes.me);
  const progress = useResource(lessons.progress);
  const unit = useOwnUnit();
  const assignedLessons = unit.data?.items.some(({ kind }) => kind === "lesson");
  const seat = me.data?.seat;
  const today = progress.data?.levels
    .flatMap(({ lessons }) => lessons)
    .find(({ id, done }) => id === seat?.rules.lesson && !done);
  return (
    <Page title={me.data?.class_name ?? ""} bar={<AppMenu />}>
      <LoadError resource={me} />
      {me.data && seat && (
        <>
          <Intro title={`Hello, ${seat.label}`}>
            That is your label in {me.data.class_name}. Here you can see exactly what a language model will see, change
            it, and take one step.
          </Intro>
          {!me.data.guide_model && (
            <Notice tone="info">
              Your class has no live model. The first visit and levels 1 and 2 play from recordings of a real one. Other
              answers need a live model: ask your teacher.
            </Notice>
          )}
          <CheckPanel />
          <OwnUnitPanel unit={unit} />
          {today ? (
            <LinkTile
              to="/lessons/$lesson"
              params={{ lesson: today.id }}
              title={`Your class’s lesson: ${today.title}`}
              text={today.summary}
            />
          ) : (
            !assignedLessons && <LessonsPanel progress={progress} />
          )}
          <div className="-mt-3 flex flex-wrap items-center gap-3">
            {may("lab") && <StartButton quiet={isFirstVisit(progress.data)} />}
            {assignedLessons && (
              <Link to="/lessons" className={`${buttonClass("plain")} min-h-10! px-4 text-base!`}>
                Lessons and progress
              </Link>
            )}
            {may("research") && (
              <Link to="/research" className={`${buttonClass("plain")} min-h-10! px-4 text-base!`}>
                Research a question
              </Link>
            )}
          </div>
          {may("lab") && (
            <div className="pb-5">
              <LibraryTiles example />
            </div>
          )}
          <SessionList notice={<HiddenDetails />} />
          <p className="text-muted text-sm">
            Leave out names and private things. Glassbox hides the ones that it spots, but it can miss some. Each piece
            of work is {keptText(seat.rules.keep_days)}. Before you go, press your label at the top and choose “Leave
            this computer”.
          </p>
        </>
      )}
    </Page>
  );
}
