import * as Tabs from "@radix-ui/react-tabs";
import type { ReactNode } from "react";
import { onDemand } from "@/components/on-demand";
import { type CommandId, useScene } from "@/features/commands/registry";
import { useShortcuts } from "@/features/commands/shortcuts";
import { Composer } from "@/features/composer/composer";
import { Controls } from "@/features/composer/controls";
import { useFileDrop } from "@/features/composer/use-file-drop";
import { Board } from "@/features/context/board";
import { Meter } from "@/features/context/meter";
import { BranchesTab, CompareTab, PendingExperiments } from "@/features/experiments/entry";
import { useForecast } from "@/features/forecast/follow-forecast";
import { titleOf } from "@/features/home/rename-dialog";
import { Instructions, InstructionsSaver } from "@/features/instructions/instructions";
import { revealed, useLevel, useMayType } from "@/features/lessons/reveal";
import { useLab, useSession } from "@/features/session/store";
import { Banners, Warnings } from "@/features/status/notices";
import { StatusLine } from "@/features/status/status-line";
import { StepStream } from "@/features/steps/step-stream";
import { useMedia, useTitle } from "@/lib/hooks";
import { keysMasked } from "@/lib/masked";
import { role } from "@/lib/visitor";
import { Dialogs } from "./dialogs";
import { Header } from "./header";
import { useModelInfo } from "./use-model-info";
import { showTab, type Tab, useView } from "./view";

const NextRequest = onDemand(async () => (await import("@/features/request/next-request")).NextRequest);
const ClassCard = onDemand(async () => (await import("@/features/instructions/class-card")).ClassCard);
const HiddenDetails = onDemand(async () => (await import("@/features/details/in-session")).HiddenInSession);
const Coach = onDemand(async () => (await import("@/features/lessons/coach")).Coach);
const TraceTab = onDemand(async () => (await import("@/features/trace/trace-tab")).TraceTab);
const WorkspaceBar = onDemand(async () => (await import("@/features/coding/workspace-bar")).WorkspaceBar);

function Workspace() {
  const workspace = useSession((s) => s.workspace);
  return workspace && <WorkspaceBar workspace={workspace} />;
}

function Cards() {
  const level = useLevel("meter", "budget");
  return (
    <>
      <Board />
      {level >= 4 && <Meter />}
    </>
  );
}

/** On a narrow screen, all that the model will read has one tab. */
function CardsTab() {
  const hasMeter = useLevel("meter", "budget") >= 4;
  const hasInstructions = useLevel("instructions", "defineTool") >= 3;
  return (
    <div className="min-h-0 flex-1 overflow-y-auto bg-ground">
      <div
        className={`flex h-full flex-col gap-2 p-2 ${hasMeter ? "min-h-[27rem]" : hasInstructions ? "min-h-72" : ""}`}
      >
        {role !== "owner" && <ClassCard />}
        {hasInstructions && <Instructions foldTools />}
        <Cards />
      </div>
    </div>
  );
}

const panels: { tab: Tab; label: string; content: ReactNode; command?: CommandId }[] = [
  { tab: "steps", label: "Steps", content: <StepStream /> },
  { tab: "cards", label: "Cards", content: <CardsTab /> },
  { tab: "request", label: "Next request", content: <NextRequest />, command: "request" },
  { tab: "compare", label: "Compare", content: <CompareTab />, command: "compare" },
  { tab: "branches", label: "Branches", content: <BranchesTab />, command: "tree" },
  { tab: "trace", label: "Trace", content: <TraceTab />, command: "trace" },
];

const sharedNotes = {
  watch: "You are watching this session live. You can read every card and request, and change nothing.",
  work: "You are working in someone else’s session. They see what you do here.",
};

export function Lab() {
  const shared = useLab((lab) => lab.shared);
  const maskedKeys = useLab((lab) => lab.maskedKeys);
  const wide = useMedia("(min-width: 60rem)");
  const hidden = useScene(({ lab }) =>
    panels.flatMap(({ tab, command }) => (command && !revealed(command, lab) ? tab : [])).join(),
  );
  const inLesson = useSession((s) => s.origin?.kind === "lesson" && !s.imported);
  const mayWrite = useMayType("message");
  const coding = useSession((s) => s.workspace !== undefined);
  const offered = panels.filter((panel) => (!wide || panel.tab !== "cards") && !hidden.includes(panel.tab));
  const tab = useView((view) => (offered.some((panel) => panel.tab === view.tab) ? view.tab : "steps"));
  useTitle(useSession(titleOf));
  useShortcuts();
  useFileDrop();
  useModelInfo();
  useForecast();
  return (
    <div className={`flex h-dvh flex-col ${inLesson ? "min-h-[40rem]" : "min-h-[34rem]"}`}>
      <Header />
      <Workspace />
      <Banners />
      {inLesson && <Coach />}
      <main className={`min-h-0 flex-1 ${wide ? "grid grid-cols-[46fr_54fr] grid-rows-1" : "flex flex-col"}`}>
        {wide && (
          <div className="flex min-w-0 flex-col gap-3 border-r px-4 py-3.5">
            {role !== "owner" && <ClassCard />}
            <Instructions foldTools={coding} />
            <Cards />
          </div>
        )}
        <Tabs.Root
          value={tab}
          onValueChange={(value) => showTab(value as Tab)}
          className="flex min-h-0 min-w-0 flex-1 flex-col bg-paper"
        >
          <Tabs.List
            aria-label="Views"
            className="flex shrink-0 flex-wrap border-b px-1 max-sm:text-sm sm:gap-x-2 sm:px-3"
          >
            {offered.map((panel) => (
              <Tabs.Trigger
                key={panel.tab}
                value={panel.tab}
                className="relative h-10 rounded-lg px-1.5 sm:px-2 text-muted -outline-offset-4 after:absolute after:inset-x-2 after:-bottom-px after:h-0.5 hover:text-ink aria-selected:font-semibold aria-selected:text-ink aria-selected:after:bg-accent"
              >
                {panel.label}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          {offered.map((panel) => (
            <Tabs.Content
              key={panel.tab}
              value={panel.tab}
              tabIndex={-1}
              className="flex min-h-0 flex-1 flex-col outline-none"
            >
              {panel.content}
            </Tabs.Content>
          ))}
          <section
            aria-label="Take a step"
            className="flex flex-col gap-2 border-t bg-ground p-2 sm:gap-2.5 sm:px-5 sm:py-3.5"
          >
            {shared && (
              <p className="text-muted text-sm">
                {sharedNotes[shared]} {maskedKeys ? `${keysMasked(maskedKeys)}.` : ""}
              </p>
            )}
            {shared !== "watch" && (
              <>
                {role !== "owner" && <HiddenDetails />}
                <Warnings />
                <PendingExperiments />
                <Controls brief={!wide} />
                {(wide || tab === "steps") && mayWrite && <Composer />}
              </>
            )}
          </section>
        </Tabs.Root>
      </main>
      <StatusLine />
      <Dialogs />
      <InstructionsSaver />
    </div>
  );
}
