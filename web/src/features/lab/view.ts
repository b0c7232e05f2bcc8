import { create } from "zustand";
import type { TakeRef } from "@/lib/api";
import type { TakeName } from "@/lib/wire.gen";

export type Tab = "steps" | "cards" | "request" | "compare" | "branches" | "trace";

export type OpenDialog =
  | { kind: "read" | "edit"; cardId: string }
  | { kind: "sent" | "raw"; take: TakeRef }
  | { kind: "branch" | "rewind"; fromStep?: number }
  | { kind: "step"; stepNumber: number }
  | { kind: "changes" | "secrets" | "share" | "lesson" }
  | { kind: "library" | "import" }
  | { kind: "experiment"; experiment: "predict" | "record" }
  | { kind: "experiment"; experiment: "why" | "repeat" | "tokens"; of: TakeName }
  | { kind: "tool"; name?: string }
  | { kind: "snapshot" | "restore" | "rename" | "setup" | "model" | "tuning" | "budget" | "keys" | "palette" };

/** What this tab is looking at. None of it is stored or shared. */
export interface View {
  /** Only a narrow screen has the tab "cards". */
  tab: Tab;
  dialog?: OpenDialog;
  selection: string[];
  /** The stored choice to see every control in a lesson, once it is known. */
  showEverything?: boolean;
  /** The lesson's present level, and the controls that its tasks need, once they are known. */
  lesson?: { level: number; controls: string[]; typing?: string[] };
  /** Asks the lists to unfold a card and scroll to it. Each request is a new object. */
  reveal?: { cardId: string; focus: boolean };
  /** Sides B and A of the tab "compare". */
  comparing?: TakeName;
  against?: TakeName;
  /** What the open result of Why? says about each card, by id. */
  marks?: Map<string, { text: string; strong: boolean }>;
}

export const useView = create<View>(() => ({ tab: "steps", selection: [] }));

export const resetView = () => useView.setState(useView.getInitialState(), true);
export const showTab = (tab: Tab) => useView.setState({ tab });
export const openDialog = (dialog: OpenDialog) => useView.setState({ dialog });
export const closeDialog = () => useView.setState({ dialog: undefined });
export const select = (selection: string[]) => useView.setState({ selection });
export const reveal = (cardId: string, focus: boolean) => useView.setState({ reveal: { cardId, focus } });
