import { AppMenu, Intro, Page } from "@/components/page";
import { LoadError, Notice } from "@/components/ui/notice";
import { classes } from "@/features/class/api";
import { OwnAllowance } from "@/features/class/own-allowance";
import { lessons } from "@/features/lessons/api";
import { isFirstVisit, LessonsPanel } from "@/features/lessons/home-panel";
import { LibraryTiles } from "@/features/library/home-tiles";
import { SessionList } from "@/features/sessions/session-list";
import { useResource } from "@/lib/hooks";
import { ResearchTiles, StartButton } from "./home-parts";

/** An invited teacher's first page. */
export function TeacherHome() {
  const me = useResource(classes.me);
  const progress = useResource(lessons.progress);
  return (
    <Page title="" bar={<AppMenu canSignOut />}>
      <LoadError resource={me} />
      {me.data && (
        <>
          <Intro title={`Hello, ${me.data.name}`}>Run your classes, or try a lesson before you teach it.</Intro>
          {!me.data.guide_model && (
            <Notice tone="warn">
              No model is set up, so only the first visit and levels 1 and 2 can be played, from recordings. For the
              rest, ask whoever runs Glassbox.
            </Notice>
          )}
          <ResearchTiles />
          <OwnAllowance />
          <LessonsPanel progress={progress} />
          <div className="-mt-3">
            <StartButton quiet={isFirstVisit(progress.data)} />
          </div>
          <div className="pb-5">
            <LibraryTiles example />
          </div>
          <SessionList />
        </>
      )}
    </Page>
  );
}
