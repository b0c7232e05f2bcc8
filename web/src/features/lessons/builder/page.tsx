import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { useState } from "react";
import { AppMenu, Intro, Page } from "@/components/page";
import { Button, buttonClass } from "@/components/ui/button";
import { DraftNotice } from "@/components/ui/draft-notice";
import { SelectField, TextArea, TextField } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { LoadError, Notice } from "@/components/ui/notice";
import { Fault } from "@/lib/api";
import { useDraft } from "@/lib/drafts";
import { useGoToSession } from "@/lib/go-to-session";
import { useResource, useTask } from "@/lib/hooks";
import { notify, report } from "@/lib/notify";
import type { LessonEditor, LessonForm } from "@/lib/wire.gen";
import { AfreshDialog } from "../afresh-dialog";
import { lessons, levelName } from "../api";
import { type Editing, grows, itemId, More, Section, textOf } from "./parts";
import { Start } from "./start";
import { Tasks } from "./tasks";

export function BuilderPage() {
  const from = useSearch({ from: "/lesson-builder" });
  const draftKey = `lesson/${from.lesson ?? ""}/${from.session ?? ""}/${from.snapshot ?? ""}`;
  const bar = (
    <>
      <Link to="/lessons" className={buttonClass("link")}>
        All lessons
      </Link>
      <AppMenu />
    </>
  );
  return (
    <Page title="Build a lesson" bar={bar}>
      <Intro title="Build a lesson">
        Write its tasks, and play it yourself. No class sees a new lesson until you assign it, under the class’s Unit.
      </Intro>
      <Loaded key={draftKey} draftKey={draftKey} from={from} />
    </Page>
  );
}

function Loaded({ draftKey, from }: { draftKey: string; from: Parameters<typeof lessons.form>[0] }) {
  const editor = useResource(lessons.form, [from]);
  if (!editor.data) return <LoadError resource={editor} />;
  return <Builder draftKey={draftKey} editor={editor.data} reload={editor.reload} />;
}

const outline = ({ title, tasks }: LessonForm) =>
  [title, ...tasks.map(({ text }, n) => `${n + 1}. ${text}`)].join("\n");

type Then = "play" | "close";

function Builder({ draftKey, editor, reload }: { draftKey: string; editor: LessonEditor; reload: () => void }) {
  const { version, levels } = editor;
  const draft = useDraft(draftKey, editor.form, { fresh: !version });
  const form: Editing<LessonForm> = {
    value: draft.value,
    change: (fields) => draft.set({ ...draft.value, ...fields }),
  };
  const saving = useTask();
  const [held, setHeld] = useState<Then>();
  const navigate = useNavigate();
  const open = useGoToSession();

  const discard = () => {
    draft.discard();
    notify("What you typed is discarded.", "info", async () => draft.set(draft.value));
  };
  const explain = (error: Fault) => {
    const [, noun, number] = /^(Task|Card) (\d+)/.exec(error.message) ?? [];
    if (noun && number) document.getElementById(itemId(noun, number))?.focus();
    if (error.code === "conflict") reload();
    throw error;
  };
  const save = async (then: Then, afresh = false) => {
    if (draft.clash) throw new Fault("conflict", "Choose between your version and the saved one first.");
    const saved = await lessons.save({ form: draft.value, version, afresh }).catch(explain);
    if (saved.held) return setHeld(then);
    const session = then === "play" && (await lessons.start(saved.id, "afresh").catch(report));
    await (session ? open(session) : navigate({ to: "/lessons" }));
    draft.discard();
    notify(`“${saved.title}” is saved.${saved.draft ? " It is a draft until you assign it to a class." : ""}`);
  };

  return (
    <>
      <Form
        className="flex flex-col gap-8 [&_:is(input,textarea,select,button,summary)]:scroll-mb-24"
        onSubmit={() => saving.run(() => save("play"))}
        onKeyDown={stayOnEnter}
      >
        {!draft.clash && <DraftNotice draft={{ ...draft, discard }} />}
        <div className="grid gap-3 sm:grid-cols-[2fr_1fr]">
          <TextField label="Title" required maxLength={100} {...textOf(form, "title")} />
          <SelectField
            label="Level"
            hint="Higher levels show more controls."
            value={String(form.value.level)}
            options={levels.map((level) => [String(level.number), levelName(level)])}
            onChange={(level) => form.change({ level: Number(level) })}
          />
        </div>
        <Start {...form} labTools={editor.tools} />
        <Tasks {...form} />
        <Extras {...form} />
        <div className="sticky bottom-0 -mx-4 flex flex-col gap-2 border-t bg-paper px-4 py-2">
          {draft.clash && <DraftNotice draft={draft} describe={outline} />}
          {saving.error && !draft.clash && <Notice tone="danger">{saving.error.message}</Notice>}
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
            <Button type="submit" variant="primary" aria-disabled={saving.working}>
              Save and play
            </Button>
            <Button aria-disabled={saving.working} onClick={() => saving.run(() => save("close"))}>
              Save and close
            </Button>
            {draft.unsaved && <span className="text-muted text-sm">Not saved yet</span>}
          </div>
        </div>
      </Form>
      {held && (
        <AfreshDialog title={draft.value.title} onSubmit={() => save(held, true)} onClose={() => setHeld(undefined)} />
      )}
    </>
  );
}

/** Enter in a box must not save a half-written lesson and leave the page. */
function stayOnEnter(event: React.KeyboardEvent) {
  if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
}

function Extras(form: Editing<LessonForm>) {
  return (
    <Section title="Optional">
      <TextField label="A summary, for the list of lessons" {...textOf(form, "summary")} />
      <TextArea label="A story, shown beside the first task" {...grows} {...textOf(form, "story")} />
      <div className="grid gap-3 sm:grid-cols-[2fr_1fr]">
        <TextField label="Said at the end, if every first guess was right" {...textOf(form, "earned")} />
        <TextField
          label="Token limit"
          type="number"
          min={1}
          value={form.value.tokenLimit || ""}
          onChange={(limit) => form.change({ tokenLimit: Math.trunc(Number(limit)) })}
        />
      </div>
      <More {...form} example='needs = "a model that can call tools."' />
    </Section>
  );
}
