import { onDemand } from "@/components/on-demand";
import type { Feature } from "@/lab/feature";
import { inLesson } from "@/lab/level";
import { useSession } from "@/lab/session/store";
import { dialogOnDemand, openDialog } from "@/lab/view";
import { isTeacher, may } from "@/lib/visitor";

const MakeLessonDialog = dialogOnDemand(async () => (await import("./make-dialog")).MakeLessonDialog);
const Coach = onDemand(async () => (await import("./coach")).Coach);

const CoachInLesson = () => useSession(inLesson) && <Coach />;

export const lessons = {
  commands: {
    lessons: {
      label: "Lessons and progress",
      slash: "lessons",
      offered: () => may("lessons"),
      run: () => location.assign("/lessons"),
    },
    makeLesson: {
      label: "Make a lesson from a snapshot",
      offered: ({ lab, session }) => isTeacher && !lab.shared && session.kind === "lab",
      blocked: ({ session }) => session.snapshots.length === 0 && "Save a snapshot first. The lesson starts from it.",
      run: () => openDialog(<MakeLessonDialog />),
    },
  },
  slots: { aboveColumns: CoachInLesson },
} satisfies Feature;
