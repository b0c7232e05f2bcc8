import { use, useSyncExternalStore } from "react";
import { type CommandId, type Feature, Features } from "@/lab/feature";
import { mayType, revealed } from "@/lab/level";
import { pickCards, type Session } from "@/lab/session/session";
import { shown, useLab } from "@/lab/session/store";
import { useView } from "@/lab/view";
import { moveOn, notify, report } from "@/lib/notify";
import type { LabCommand, Scene } from "./command";

export type ListedCommand = LabCommand & { id: CommandId };

/** Every button asks, and all share one list. */
const listed = new WeakMap<Feature[], ListedCommand[]>();

/** The commands of every feature. */
export function useCommands(): ListedCommand[] {
  const features = use(Features);
  const all =
    listed.get(features) ??
    features.flatMap(({ commands = {} }) =>
      Object.entries(commands).map(([id, command]) => ({ ...command, id: id as CommandId })),
    );
  listed.set(features, all);
  return all;
}

export const commandTitle = ({ title, label }: LabCommand) => title ?? String(label);

export const isOffered = (command: ListedCommand, now = scene()) =>
  revealed(command, now.lab) && (command.offered?.(now) ?? true);

const nothing: Scene["selected"] = { all: [], inContext: [], offstage: [] };

function selectedIn(session: Session, selection: string[]): Scene["selected"] {
  if (selection.length === 0) return nothing;
  const chosen = new Set(selection);
  const inContext = session.contextIds.filter((id) => chosen.delete(id));
  const offstage = [...session.cards.keys()].filter((id) => chosen.has(id));
  return { inContext, offstage, all: pickCards(session.cards, [...inContext, ...offstage]) };
}

let cached: (Scene & { selection: string[] }) | undefined;

export function scene(): Scene {
  const lab = useLab.getState();
  const { selection } = useView.getState();
  if (cached?.lab !== lab || cached.selection !== selection) {
    const session = shown(lab);
    cached = { lab, selection, session, selected: selectedIn(session, selection) };
  }
  return cached;
}

function subscribe(onChange: () => void): () => void {
  const stops = [useLab.subscribe(onChange), useView.subscribe(onChange)];
  return () => {
    for (const stop of stops) stop();
  };
}

export const useScene = <T>(read: (scene: Scene) => T): T => useSyncExternalStore(subscribe, () => read(scene()));

export const labelOf = ({ label }: LabCommand, now: Scene) => (typeof label === "string" ? label : label(now));

/** Runs a command, or tells the person why it cannot run. Reports whether it started. */
export function runCommand(command: ListedCommand, argument?: string, anyLevel = false): boolean {
  moveOn();
  const reason =
    anyLevel || revealed(command, scene().lab)
      ? command.blocked?.(scene())
      : mayType(command.id, scene().lab)
        ? "That comes in a later level. Switch on Show everything to use it now."
        : "This lesson does not need that now.";
  if (reason) notify(reason);
  else Promise.resolve(command.run(scene(), argument)).catch(report);
  return !reason;
}
