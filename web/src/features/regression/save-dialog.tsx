import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Choices } from "@/components/ui/choices";
import { Dialog } from "@/components/ui/dialog";
import { TextArea, TextField } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { LoadError, Notice } from "@/components/ui/notice";
import { inSession } from "@/lab/session/store";
import { closeDialog } from "@/lab/view";
import { saveFile } from "@/lib/browser";
import { useDraft } from "@/lib/drafts";
import { plural, takeLabel } from "@/lib/format";
import { useResource, useTask } from "@/lib/hooks";
import type { SavedTest, TestDraft, TestTrial } from "@/lib/wire.gen";
import { draftTest, type Source, saveTest, tryTest } from "./api";
import { Saved } from "./saved";

export function SaveDialog(source: Source) {
  const draft = useResource(draftTest, [source]);
  const [saved, setSaved] = useState<SavedTest>();
  return (
    <Dialog
      holdsInput
      width="medium"
      title={`Save as test (${takeLabel(source.of)})`}
      description={`Keeps this step's request${draft.data?.fixed ? " with your fix" : ""}, so that glassbox test can send it again. Secrets are masked.`}
    >
      <LoadError resource={draft} />
      {saved ? (
        <Saved {...saved} />
      ) : draft.data ? (
        <TestForm source={source} filled={draft.data} onSaved={setSaved} />
      ) : (
        draft.loading && <p className="text-muted text-sm">Looking for the project's prompt file…</p>
      )}
    </Dialog>
  );
}

const rates: [number, string][] = [
  [0.5, "half"],
  [0.8, "80%"],
  [0.9, "90%"],
  [0.95, "95%"],
  [1, "every one"],
];

interface TestFormProps {
  source: Source;
  filled: TestDraft;
  onSaved: (saved: SavedTest) => void;
}

function TestForm({ source, filled, onSaved }: TestFormProps) {
  const { name, passRate, checks, folder = "", instructions = "" } = filled;
  const { of, experimentId = "" } = source;
  const form = useDraft(
    inSession(`test:${of.branchId}:${of.step}:${of.take}:${experimentId}`),
    { name, passRate, folder, instructions, check: checks[0]?.lines.trim() ?? "" },
    { fresh: true },
  );
  const ask = form.value;
  const trial = useResource(tryTest, [source, { ...ask, name: "", folder: "" }]);
  const task = useTask();
  const field = (key: "name" | "folder" | "instructions" | "check") => ({
    value: ask[key],
    onChange: (text: string) => form.set({ ...ask, [key]: text }),
    spellCheck: false,
  });
  const finish = (download: boolean) =>
    task.run(async () => {
      const saved = await saveTest(source, download ? { ...ask, folder: "" } : ask);
      if (download) for (const { path, text } of [saved.test, saved.request]) saveFile(path, new Blob([text]));
      form.discard();
      onSaved(saved);
    });
  return (
    <Form className="flex flex-col gap-3" onSubmit={() => finish(!folder)}>
      {filled.caveat && <Notice tone="warn">{filled.caveat}</Notice>}
      {checks.length > 0 && (
        <Choices
          legend="The model must…"
          options={checks.map(({ lines, will }) => [lines.trim(), will])}
          value={ask.check}
          onChange={field("check").onChange}
        />
      )}
      <TextArea
        label="Check"
        hint={'For example: says = ["yes"], omits = ["sorry"], calls = "refund", args.amount = 49.99. One to a line.'}
        className="font-data"
        rows={3}
        required
        data-autofocus
        {...field("check")}
      />
      {ask.check.trim() && trial.data && <OwnReply {...trial.data} fixed={filled.fixed} />}
      <LoadError resource={trial} />
      <div>
        <Choices
          legend="In how many replies, at least?"
          options={rates}
          value={ask.passRate}
          onChange={(passRate) => form.set({ ...ask, passRate })}
        />
        <p className="mt-1 min-h-4 text-muted text-xs">
          {trial.data?.runs && `A pass takes ${plural(trial.data.runs, "call")} or more. A clear failure takes fewer.`}
        </p>
      </div>
      <TextField
        label="Prompt file (optional)"
        hint={
          trial.data?.instructions ?? "The file that your agent reads its instructions from. The test then guards it."
        }
        className="font-data"
        {...field("instructions")}
      />
      <div className="grid gap-3 sm:grid-cols-[1fr_2fr]">
        <TextField label="Name" required {...field("name")} />
        {folder && <TextField label="Folder" className="font-data" required {...field("folder")} />}
      </div>
      {task.error && <Notice tone="danger">{task.error.message}</Notice>}
      <div className="flex flex-wrap gap-2 pt-1">
        {folder && <Button onClick={() => finish(true)}>Download</Button>}
        <Button className="ml-auto" onClick={closeDialog}>
          Cancel
        </Button>
        <Button type="submit" variant="primary" aria-disabled={task.working}>
          {folder ? "Save the test" : "Download the test"}
        </Button>
      </div>
    </Form>
  );
}

function OwnReply({ problem, will, missed, fixed }: TestTrial & { fixed?: boolean }) {
  if (problem) return <Notice tone="warn">{problem}</Notice>;
  return (
    <Notice tone="info">
      A reply must {will}.{" "}
      <b className="font-semibold">
        {fixed ? "The reply after the fix" : "This step's reply"} {missed ? "fails" : "passes"}.
      </b>{" "}
      {missed}
    </Notice>
  );
}
