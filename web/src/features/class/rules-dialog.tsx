import { type ReactNode, useState } from "react";
import { FormDialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { SelectField, TextField } from "@/components/ui/field";
import { LoadError, Notice } from "@/components/ui/notice";
import { api } from "@/lib/api";
import { useDraft } from "@/lib/drafts";
import { keptText } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import type { ClassEntry, ModelInfo } from "@/lib/wire.gen";
import { Amount, CapFields } from "./amounts";
import { classes } from "./api";
import { Check } from "./check";
import { SafetyRules } from "./safety-rules";
import { capText, hasLessons, type Surface, surfaceWords } from "./words";

type Change = (part: Partial<ClassEntry>) => void;

interface PartProps {
  entry: ClassEntry;
  change: Change;
}

function Group({ legend, children }: { legend: string; children: ReactNode }) {
  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="mb-1 font-semibold">{legend}</legend>
      {children}
    </fieldset>
  );
}

/** Switching one on or off takes along what cannot stand without it. */
function withSurface(entry: ClassEntry, surface: Surface, on: boolean): Partial<ClassEntry> {
  const inLab: Surface[] = ["lab", "cells", "sharing"];
  const needs: Surface[] = inLab.includes(surface) ? ["lessons", "lab"] : [];
  if (on) return { surfaces: [...entry.surfaces, surface, ...needs] };
  const gone = surface === "lessons" ? [surface, ...inLab] : surface === "lab" ? inLab : [surface];
  const surfaces = (hasLessons(entry) ? [...entry.surfaces, "lessons" as const] : entry.surfaces).filter(
    (other) => !gone.includes(other),
  );
  return {
    surfaces,
    question: surface === "research" ? "" : entry.question,
    lesson: surface === "lessons" ? "" : entry.lesson,
  };
}

function LessonChoice({ entry, change }: PartProps) {
  const list = useResource(classes.lessons);
  const all = list.data?.lessons ?? [];
  return (
    <>
      <SelectField
        label="A lesson for everyone (optional)"
        hint="The link opens it. The other lessons stay open too."
        value={entry.lesson}
        options={all.map(({ id, level, title }) => [id, `${level > 0 ? `Level ${level}` : "First visit"}: ${title}`])}
        onChange={(lesson) => change({ lesson, question: "" })}
      >
        <option value="">None</option>
        {entry.lesson && !all.some(({ id }) => id === entry.lesson) && (
          <option value={entry.lesson}>{entry.lesson}</option>
        )}
      </SelectField>
      <LoadError resource={list} />
    </>
  );
}

function Surfaces({ entry, change }: PartProps) {
  return (
    <Group legend="What they can use">
      <div className="grid gap-2 sm:grid-cols-2">
        {(Object.keys(surfaceWords) as Surface[]).map((surface) => (
          <Check
            key={surface}
            checked={surface === "lessons" ? hasLessons(entry) : entry.surfaces.includes(surface)}
            hint={surfaceWords[surface].hint}
            onChange={(on) => change(withSurface(entry, surface, on))}
          >
            {surfaceWords[surface].name}
          </Check>
        ))}
      </div>
      {hasLessons(entry) && <LessonChoice entry={entry} change={change} />}
      {entry.surfaces.includes("research") && !entry.lesson && (
        <TextField
          label="A question for everyone (optional)"
          hint="New research starts with it, and each learner can make it their own."
          value={entry.question}
          onChange={(question) => change({ question })}
        />
      )}
    </Group>
  );
}

function priceText({ price }: Partial<ModelInfo>): string {
  if (!price) return "Price unknown, so only caps in tokens can hold it";
  return price.output === 0 ? "Free" : `$${price.input} to read and $${price.output} to write a million tokens`;
}

function Models({ entry, change }: PartProps) {
  const list = useResource(api.models);
  const known = list.data?.models ?? [];
  const others = known.filter(({ name }) => !entry.models.includes(name));
  return (
    <Group legend="Models">
      {entry.models.map((name, place) => (
        <Check
          key={name}
          checked
          hint={`${place === 0 ? "They start with this one. " : ""}${priceText(known.find((m) => m.name === name) ?? {})}`}
          onChange={() => change({ models: entry.models.filter((other) => other !== name) })}
        >
          {name}
        </Check>
      ))}
      <SelectField
        label="Allow a model"
        hint={entry.models.length === 0 && "With none chosen, they get the default model alone."}
        value=""
        options={[["", list.loading ? "Asking for the list…" : "Choose…"], ...others.map(({ name }) => name)]}
        onChange={(name) => change({ models: [...entry.models, name] })}
      />
      <LoadError resource={list} />
    </Group>
  );
}

