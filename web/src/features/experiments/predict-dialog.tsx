import { Choices } from "@/components/ui/choices";
import { FormDialog } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/field";
import { CommandButton } from "@/lab/commands/command-button";
import { inTurn } from "@/lab/session/actions";
import { inSession } from "@/lab/session/store";
import { useDraft } from "@/lib/drafts";
import type { Guess } from "@/lib/wire.gen";
import { experiments } from "./api";
import { CheckFields } from "./check-fields";
import { blankForm, type CheckForm, type CheckKind, toCheck } from "./check-form";

const confidences: [number, string][] = [
  [50, "A coin toss, 50%"],
  [70, "Fairly sure, 70%"],
  [90, "Very sure, 90%"],
  [100, "Certain, 100%"],
];

const blank: CheckForm<CheckKind | "free"> & { confidence: number } = { ...blankForm, confidence: 70 };

export function PredictDialog() {
  const draft = useDraft(inSession("guess"), blank);
  const { kind, text, confidence } = draft.value;
  const set = (change: Partial<typeof blank>) => draft.set({ ...draft.value, ...change });
  const guess: Guess =
    kind === "free"
      ? { kind, confidence, text }
      : { kind: "check", confidence, check: toCheck({ ...draft.value, kind }) };
  return (
    <FormDialog
      width="medium"
      title="Predict first"
      description="Guess what the model will do the next time it is called. A wrong guess shows you what there is to learn."
      action="Lock in my guess"
      draft={draft}
      extraActions={<CommandButton id="predictions" variant="link" />}
      onSubmit={() => inTurn((session) => experiments.predict(session.branchId, guess))}
    >
      <CheckFields<"free">
        legend="I think it will…"
        wordsLabel="Which words?"
        wordsHint="One or two work best."
        other={["free", "do something else"]}
        form={draft.value}
        onChange={set}
      />
      {kind === "free" && (
        <TextField
          label="What will it do?"
          hint="You will judge this one yourself."
          value={text}
          onChange={(text) => set({ text })}
          required
        />
      )}
      <Choices
        legend="How sure are you?"
        value={confidence}
        options={confidences}
        onChange={(confidence) => set({ confidence })}
      />
    </FormDialog>
  );
}
