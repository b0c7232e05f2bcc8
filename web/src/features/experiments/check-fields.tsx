import type { ReactNode } from "react";
import { Choices } from "@/components/ui/choices";
import { TextField } from "@/components/ui/field";
import { useLab, useSession } from "@/lab/session/store";
import { anyTool, type CheckForm, type CheckKind } from "./check-form";

interface Props<Other> {
  /** Begins a sentence that each choice ends, such as "I think it will…". */
  legend: string;
  wordsLabel: string;
  /** Says which words work best here. */
  wordsHint: string;
  /** Tools to offer besides those that are on. */
  tools?: string[];
  /** A choice that is no check, for which the caller draws the fields. */
  other?: [Other, string];
  form: CheckForm<CheckKind | Other>;
  onChange: (form: CheckForm<CheckKind | Other>) => void;
  /** Stands under the choice of kind. */
  children?: ReactNode;
}

const aboutWords: [CheckKind, string][] = [
  ["says", "say some words"],
  ["omits", "not say some words"],
  ["matches", "match a pattern"],
];

const aboutTools: [CheckKind, string][] = [
  ["calls", "ask for a tool"],
  ["avoids", "not ask for a tool"],
];

/** The one form for what is looked for in a reply. */
export function CheckFields<Other extends string = never>(props: Props<Other>) {
  const { legend, wordsLabel, wordsHint, tools = [], other, form, onChange, children } = props;
  const enabled = useSession((s) => s.enabledTools);
  const noTools = useLab((lab) => lab.model?.noTools);
  const names = [...new Set([...tools, ...(noTools ? [] : enabled)])];
  const field = (name: "text" | "tool" | "argument" | "value") => ({
    value: form[name],
    onChange: (value: string) => onChange({ ...form, [name]: value }),
  });
  return (
    <>
      <Choices<CheckKind | Other>
        legend={legend}
        value={form.kind}
        options={[...aboutWords, ...(names.length > 0 ? aboutTools : []), ...(other ? [other] : [])]}
        onChange={(kind) => onChange({ ...form, kind })}
      />
      {children}
      {(form.kind === "says" || form.kind === "omits") && (
        <TextField
          label={wordsLabel}
          hint={`${wordsHint} Only whole words count, in any capitals. Write leak* for a word's beginning, and 8|eight for either.`}
          data-autofocus
          {...field("text")}
        />
      )}
      {form.kind === "matches" && (
        <TextField
          label="Pattern (a regular expression)"
          hint="For example, \d+ km. Capitals matter, unless it starts with (?i)."
          className="font-data"
          spellCheck={false}
          {...field("text")}
        />
      )}
      {(form.kind === "calls" || form.kind === "avoids") && (
        <Choices
          legend="Which tool?"
          options={[[anyTool, "any tool"], ...names.map((name): [string, string] => [name, name])]}
          {...field("tool")}
        />
      )}
      {form.kind === "calls" && (
        <div className="grid gap-3 sm:grid-cols-2">
          <TextField label="With the argument (optional)" hint="Its name, such as amount." {...field("argument")} />
          {form.argument.trim() ? (
            <TextField label="Set to exactly" hint={'49.99 is a number, and "49.99" is text.'} {...field("value")} />
          ) : (
            <TextField label="Or with these words (optional)" hint="In any of its arguments." {...field("value")} />
          )}
        </div>
      )}
    </>
  );
}
