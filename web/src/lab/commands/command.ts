import type { Session } from "@/lab/session/session";
import { isBusy, type LabState } from "@/lab/session/store";
import type { Card } from "@/lib/wire.gen";

/** All that a command may look at. */
export interface Scene {
  lab: LabState;
  session: Session;
  /** The selected cards: those in context first, in order, and then the offstage ones. */
  selected: { all: Card[]; inContext: string[]; offstage: string[] };
}

/** One thing a person can ask for. The same entry serves its button, key, palette row and slash form. */
export interface LabCommand {
  /** Says what will happen. */
  label: string | ((scene: Scene) => string);
  /** Names the command where the label is too short or changes. */
  title?: string;
  keys?: string;
  /** Where the keys work. The default is everywhere outside dialogs. */
  scope?: "outside-text" | "card";
  /** Typed after a slash in the message box. */
  slash?: string;
  /** Names the words that may follow the slash form. */
  argument?: string;
  /** Its button takes only the first click of several, since by the second the step or the button is another. */
  once?: boolean;
  /** Its button appears under the pointer that started a step, so it waits out a double tap. */
  interrupts?: boolean;
  /** The first level of a lesson at which it shows. The default is 0. */
  level?: number;
  /** Leaves it out of buttons, menus, the palette and the slash forms where it makes no sense. */
  offered?: (scene: Scene) => boolean;
  /** Why it cannot run now, in words for people. */
  blocked?: (scene: Scene) => string | false | undefined;
  run: (scene: Scene, argument?: string) => unknown;
}

export const whileOffline = ({ lab }: Scene) =>
  lab.shared === "watch"
    ? "You are watching this session, so you cannot change it."
    : lab.link !== "open" && "Glassbox is not connected. Wait for it to come back.";

export const unlessHost = ({ lab }: Scene) => lab.shared && "Only the owner of this session can change that.";

export const whileRunning = ({ lab }: Scene) => isBusy(lab) && "A step is running. Wait for it to end, or stop it.";

export const unlessIdle = (scene: Scene) => whileOffline(scene) || whileRunning(scene);

export const needsContext = ({ selected }: Scene) =>
  selected.inContext.length === 0 && "Select a card in context first.";
