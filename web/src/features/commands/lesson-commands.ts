import { openDialog } from "@/features/lab/view";
import { may, role } from "@/lib/visitor";
import type { LabCommand } from "./command";

export const lessonCommands = {
  lessons: {
    label: "Lessons and progress",
    slash: "lessons",
    offered: () => may("lessons"),
    run: () => location.assign("/lessons"),
  },
  makeLesson: {
    label: "Make a lesson from a snapshot",
    offered: ({ lab, session }) => role === "owner" && !lab.shared && !session.workspace,
    blocked: ({ session }) => session.snapshots.length === 0 && "Save a snapshot first. The lesson starts from it.",
    run: () => openDialog({ kind: "lesson" }),
  },
} satisfies Record<string, LabCommand>;
