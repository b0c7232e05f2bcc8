import { Choices } from "@/components/ui/choices";
import { FormDialog } from "@/components/ui/dialog";
import { TextArea, TextField } from "@/components/ui/field";
import { inSession, shown, useSession } from "@/lab/session/store";
import { useDraft } from "@/lib/drafts";
import { notify } from "@/lib/notify";
import type { LessonDraft } from "@/lib/wire.gen";
import { lessons } from "./api";

const levels = ["Watch", "Context", "Instructions", "Budgeting", "Composition"].map((name, i): [number, string] => [
  i + 1,
  `${i + 1} ${name}`,
]);

export function MakeLessonDialog() {
  const snapshots = useSession((s) => s.snapshots);
  const blank: LessonDraft = { snapshotId: snapshots.at(-1)?.id ?? "", title: "", level: 2, task: "" };
  const form = useDraft(inSession("lesson"), blank, { fresh: true });
  const draft = form.value;
  const set = (change: Partial<LessonDraft>) => form.set({ ...draft, ...change });
  const text = (name: "title" | "task" | "hint" | "says" | "omits") => ({
    value: draft[name] ?? "",
    onChange: (value: string) => set({ [name]: value }),
  });
  const make = async () => {
    const { title } = await lessons.make(shown().sessionId, draft);
    notify(`“${title}” is now on the Lessons page. It is a draft until you assign it to a class.`);
  };
  return (
    <FormDialog
      width="medium"
      title="Make a lesson from a snapshot"
      description="Each learner who is assigned it gets a copy of the snapshot’s instructions, tools and cards, the offstage ones too."
      action="Add the lesson"
      draft={form}
      onSubmit={make}
    >
      <Choices
        legend="Snapshot"
        value={draft.snapshotId}
        options={snapshots.map(({ id, name }) => [id, name])}
        onChange={(snapshotId) => set({ snapshotId })}
      />
      <TextField label="Title" required data-autofocus {...text("title")} />
      <TextArea label="What should the learner do?" required rows={2} {...text("task")} />
      <div className="grid gap-3 sm:grid-cols-2">
        <TextField
          label="Done when the answer says"
          hint="Whole words. Write 8|eight for either, and leak* for a word's beginning."
          {...text("says")}
        />
        <TextField label="…and does not say" hint="Fill in at least one of the two." {...text("omits")} />
        <TextField label="Hint (optional)" {...text("hint")} />
        <TextField
          label="Token limit (optional)"
          type="number"
          min={1}
          value={draft.tokenLimit ?? ""}
          onChange={(value) => set({ tokenLimit: value ? Number(value) : undefined })}
        />
      </div>
      <Choices
        legend="Level, which decides the controls that show, besides those that the task names"
        value={draft.level}
        options={levels}
        onChange={(level) => set({ level })}
      />
    </FormDialog>
  );
}