function Limits({ entry, change, shared }: PartProps & { shared?: boolean }) {
  return (
    <Group legend="Limits">
      <div className="grid grid-cols-2 gap-x-3 gap-y-2">
        <CapFields whose="Each learner" cap={entry.learner_cap} onChange={(learner_cap) => change({ learner_cap })} />
        {shared ? (
          <p className="col-span-2 text-muted text-sm">
            The class: {capText(entry.class_cap)}. Only the teacher whose class it is can change that.
          </p>
        ) : (
          <CapFields whose="The class" cap={entry.class_cap} onChange={(class_cap) => change({ class_cap })} />
        )}
        <Amount
          label="Calls a minute"
          hint="For each learner. More wait."
          empty="No limit"
          value={entry.calls_per_minute}
          onChange={(calls_per_minute) => change({ calls_per_minute })}
        />
        <Amount
          label="Calls at once"
          hint="The rest take turns in line."
          value={entry.at_once}
          onChange={(at_once) => change({ at_once })}
        />
        <Amount
          label="Longest reply"
          hint="In tokens, reasoning included."
          value={entry.reply_tokens}
          onChange={(reply_tokens) => change({ reply_tokens })}
        />
        <Amount
          label="Days to keep work"
          hint="Counted from its last change."
          empty="Until I delete it"
          value={entry.keep_days}
          onChange={(keep_days) => change({ keep_days })}
        />
      </div>
      {!shared && !entry.class_cap.usd && !entry.class_cap.tokens && (
        <Notice tone="warn">
          Give the class a cap too. Someone who clears their cookies comes back as a new learner, with a new allowance.
        </Notice>
      )}
    </Group>
  );
}

interface RulesDialogProps {
  /** A new class has no name yet. */
  initial: ClassEntry & { id?: string; shared?: boolean };
  onSubmit: (entry: ClassEntry) => Promise<unknown>;
}

/** What is typed, and so is kept as a draft. */
const textsOf = ({ name, question, help_message, instructions }: ClassEntry) => ({
  name,
  question,
  help_message,
  instructions,
});

export function RulesDialog({ initial, onSubmit }: RulesDialogProps) {
  const [rules, setRules] = useState(initial);
  const draft = useDraft(`class/${initial.id ?? "new"}`, textsOf(initial));
  const entry = { ...rules, ...draft.value };
  // A question goes only with research, and the draft outlasts that choice.
  if (!entry.surfaces.includes("research") || entry.lesson) entry.question = "";
  const change: Change = (part) => {
    draft.set(textsOf({ ...rules, ...draft.value, ...part }));
    setRules((now) => ({ ...now, ...part }));
  };
  const isNew = !initial.name;
  const sooner = !isNew && entry.keep_days > 0 && entry.keep_days < (initial.keep_days || Infinity);
  return (
    <FormDialog
      width="medium"
      title={isNew ? "New class" : "Change the rules"}
      description="Learners reach their own work and nothing else: no files, keys or settings. You can change all this later."
      action={isNew ? "Make the link" : "Save"}
      draft={draft}
      describe={(saved) => Object.values(saved).join("\n")}
      onSubmit={() => onSubmit(entry)}
    >
      <TextField
        label="Class name"
        placeholder="Year 7 science"
        required
        data-autofocus
        value={entry.name}
        onChange={(name) => change({ name })}
      />
      <Surfaces entry={entry} change={change} />
      <Check
        checked={entry.shared_computers}
        hint="A seat ends with the lesson, and each learner comes back with a private code."
        onChange={(shared_computers) => change({ shared_computers })}
      >
        The computers are shared
      </Check>
      {(hasLessons(entry) || entry.recordings_only) && (
        <Check
          checked={entry.recordings_only === true}
          hint="The first visit and levels 1 and 2 play from recordings of a real model, at no cost. Later lessons, free talk and the research guide get no answers."
          onChange={(recordings_only) => change({ recordings_only })}
        >
          Use recordings only
        </Check>
      )}
      {isNew && (
        <p className="well text-sm">
          Each learner’s cap: {capText(entry.learner_cap)}. The class’s: {capText(entry.class_cap)}. Each piece of work
          is {keptText(entry.keep_days)}.
        </p>
      )}
      <Disclosure title="Help message and safety">
        <SafetyRules entry={entry} change={change} />
      </Disclosure>
      <Disclosure title="Models and limits" open={!isNew}>
        <Models entry={entry} change={change} />
        <Limits entry={entry} change={change} shared={initial.shared} />
      </Disclosure>
      {sooner && <Notice tone="warn">Work that is already older than that will be deleted within the hour.</Notice>}
    </FormDialog>
  );
}
