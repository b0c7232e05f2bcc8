import { AppMenu, Intro, Page } from "@/components/page";
import { ExampleTile } from "@/features/library/home-tiles";
import { Setup } from "@/features/models/setup/setup-choices";
import { useStartSession } from "@/lib/go-to-session";

export function SetupPage() {
  const { start } = useStartSession();
  return (
    <Page title="Set up a model" bar={<AppMenu />}>
      <Intro title="Set up a model">
        New sessions start with the model that you set up last. Earlier sessions keep their own.
      </Intro>
      <Setup onReady={start} />
      <ExampleTile />
    </Page>
  );
}
