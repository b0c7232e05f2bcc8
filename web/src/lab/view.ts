import { type ComponentType, createElement, type ReactNode } from "react";
import { create } from "zustand";
import { onDemand } from "@/components/on-demand";
import { useWindowEvent } from "@/lib/hooks";
import type { LessonCell, LessonTask } from "@/lib/wire.gen";
import type { Session } from "./session/session";

/** What this tab is looking at. None of it is stored or shared. */
export interface View {
  /** Only a narrow screen has the tab "cards". */
  tab: string;
  dialog?: ReactNode;
  selection: string[];
  /** The stored choice to see every control in a lesson, once it is known. */
  showEverything?: boolean;
  /** The lesson's present level, and the controls that its tasks need, once they are known. */
  lesson?: { level: number; controls: string[]; typing?: string[]; cells?: LessonCell[]; tasks?: LessonTask[] };
  /** Asks the lists to unfold a card and scroll to it. Each request is a new object. */
  reveal?: { cardId: string; focus: boolean };
  /** Asks the steps to scroll to the one with this number. */
  revealStep?: number;
  /** Something that stands among the steps, such as an open cell. Its element needs a key. */
  amongSteps?: { element: ReactNode; stepsAbove: (session: Session) => number };
  /** Notes to show on cards, by id, and on the "instructions", such as those of the open result of Why?. */
  marks?: Map<string, Mark>;
}

export interface Mark {
  text: string;
  strong: boolean;
  /** The words that it is about, if not all. */
  excerpts?: string[];
}

export const useView = create<View>(() => ({ tab: "steps", selection: [] }));

export const resetView = () => useView.setState(useView.getInitialState(), true);
export const showTab = (tab: string) => useView.setState({ tab });
export const openDialog = (dialog: ReactNode) => useView.setState({ dialog });
export const closeDialog = () => useView.setState({ dialog: undefined });
export const select = (selection: string[]) => useView.setState({ selection });
export const reveal = (cardId: string, focus: boolean) => useView.setState({ reveal: { cardId, focus } });

/** Keys meant for a dialog that is on its way must not reach the page behind, where Enter would send them to the model. */
function AwaitingDialog() {
  const onKeyDown = (event: KeyboardEvent) => {
    event.stopPropagation();
    if (event.key === "Escape") closeDialog();
    // The browser keeps its own keys, such as those that reload.
    else if (!event.ctrlKey && !event.metaKey && !/^F\d/.test(event.key)) event.preventDefault();
  };
  useWindowEvent("keydown", onKeyDown, true);
  return null;
}

/** For every dialog but those that open with a key and are typed into at once, which come with the page. */
export const dialogOnDemand = <P extends object>(load: () => Promise<ComponentType<P>>) =>
  onDemand(load, closeDialog, createElement(AwaitingDialog));
