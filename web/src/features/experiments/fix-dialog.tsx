import { LinkButton } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { TextArea } from "@/components/ui/field";
import { inSession } from "@/lab/session/store";
import { useDraft } from "@/lib/drafts";
import type { Cause, Experiment } from "@/lib/wire.gen";
import { Launch } from "./launch";
import { capital, InPlace } from "./passage";

export function FixDialog({ why, cause: { kind, parts } }: { why: Experiment; cause: Cause }) {
  const draft = useDraft(inSession(`fix/${why.id}`), { texts: parts.map((part) => part.text) }, { fresh: true });
  const { texts } = draft.value;
  const unchanged = parts.filter((part, place) => texts[place] && texts[place] === part.text).length;
  const subjects = why.subjects.map(({ branchId, step, take }) => ({ branchId, step, take }));
  return (
    <Dialog
      holdsInput
      width="medium"
      title="Fix the cause"
      description="Your change goes on a new branch. Glassbox then asks several times with it and without it, to see whether it works."
    >
      <Launch
        kind="compare"
        subjects={[...subjects, ...subjects]}
        fix={{ experimentId: why.id, texts }}
        onStart={draft.discard}
        missing={unchanged === parts.length && "Change the text first, or leave it out."}
        runs={{ label: "How many runs a side?", choices: [10, 20, 50] }}
        action="Try the fix"
      >
        {[...parts.entries()].map(([place, part]) => {
          const set = (text: string) => draft.set({ texts: texts.with(place, text) });
          return (
            <fieldset key={place} className="flex min-w-0 flex-col gap-1.5">
              <legend className="mb-1 font-semibold text-sm">{capital(part.name)}</legend>
              <InPlace passage={part} />
              {part.editable ? (
                <TextArea
                  label="New text"
                  dir="auto"
                  rows={part.text.length > 200 ? 8 : 2}
                  placeholder="It will be left out."
                  data-autofocus
                  value={texts[place]}
                  onChange={set}
                />
              ) : (
                <p className="text-muted text-sm">
                  {texts[place]
                    ? "This cannot be edited, but all of it can be left out."
                    : "All of it will be left out."}
                </p>
              )}
              {part.text && (
                <LinkButton className="self-start" onClick={() => set(texts[place] ? "" : part.text)}>
                  {texts[place] ? "Leave it out" : "Put it back"}
                </LinkButton>
              )}
            </fieldset>
          );
        })}
        {kind === "either" && unchanged > 0 && (
          <p className="text-muted text-sm">Any one of these is enough to cause it, so change them all.</p>
        )}
      </Launch>
    </Dialog>
  );
}
