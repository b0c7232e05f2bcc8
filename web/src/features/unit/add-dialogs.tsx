import { useState } from "react";
import { FormDialog } from "@/components/ui/dialog";
import { SelectField, TextArea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { useDraft } from "@/lib/drafts";
import type { Lesson } from "@/lib/wire.gen";
import { cannotFinish } from "./words";

const notYet = "It goes at the end of the unit, and is not open until you open it.";

interface LessonDialogProps {
  lessons: Lesson[];
  noModel: boolean;
  onSubmit: (id: string) => Promise<unknown>;
}

export function LessonDialog({ lessons, noModel, onSubmit }: LessonDialogProps) {
  const ordered = [...lessons.filter((l) => !l.builtIn), ...lessons.filter((l) => l.builtIn)];
  const [id, setId] = useState(ordered[0]?.id ?? "");
  const chosen = lessons.find((lesson) => lesson.id === id);
  return (
    <FormDialog title="Add a lesson" description={notYet} action="Add it" onSubmit={() => onSubmit(id)}>
      <SelectField
        label="Lesson"
        hint={chosen && `${chosen.summary}${chosen.needs ? ` Needs ${chosen.needs}` : ""}`}
        data-autofocus
        value={id}
        options={ordered.map((l) => [l.id, `${l.title} (${l.draft ? "your draft" : `level ${l.level}`})`])}
        onChange={setId}
      />
      {noModel && chosen?.live && <Notice tone="warn">{cannotFinish}</Notice>}
    </FormDialog>
  );
}

interface QuestionDialogProps {
  draftKey: string;
  /** The present wording of a question that is being changed. */
  saved?: string;
  onSubmit: (question: string) => Promise<unknown>;
}

export function QuestionDialog({ draftKey, saved, onSubmit }: QuestionDialogProps) {
  const draft = useDraft(draftKey, saved ?? "", { fresh: saved === undefined });
  return (
    <FormDialog
      title={saved ? "Reword the question" : "Add a research question"}
      description={saved ? "Learners who have started keep the words that they began with." : notYet}
      action={saved ? "Save" : "Add it"}
      draft={draft}
      onSubmit={() => onSubmit(draft.value)}
    >
      <TextArea label="Question" dir="auto" rows={3} required data-autofocus value={draft.value} onChange={draft.set} />
    </FormDialog>
  );
}
