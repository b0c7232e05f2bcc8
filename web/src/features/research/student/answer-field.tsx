import type { ChangeEvent } from "react";
import { TakenList } from "@/components/taken-list";
import { LinkButton } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { GrowingText } from "@/components/ui/growing-text";
import { distinct } from "@/lib/hidden";
import { FieldComments } from "../feedback/field-comments";
import { Written } from "../text";
import { type FieldWords, reflectionWords, worksheetWords } from "../words";
import { midWord } from "../work/autosave";
import { asSaved, whyLeftOut } from "../work/removals";
import { useWork, useWorkState } from "../work/use-work";
import { useShut } from "./shut";

const fieldId = (key: string) => `field-${key}`;

/** Brings the student to a field, opening its card if need be. */
export function focusField(key: string): boolean {
  const field = document.getElementById(fieldId(key));
  field?.closest("details")?.setAttribute("open", "");
  field?.focus();
  return field !== null;
}

function Redaction({ name }: { name: string }) {
  const work = useWork();
  const redaction = useWorkState((state) => state.redactions[name]);
  const earlier = useWorkState((state) => state.earlier[name])?.details ?? [];
  const taken = distinct([...(redaction?.taken ?? []), ...earlier.map((one) => ({ ...one, can_keep: one.canKeep }))]);
  return (
    <div role="status" className="empty:sr-only">
      {taken.length > 0 && (
        <div className="mt-1 flex flex-col gap-1 rounded-lg bg-accent-soft px-3 py-2 text-sm">
          <p>{whyLeftOut(taken)}</p>
          <TakenList
            taken={taken}
            isHidden={work.isHidden}
            onKeep={(taken) => {
              focusField(name);
              work.keep(taken).catch(() => {});
            }}
          />
          {redaction && (
            <div aria-live="off">
              <Disclosure title="See how it is saved">
                <Written text={asSaved(redaction)} className="rounded-md bg-paper px-2.5 py-1.5" />
              </Disclosure>
            </div>
          )}
        </div>
      )}
    </div>
  );
}

function Clash({ name }: { name: string }) {
  const work = useWork();
  const theirs = useWorkState((state) => state.clashes[name]);
  if (theirs === undefined) return null;
  return (
    <div role="status" className="mt-1 flex flex-col gap-1 rounded-lg bg-warn-soft px-3 py-2 text-sm">
      <p>This box was also changed in another window. Over there it said:</p>
      <Written text={theirs} className="rounded-md bg-paper px-2.5 py-1.5" />
      <div className="flex flex-wrap gap-x-4">
        <LinkButton onClick={() => work.resolveClash(name, true)}>Add it to mine</LinkButton>
        <LinkButton onClick={() => work.resolveClash(name, false)}>Keep only mine</LinkButton>
      </div>
    </div>
  );
}

interface AnswerFieldProps {
  /** Its key in the draft. */
  name: string;
  words: FieldWords;
  size?: "line" | "address" | "short" | "long";
}

const heights = { line: "", address: "", short: "min-h-16", long: "min-h-24" };

/** A box that saves itself. It always holds what was typed; what redaction did is told beneath it. */
export function AnswerField({ name, words, size = "short" }: AnswerFieldProps) {
  const work = useWork();
  const value = useWorkState((state) => state.draft.texts[name] ?? "");
  const shut = useShut();
  const id = fieldId(name);
  const write = ({ target, nativeEvent }: ChangeEvent<HTMLTextAreaElement>) => {
    const composing = nativeEvent instanceof InputEvent && nativeEvent.isComposing;
    work.write(name, target.value, composing || midWord(target.value.slice(0, target.selectionStart)));
  };
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label htmlFor={id} className="font-semibold">
        {words.label}
        {words.optional && <span className="font-normal text-muted text-sm"> (optional)</span>}
      </label>
      {words.hint && (
        <p id={`${id}-hint`} className="-mt-1 text-muted text-sm">
          {words.hint}
        </p>
      )}
      <div id={`${id}-comments`} className="empty:hidden">
        <FieldComments name={name} />
      </div>
      <GrowingText
        id={id}
        aria-describedby={`${words.hint ? `${id}-hint ` : ""}${id}-comments`}
        aria-required={!words.optional}
        // Browsers would otherwise keep the unredacted text on disk, to restore the form.
        autoComplete="off"
        {...(size === "address" && { inputMode: "url", autoCapitalize: "none", spellCheck: false })}
        className={`field scroll-my-24 py-2 read-only:border-dashed read-only:bg-well ${heights[size]}`}
        readOnly={shut}
        value={value}
        onChange={write}
        onBlur={() => work.autosave.settle()}
      />
      <Redaction name={name} />
      <Clash name={name} />
    </div>
  );
}

export const SheetField = ({ name, size }: { name: keyof typeof worksheetWords; size?: "long" }) => (
  <AnswerField name={`worksheet.${name}`} words={worksheetWords[name]} size={size} />
);

export const ReflectionField = ({ name }: { name: keyof typeof reflectionWords }) => (
  <AnswerField name={`reflection.${name}`} words={reflectionWords[name]} />
);
