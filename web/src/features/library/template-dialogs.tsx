import { useState } from "react";
import { FormDialog } from "@/components/ui/dialog";
import { TextArea, TextField } from "@/components/ui/field";
import { useDraft } from "@/lib/drafts";
import type { Template } from "@/lib/wire.gen";
import type { EditorProps } from "./entries";
import { EntryFields } from "./entry-fields";

export function TemplateEditor({ draftKey, entry: template, onSave }: EditorProps<Template>) {
  const { name, description, text } = template;
  const draft = useDraft(draftKey, { name, description, text });
  return (
    <FormDialog
      width="medium"
      title={template.id ? "Edit the template" : "Save a template"}
      description="Instructions that you can use again, with blanks for what changes."
      action="Save to the library"
      draft={draft}
      describe={(saved) => Object.values(saved).filter(Boolean).join("\n")}
      onSubmit={() => onSave({ ...template, ...draft.value })}
    >
      <EntryFields entry={draft.value} onChange={(change) => draft.set({ ...draft.value, ...change })} />
      <TextArea
        label="Instructions"
        hint="Write {{subject}} for a blank, or {{subject=maths}} to suggest what goes there."
        rows={9}
        required
        value={draft.value.text}
        onChange={(text) => draft.set({ ...draft.value, text })}
      />
    </FormDialog>
  );
}

interface FillProps {
  draftKey: string;
  template: Template;
  /** The session's instructions. */
  present: string;
  onUse: (instructions: string) => Promise<unknown>;
}

export function FillDialog({ draftKey, template, present, onUse }: FillProps) {
  const { name, parts = [], variables = [] } = template;
  const defaults = variables.map((v) => [v.name, v.default] as const);
  const draft = useDraft(draftKey, defaults, { fresh: true });
  const values = new Map([...defaults, ...draft.value]);
  const [keep, setKeep] = useState(false);
  const before = keep ? `${present}\n\n` : "";
  const filled = parts.map(({ text, variable }) => (variable ? values.get(variable) : text)).join("");
  return (
    <FormDialog
      width="medium"
      title={name}
      description={
        variables.length > 0 ? "Fill in the blanks. The model reads only the result." : "This template has no blanks."
      }
      action={keep ? "Add to the instructions" : "Replace the instructions"}
      draft={draft}
      onSubmit={() => onUse(before + filled)}
    >
      <div className="grid gap-3 empty:hidden sm:grid-cols-2">
        {variables.map((v, index) => (
          <TextField
            key={v.name}
            label={v.name}
            required
            data-autofocus={index === 0 || undefined}
            value={values.get(v.name)}
            onFocus={(event) => event.target.select()}
            onChange={(value) => draft.set([...new Map(values).set(v.name, value)])}
          />
        ))}
      </div>
      <section aria-label="Result" className="well whitespace-pre-wrap py-2">
        {before}
        {parts.map(({ text, variable }, index) =>
          variable ? (
            // biome-ignore lint/suspicious/noArrayIndexKey: the parts never change
            <mark key={index} className="rounded bg-accent-soft px-0.5 text-ink">
              {values.get(variable) || `{{${variable}}}`}
            </mark>
          ) : (
            text
          ),
        )}
      </section>
      {present.trim() && (
        <label className="flex min-h-6 items-center gap-2 text-sm">
          <input type="checkbox" className="size-4 accent-accent" checked={keep} onChange={() => setKeep(!keep)} />
          Keep the present instructions, and add this after them
        </label>
      )}
    </FormDialog>
  );
}
