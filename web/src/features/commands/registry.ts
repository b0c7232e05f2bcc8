import { useSyncExternalStore } from "react";
import { useView } from "@/features/lab/view";
import { mayType, revealed } from "@/features/lessons/reveal";
import { pickCards, type Session } from "@/features/session/session";
import { shown, useLab } from "@/features/session/store";
import { moveOn, notify, report } from "@/lib/notify";
import { cardCommands } from "./card-commands";
import { cellCommands } from "./cell-commands";
import { codingCommands } from "./coding-commands";
import type { LabCommand, Scene } from "./command";
import { experimentCommands } from "./experiment-commands";
import { lessonCommands } from "./lesson-commands";
import { libraryCommands } from "./library-commands";
import { modelCommands } from "./model-commands";
import { sessionCommands } from "./session-commands";
import { stepCommands } from "./step-commands";

const entries = {
  ...stepCommands,
  ...cardCommands,
  ...cellCommands,
  ...experimentCommands,
  ...codingCommands,
  ...modelCommands,
  ...sessionCommands,
  ...libraryCommands,
  ...lessonCommands,
};

export type CommandId = keyof typeof entries;

export const commands: Record<CommandId, LabCommand> = entries;

export const commandList = Object.entries(commands).map(([id, command]) => ({
  ...command,
  id: id as CommandId,
  title: command.title ?? String(command.label),
}));

export type ListedCommand = (typeof commandList)[number];

export const isOffered = (id: CommandId, now: Scene) => revealed(id, now.lab) && (commands[id].offered?.(now) ?? true);

export const offeredCommands = () => commandList.filter(({ id }) => isOffered(id, scene()));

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
export function runCommand(id: CommandId, argument?: string, anyLevel = false): boolean {
  moveOn();
  const reason =
    anyLevel || revealed(id, scene().lab)
      ? commands[id].blocked?.(scene())
      : mayType(id, scene().lab)
        ? "That comes in a later level. Switch on Show everything to use it now."
        : "This lesson does not need that now.";
  if (reason) notify(reason);
  else Promise.resolve(commands[id].run(scene(), argument)).catch(report);
  return !reason;
}
