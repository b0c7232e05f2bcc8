import { onDemand } from "@/components/on-demand";
import { unlessIdle } from "@/lab/commands/command";
import type { Feature, Slots } from "@/lab/feature";
import { inLesson } from "@/lab/level";
import { act } from "@/lab/session/actions";
import { useLab, useSession } from "@/lab/session/store";
import { dialogOnDemand, openDialog } from "@/lab/view";
import { recordedModel } from "@/lib/recorded";
import { isTeacher, may } from "@/lib/visitor";

const LessonStartDialog = dialogOnDemand(async () => (await import("./start-dialog")).LessonStartDialog);
const Coach = onDemand(async () => (await import("./coach")).Coach);

const CoachInLesson = () => useSession(inLesson) && <Coach />;

const RecordingLabel = onDemand(async () => (await import("./tape")).RecordingLabel);
const OffTape = onDemand(async () => (await import("./tape")).OffTape);

function IfRecorded({ take }: Slots["stepFacts"]) {
  const model = recordedModel(take.modelId);
  return model && <RecordingLabel model={model} />;
}

function IfOffTape() {
  const message = useLab((lab) => lab.offTape);
  return message && <OffTape message={message} />;
}

export const lessons = {
  commands: {
    putBack: {
      label: "Put the cards back",
      title: "Put the cards back as the recording last had them",
      offered: ({ session }) => recordedModel(session.selectedModel) !== undefined,
      blocked: unlessIdle,
      run: () => act({ type: "lesson:put-back" }),
    },
    lessons: {
      label: "Lessons and progress",
      slash: "lessons",
      offered: () => may("lessons"),
      run: () => location.assign("/lessons"),
    },
    makeLesson: {
      label: "Make a lesson from this session",
      offered: ({ lab, session }) => isTeacher && !lab.shared && session.kind === "lab",
      run: () => openDialog(<LessonStartDialog />),
    },
  },
  slots: { aboveColumns: CoachInLesson, stepFacts: IfRecorded, aboveControls: IfOffTape },
} satisfies Feature;
