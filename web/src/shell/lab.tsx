import * as Tabs from "@radix-ui/react-tabs";
import { use } from "react";
import { CloseDialog } from "@/components/ui/dialog";
import { Composer } from "@/features/composer/composer";
import { useFileDrop } from "@/features/composer/use-file-drop";
import { Board } from "@/features/context/board";
import { Meter } from "@/features/context/meter";
import { Instructions, InstructionsSaver } from "@/features/instructions/instructions";
import { useModelInfo } from "@/features/models/use-model-info";
import { Banners } from "@/features/status/notices";
import { StatusLine } from "@/features/status/status-line";
import { Controls } from "@/features/steps/controls";
import { useCommands, useScene } from "@/lab/commands/run";
import { Features, Slot, type Tab } from "@/lab/feature";
import { useForecast } from "@/lab/forecast/follow-forecast";
import { inLesson, revealed, useLevel, useMayType, useStepless } from "@/lab/level";
import { useLab, useSession } from "@/lab/session/store";
import { closeDialog, showTab, useView } from "@/lab/view";
import { titleOf } from "@/lib/format";
import { useMedia, useTitle } from "@/lib/hooks";
import { keysMasked } from "@/lib/masked";
import { Header } from "./header";
import { useShortcuts } from "./shortcuts";
import { useKeyboard } from "./use-keyboard";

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
        <Slot name="aboveInstructions" />
        {hasInstructions && <Instructions foldTools />}
        <Cards />
      </div>
    </div>
  );
}

/** The features' tabs that the lesson's level shows, and on a narrow screen that of the cards. */
function useTabs(wide: boolean): Tab[] {
  const all = use(Features).flatMap((feature) => feature.tabs ?? []);
  const commands = useCommands();
  const hidden = useScene(({ lab }) =>
    commands.flatMap((command) => (revealed(command, lab) ? [] : command.id)).join(),
  ).split(",");
  const tabs = all.filter(({ command }) => !command || !hidden.includes(command));
  return wide ? tabs : tabs.toSpliced(1, 0, { id: "cards", label: "Cards", content: <CardsTab /> });
}

const sharedNotes = {
  watch: "You are watching this session live. You can read every card and request, and change nothing.",
  work: "You are working in someone else’s session. They see what you do here.",
};

function OpenDialog() {
  const dialog = useView((view) => view.dialog);
  // A dialog that closes when the server answers may have given its place to another by then.
  const close = () => useView.getState().dialog === dialog && closeDialog();
  return <CloseDialog value={close}>{dialog}</CloseDialog>;
}

export function Lab() {
  const shared = useLab((lab) => lab.shared);
  const maskedKeys = useLab((lab) => lab.maskedKeys);
  const wide = useMedia("(min-width: 60rem)");
  const lesson = useSession(inLesson);
  const stepless = useStepless();
  const mayWrite = useMayType("message");
  const coding = useSession((s) => s.kind === "coding");
  const offered = useTabs(wide);
  const tab = useView((view) => (offered.some((panel) => panel.id === view.tab) ? view.tab : "steps"));
  const mustWrite = useSession((s) => s.steps.length === 0 && s.next.action === "none") && lesson && tab === "cards";
  const asked = useSession((s) => s.questions.length > 0) && lesson;
  const keyboard = useKeyboard();
  useTitle(useSession((s) => (s.held ? "Held: " : "") + titleOf(s)));
  useShortcuts();
  useFileDrop();
  useModelInfo();
  useForecast();
  return (
    <div
      data-typing={keyboard?.part}
      style={keyboard && { height: keyboard.height, minHeight: 0 }}
      className={`flex h-dvh min-h-[34rem] flex-col ${lesson ? "min-[60rem]:min-h-[40rem]" : ""}`}
    >
      <Header />
      <Slot name="belowHeader" />
      <Banners />
      <Slot name="aboveColumns" />
      <main
        data-part="work"
        className={`min-h-0 flex-1 in-data-[typing=lesson]:hidden ${wide ? "grid grid-cols-[46fr_54fr] grid-rows-1" : "flex flex-col"}`}
      >
        {wide && (
          <div className="flex min-w-0 flex-col gap-3 border-r px-4 py-3.5">
            <Slot name="aboveInstructions" />
            <Instructions foldTools={coding} />
            <Cards />
          </div>
        )}
        <Tabs.Root value={tab} onValueChange={showTab} className="flex min-h-0 min-w-0 flex-1 flex-col bg-paper">
          <Tabs.List
            aria-label="Views"
            className="flex shrink-0 flex-wrap border-b px-1 typing:hidden max-sm:text-sm sm:gap-x-2 sm:px-3"
          >
            {offered.map((panel) => (
              <Tabs.Trigger
                key={panel.id}
                value={panel.id}
                className="relative h-10 max-sm:grow rounded-lg px-1 sm:px-2 text-muted -outline-offset-4 after:absolute after:inset-x-2 after:-bottom-px after:h-0.5 hover:text-ink aria-selected:font-semibold aria-selected:text-ink aria-selected:after:bg-accent"
              >
                {panel.label}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          {offered.map((panel) => (
            <Tabs.Content
              key={panel.id}
              value={panel.id}
              tabIndex={-1}
              className="flex min-h-0 flex-1 flex-col outline-none"
            >
              {panel.content}
            </Tabs.Content>
          ))}
          <section
            aria-label="Take a step"
            data-part="message"
            className="flex flex-col gap-2 border-t bg-ground p-2 empty:hidden in-data-[typing=work]:hidden sm:gap-2.5 sm:px-5 sm:py-3.5"
          >
            {shared && (
              <p className="text-muted text-sm">
                {sharedNotes[shared]} {maskedKeys ? `${keysMasked(maskedKeys)}.` : ""}
              </p>
            )}
            {shared !== "watch" && (
              <>
                <Slot name="aboveControls" />
                {!stepless && <Controls brief={!wide} />}
                {(wide || (tab === "steps" && !asked) || mustWrite) && mayWrite && !stepless && (
                  <Slot name="composer">
                    <Composer brief={!wide} />
                  </Slot>
                )}
              </>
            )}
          </section>
        </Tabs.Root>
      </main>
      <StatusLine />
      <OpenDialog />
      <InstructionsSaver />
    </div>
  );
}
