import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Quoting } from "@/components/ui/quoting";
import { unlessIdle } from "@/lab/commands/command";
import { useScene } from "@/lab/commands/run";
import { inTurn } from "@/lab/session/actions";
import { notify, report } from "@/lib/notify";
import { experiments } from "./api";

const answers = [
  ["Yes", "mentions", 90],
  ["Maybe yes", "mentions", 70],
  ["Maybe no", "omits", 70],
  ["No", "omits", 90],
] as const;

/** One press makes an ordinary prediction, so it is scored and kept like any other. */
export function Guess({ words, waiting }: { words: string; waiting: boolean }) {
  const [chosen, setChosen] = useState<string>();
  const blocked = useScene(unlessIdle);
  const guess = ([label, kind, confidence]: (typeof answers)[number]) =>
    inTurn((session) => experiments.predict(session.branchId, { kind, confidence, text: words })).then(
      () => setChosen(label),
      report,
    );
  const question = `Will it say “${words.replace(/\*$/, "…")}”?`;
  return (
    <fieldset
      aria-label={question}
      data-guess
      className="flex min-w-0 flex-wrap items-center gap-x-1.5 gap-y-1 max-sm:flex-[1_1_17rem]"
    >
      <span aria-hidden className="mr-1.5 font-semibold max-sm:w-full">
        <Quoting text={question} />
      </span>
      {answers.map((answer) => (
        <Button
          key={answer[0]}
          title={`${answer[2]}% sure`}
          aria-pressed={waiting && chosen === answer[0]}
          aria-disabled={Boolean(blocked)}
          className="aria-pressed:border-accent aria-pressed:bg-accent aria-pressed:text-on-accent max-sm:px-2.5"
          onClick={() => (blocked ? notify(blocked) : guess(answer))}
        >
          {answer[0]}
        </Button>
      ))}
    </fieldset>
  );
}
