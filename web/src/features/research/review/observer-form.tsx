import { useStore } from "zustand";
import { TakenList } from "@/components/taken-list";
import { Choices } from "@/components/ui/choices";
import { ClashNotice } from "@/components/ui/draft-notice";
import { GrowingText } from "@/components/ui/growing-text";
import { distinct } from "@/lib/hidden";
import type { Observer } from "@/lib/wire.gen";
import { evidenceClass, evidenceId } from "../record-view";
import { SaveStatus } from "../saving";
import { keysOf } from "../words";
import { midWord } from "../work/autosave";
import type { Observing } from "./observing";

const checks: Record<Exclude<keyof Observer, "note">, string> = {
  student_explained_question: "Explained the question in their own words",
  named_source_issue: "Named a problem with a source",
  kept_human_responsibility: "Kept to what they said was theirs",
  used_ai_for_hints: "Used AI for hints, not answers",
};

export function ObserverForm({ observing }: { observing: Observing }) {
  const { observer, note, clash } = useStore(observing.store);
  return (
    <section
      id={evidenceId("observer")}
      tabIndex={-1}
      aria-labelledby="observed"
      className="panel flex flex-col gap-3 p-4 text-sm outline-accent data-shown:outline-2"
    >
      <div className="flex items-baseline justify-between">
        <h2 id="observed" className="font-semibold text-[1rem]">
          What you saw
        </h2>
        <SaveStatus autosave={observing.autosave} />
      </div>
      {keysOf(checks).map((name) => (
        <div key={name} id={evidenceId(`observer.${name}`)} tabIndex={-1} className={evidenceClass}>
          <Choices
            legend={checks[name]}
            radios
            options={[
              ["yes", "Yes"],
              ["no", "No"],
              ["", "Not seen"],
            ]}
            value={observer[name]}
            onChange={(value) => observing.write({ [name]: value })}
          />
        </div>
      ))}
      <div className="flex flex-col gap-1">
        <label htmlFor="observer-note" className="font-medium">
          Your note
        </label>
        <GrowingText
          id="observer-note"
          aria-describedby="observer-hint"
          autoComplete="off"
          className="field min-h-20 text-base"
          value={observer.note}
          onChange={({ target }) =>
            observing.write({ note: target.value }, midWord(target.value.slice(0, target.selectionStart)))
          }
          onBlur={() => observing.autosave.settle()}
        />
        {clash !== undefined && (
          <ClashNotice
            draft={{
              value: observer.note,
              saved: clash,
              unsaved: true,
              clash: true,
              set: (note) => observing.write({ note }),
              discard: () => observing.choose(clash),
              overrule: () => observing.choose(observing.store.getState().observer.note),
            }}
          />
        )}
        <p id="observer-hint" className="text-muted text-xs">
          The student’s page never shows this part. It goes into the packet that you export, so leave out names.
        </p>
        <div role="status" className="empty:sr-only">
          {note && (
            <div className="rounded-lg bg-accent-soft px-3 py-2">
              <p>Left out of the saved note:</p>
              <TakenList
                studying="This is being studied"
                taken={distinct(note.taken)}
                onKeep={({ text }) => observing.keep(text)}
              />
            </div>
          )}
        </div>
      </div>
    </section>
  );
}
