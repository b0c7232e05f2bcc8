// Which controls a lesson shows at which level. Outside a lesson, everything shows.

import { lessonsOnly } from "@/lib/visitor";
import type { CommandId } from "./feature";
import type { Session } from "./session/session";
import { type LabState, useLab } from "./session/store";
import { useView, type View } from "./view";

export const inLesson = ({ origin, imported }: Session) => origin?.kind === "lesson" && !imported;

function levelOf({ session, shared }: LabState): number {
  return session && inLesson(session) && !shared ? (session.origin?.level ?? 0) : Infinity;
}

/** A command, or a part of the screen, that a lesson can ask for. */
type Control = CommandId | "instructions" | "meter";

/** Controls that come with one that a lesson needs. */
const along: Partial<Record<Control, Control>> = { up: "move", down: "move", undo: "move", showInRequest: "request" };

/** The level whose controls show, which is above all levels where the lesson needs one of those that are named. */
function levelFor(controls: Control[], atStart: number, { showEverything, lesson }: View): number {
  const needed = controls.some((control) => lesson?.controls.includes(along[control] ?? control));
  return showEverything || needed ? Infinity : Math.max(atStart, lesson?.level ?? 0);
}

/** Without free talk, a way of writing is there only while the lesson needs it. The server holds to the same list. */
export const mayType = (way: string, { shared }: Pick<LabState, "shared">, { lesson }: View = useView.getState()) =>
  !lessonsOnly || Boolean(shared) || !ways.includes(way) || lesson?.typing?.includes(way) === true;

const ways = ["message", "edit", "instructions", "attach", "defineTool"];

export function useMayType(way: string): boolean {
  const shared = useLab((lab) => lab.shared);
  return useView((view) => mayType(way, { shared }, view));
}

export const revealed = ({ id, level = 0 }: { id: CommandId; level?: number }, lab: LabState) =>
  mayType(id, lab) && level <= levelFor([id], levelOf(lab), useView.getState());

/** The level by which a part of the screen shows. Name the controls that it holds. */
export function useLevel(...controls: Control[]): number {
  const atStart = useLab(levelOf);
  return useView((view) => levelFor(controls, atStart, view));
}

/** Whether no task of the lesson needs a step, and either it has come to its cells or there is no model to try on the side. */
export function useStepless(): boolean {
  const noModel = useLab(({ session }) => !session?.selectedModel);
  return useView(({ lesson }) => {
    const tasks = lesson?.tasks ?? [];
    const own = tasks.length > 0 && tasks.every(({ kind }) => ["cell", "choose", "write"].includes(kind));
    return own && (noModel || Boolean(lesson?.cells));
  });
}
