import { type ComponentType, createContext, type ReactNode, use } from "react";
import type { Card, Facts, MessageSendCommand, Step, Take, TakeName } from "@/lib/wire.gen";
import type { LabCommand } from "./commands/command";
import type { Session } from "./session/session";

/** What a feature adds to the lab. shell/features.ts lists them, and their order there is their order on the screen. */
export interface Feature {
  commands?: Record<string, LabCommand>;
  /** Changes other features' commands, for a feature that comes only with one kind of session. */
  adjusts?: Record<string, (usual: LabCommand) => Partial<LabCommand>>;
  tabs?: Tab[];
  slots?: { [Name in keyof Slots]?: ComponentType<Slots[Name]> };
  /** Runs when a session is opened. What it returns runs when the session is left. */
  onOpen?: (sessionId: string) => () => void;
  /** Draws a card among the steps in place of its usual form, or returns nothing. */
  drawCard?: (card: Card) => ReactNode;
  /** Gives each block of code in a reply a "Run this". */
  runCode?: (language: string, code: string) => unknown;
  /** Fields to send with each message. */
  messageFields?: (session: Session) => Partial<MessageSendCommand>;
  /** Called once a message is a card. By returning a promise it takes over the step that would follow. */
  afterMessage?: (thenStep: boolean) => Promise<void> | undefined;
}

export interface Tab {
  id: string;
  label: string;
  content: ReactNode;
  /** The tab shows at the levels of a lesson at which this command does. */
  command?: string;
}

/** The places in the lab that features fill, each with the props that it gives them. */
export interface Slots {
  belowHeader: object;
  /** Among the notices about the whole session. */
  banner: object;
  aboveColumns: object;
  aboveInstructions: object;
  /** Beside the buttons that take a step. */
  aboveControls: object;
  /** In place of the message box. */
  composer: { children: ReactNode };
  /** In place of the invitation to take a first step. */
  firstStep: { children: ReactNode };
  /** Under a card's text, on the board. */
  cardNote: { card: Card };
  /** Among the buttons of the selected cards. */
  cardActions: { inContext: boolean; single?: boolean };
  /** What a tool call did, beside the text that the model is sent. */
  cardFacts: { facts: Facts };
  /** Before a step. After the last, it is given the number of the step to come. */
  aboveStep: { stepNumber: number };
  /** After a step's headline. */
  stepFacts: { take: Take };
  belowOutput: { step: Step; take: Take; output: Card[] };
  /** In the footer of a step that called the model. */
  stepActions: { step: Step; take: Take };
  /** After "What it saw". */
  stepLinks: { step: Step; take: Take };
  belowStep: { step: Step };
  /** Offers to save a take as a test. The experiment fills in its check. */
  saveTest: { of: TakeName; experimentId?: string };
  /** Asks whether the model will say these words. Waiting is set while a guess awaits its answer. */
  guess: { words: string; waiting: boolean };
  /** Starts the secret tests of a lesson's present task. */
  runCases: object;
  /** The way to the cell of a lesson's present task. AfterRun is set if the task before was met by a run. */
  taskCell: { afterRun: boolean };
  /** The dialog that opens when a step is asked for and there is no model. */
  noModel: object;
}

export const Features = createContext<Feature[]>([]);

/** Children are what shows where no feature fills the slot. One that does is given them too. */
export function Slot<Name extends keyof Slots>({ name, ...props }: { name: Name } & Slots[Name]) {
  // The list never changes, so its places serve as keys.
  const parts = [
    ...use(Features)
      .filter(({ slots }) => slots?.[name])
      .entries(),
  ].map(([place, { slots }]) => {
    const Part = slots?.[name] as ComponentType<object>;
    return <Part key={place} {...props} />;
  });
  return parts.length > 0 ? parts : (props as { children?: ReactNode }).children;
}

/** The shell declares its list here, so that the compiler checks command ids without an import of any feature. */
// biome-ignore lint/suspicious/noEmptyInterface: only an interface can be added to from another file
export interface Register {}

type IdsOf<F> = F extends { commands: infer Commands } ? keyof Commands & string : never;

export type CommandId = Register extends { features: (infer F)[] } ? IdsOf<F> : never;
