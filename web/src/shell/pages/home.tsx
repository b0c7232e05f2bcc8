import { Link } from "@tanstack/react-router";
import { AppMenu, Intro, Page } from "@/components/page";
import { buttonClass } from "@/components/ui/button";
import { LoadError } from "@/components/ui/notice";
import { lessons } from "@/features/lessons/api";
import { isFirstVisit, LessonsPanel } from "@/features/lessons/home-panel";
import { ExampleTile, LibraryTiles } from "@/features/library/home-tiles";
import { SetupChoices } from "@/features/models/setup/setup-choices";
import { SessionList } from "@/features/sessions/session-list";
import { api } from "@/lib/api";
import { useStartSession } from "@/lib/go-to-session";
import { useResource } from "@/lib/hooks";
import { ResearchTiles, StartButton } from "./home-parts";

export function HomePage() {
  const setup = useResource(api.setup);
  const progress = useResource(lessons.progress);
  // Someone who has just recorded an agent came for that, and needs neither a lesson nor a key first.
  const latest = useResource(api.sessions, [""]);
  const recorded = latest.data?.sessions[0]?.kind === "recording";
  // Whatever came late would push the rest from under the pointer.
  const ready = !latest.loading && !progress.loading && setup.data;
  const { start } = useStartSession();
  const { defaultModel, local } = setup.data ?? {};
  // A local model is the default from the first click, so a reload must go on showing its download.
  const unfinished = local && local.model === defaultModel && local.phase !== "ready" && local.phase !== "off";
  const model = unfinished ? "" : defaultModel;
  const bar = (
    <>
      {model && (
        <Link to="/setup" className={buttonClass("plain")}>
          Set up a model
        </Link>
      )}
      <AppMenu canSignOut={setup.data?.canEnterKeys} />
    </>
  );
  return (
    <Page title="" bar={bar}>
      <Intro title="An agent with nothing hidden">
        See exactly what a language model will see. Change it, take one step, and compare.
      </Intro>
      <LoadError resource={setup} />
      {ready && recorded && <SessionList />}
      {ready && <LessonsPanel progress={progress} />}
      {ready && model && (
        <div className="-mt-3 flex flex-wrap items-center gap-x-4 gap-y-2">
          <StartButton quiet={isFirstVisit(progress.data)} />
          <span className="data">{model}</span>
        </div>
      )}
      {ready && !model && (
        <section className="flex flex-col gap-3">
          <h2 className="font-semibold text-[1rem]">
            {recorded
              ? "To retry a step or ask why, give Glassbox a model of its own"
              : "For your own questions and the later lessons, choose a model"}
          </h2>
          <SetupChoices initial={ready} onReady={start} />
          <ExampleTile />
        </section>
      )}
      {ready && <LibraryTiles example={Boolean(model)} />}
      {ready && <ResearchTiles />}
      {ready && !recorded && <SessionList />}
    </Page>
  );
}
