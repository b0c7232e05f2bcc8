import { Dialog } from "@/components/ui/dialog";
import { inSession } from "@/lab/session/store";
import { useDraft } from "@/lib/drafts";
import { takeLabel } from "@/lib/format";
import type { Experiment, TakeName } from "@/lib/wire.gen";
import { CheckFields } from "./check-fields";
import { blankForm, toCheck } from "./check-form";
import { Launch } from "./launch";
import { Outcomes, Rate } from "./runs";

export function RepeatDialog({ of }: { of: TakeName }) {
  const form = useDraft(inSession("repeat"), blankForm);
  return (
    <Dialog
      holdsInput
      width="medium"
      title={`Would it say that again? (${takeLabel(of)})`}
      description="A model rolls dice for every word. Ask exactly the same thing several times to see how much is luck."
    >
      <Launch
        kind="repeat"
        subjects={[of]}
        check={toCheck(form.value)}
        onStart={form.discard}
        runs={{ label: "How many runs?", choices: [3, 5, 10, 20, 50] }}
        action="Run it again"
      >
        <CheckFields
          legend="Count the runs that…"
          wordsLabel="Words to count (you can leave this empty)"
          wordsHint="One key word works best."
          form={form.value}
          onChange={form.set}
        />
      </Launch>
    </Dialog>
  );
}

export function RepeatResult({ experiment }: { experiment: Experiment }) {
  const [tally] = experiment.sides;
  if (!tally) return null;
  return (
    <>
      {tally.share && <Rate share={tally.share} sought={experiment.sought} />}
      <Outcomes tally={tally} />
      {experiment.status === "done" && (
        <p className="text-muted text-sm">
          {tally.groups.length > 1
            ? "Nothing changed between these runs, so every difference is luck. One retry cannot prove that a card mattered; Why? can."
            : `None of these ${tally.runs} runs differed. A rarer answer can still hide in so few.`}
        </p>
      )}
    </>
  );
}
