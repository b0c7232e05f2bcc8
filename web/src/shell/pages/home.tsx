import { Link } from "@tanstack/react-router";
import { AppMenu, Intro, Page } from "@/components/page";
import { Button, buttonClass } from "@/components/ui/button";
import { LoadError } from "@/components/ui/notice";
import { lessons } from "@/features/lessons/api";
import { isFirstVisit, LessonsWay } from "@/features/lessons/way";
import { ExampleWay, LibraryWays } from "@/features/library/ways";
import { SetupChoices } from "@/features/models/setup/setup-choices";
import { SessionList } from "@/features/sessions/session-list";
import { api } from "@/lib/api";
import { useResource } from "@/lib/hooks";
import { useStartSession } from "@/lib/use-start-session";
import { ResearchWays } from "./research-ways";

export function HomePage() {
  const setup = useResource(api.setup);
  const progress = useResource(lessons.progress);
  const { start, starting } = useStartSession();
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
      {setup.data && <LessonsWay progress={progress} />}
      {model && (
        <div className="-mt-3 flex flex-wrap items-center gap-x-4 gap-y-2">
          <Button
            variant={isFirstVisit(progress.data) ? "plain" : "primary"}
            className="min-h-10! px-4 text-base!"
            aria-disabled={starting}
            onClick={start}
          >
            Start a session
          </Button>
          <span className="data">{model}</span>
        </div>
      )}
      {setup.data && !model && (
        <section className="flex flex-col gap-3">
          <h2 className="font-semibold text-[1rem]">First, choose a model to look inside</h2>
          <SetupChoices initial={setup.data} onReady={start} />
          <ExampleWay />
        </section>
      )}
      {setup.data && <LibraryWays example={Boolean(model)} />}
      {setup.data && <ResearchWays />}
      {setup.data && <SessionList />}
    </Page>
  );
}
