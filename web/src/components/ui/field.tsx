import { type ComponentProps, type ReactNode, useId } from "react";
import { useDraft } from "@/lib/drafts";
import { FormDialog } from "./dialog";
import { GrowingText } from "./growing-text";
import { Select, type SelectProps } from "./select";

interface FieldProps {
  label: string;
  hint?: ReactNode;
  children: (control: { id: string; "aria-describedby"?: string }) => ReactNode;
}

/** Ties a label and a hint to the control that children draws. */
export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="flex flex-col gap-1">
      <label htmlFor={id} className="font-medium text-sm">
        {label}
      </label>
      {children({ id, "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}

type TextProps<Tag extends "input" | "textarea"> = Omit<FieldProps, "children"> &
  Omit<ComponentProps<Tag>, "onChange"> & { onChange: (text: string) => void };

export function TextField({ label, hint, onChange, className = "", ...props }: TextProps<"input">) {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <input
          autoComplete="off"
          className={`field ${className}`}
          onChange={(event) => onChange(event.target.value)}
          {...control}
          {...props}
        />
      )}
    </Field>
  );
}

type AreaProps = TextProps<"textarea"> & { value?: string; grows?: boolean };

export function TextArea({ label, hint, onChange, grows, className = "", ...props }: AreaProps) {
  const Box = grows ? GrowingText : "textarea";
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <Box
          translate={props.value ? "no" : undefined}
          className={`field ${className}`}
          onChange={(event) => onChange(event.target.value)}
          {...control}
          {...props}
        />
      )}
    </Field>
  );
}

export const SelectField = ({ label, hint, ...props }: Omit<FieldProps, "children"> & SelectProps) => (
  <Field label={label} hint={hint}>
    {(control) => <Select {...control} {...props} />}
  </Field>
);

interface NameDialogProps {
  title: string;
  description: string;
  action: string;
  draftKey: string;
  suggestion: string;
  /** It names something new. Otherwise the suggestion is the saved name. */
  fresh?: boolean;
  onSubmit: (name: string) => Promise<unknown>;
}

/** Asks for one name. The suggestion starts selected, so Enter accepts it and typing replaces it. */
export function NameDialog({ draftKey, suggestion, fresh, onSubmit, ...dialog }: NameDialogProps) {
  // A form's draft, since a clash between texts offers to join them as paragraphs.
  const draft = useDraft(draftKey, { name: suggestion }, { fresh });
  const { name } = draft.value;
  return (
    <FormDialog {...dialog} draft={draft} describe={(saved) => saved.name} onSubmit={() => onSubmit(name.trim())}>
      <TextField
        label="Name"
        value={name}
        onChange={(name) => draft.set({ name })}
        onFocus={(e) => e.target.select()}
        required
        data-autofocus
      />
    </FormDialog>
  );
}
