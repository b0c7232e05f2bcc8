import { LinkButton } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Quoting } from "@/components/ui/quoting";
import { CommandButton } from "@/lab/commands/command-button";
import { useLevel } from "@/lab/level";
import { isBusy, useLab } from "@/lab/session/store";
import { report } from "@/lib/notify";
import type { Prediction } from "@/lib/wire.gen";
import { experiments } from "./api";
import { evidence } from "./reply";

const Said = ({ prediction }: { prediction: Prediction }) => (
  <>
    <i>
      <Quoting text={prediction.claim} />
    </i>{" "}
    ({prediction.confidence}% sure).
  </>
);

export function Waiting({ prediction }: { prediction: Prediction }) {
  const watching = useLab((lab) => lab.shared === "watch");
  const busy = useLab(isBusy) || watching;
  const withdraw = (
    <LinkButton onClick={() => experiments.withdraw(prediction.id).catch(report)}>Take it back</LinkButton>
  );
  return (
    <Notice tone="info" action={!busy && withdraw}>
      {watching ? "Their" : "Your"} guess: <Said prediction={prediction} /> {!busy && "Now let the model answer."}
    </Notice>
  );
}

const answers = [
  ["right", "Yes"],
  ["partly", "Partly"],
  ["wrong", "No"],
] as const;

/** What a watcher reads in place of those buttons. */
const ownVerdicts: Partial<Record<Prediction["verdict"], string>> = {
  unjudged: "They have not judged it yet.",
  right: "They judged it right.",
  partly: "They judged it partly right.",
  wrong: "They judged it wrong.",
};

export function Verdict({ prediction, retaken }: { prediction: Prediction; retaken: boolean }) {
  const { id, kind, verdict, outcome, result } = prediction;
  const watching = useLab((lab) => lab.shared === "watch");
  const level = useLevel();
  const who = watching ? "They" : "You";
  const actions = (
    <span className="flex items-center gap-x-2">
      {kind === "free" &&
        answers.map(([value, label]) => (
          <LinkButton
            key={value}
            aria-pressed={verdict === value}
            className="px-1.5 aria-pressed:bg-accent aria-pressed:text-on-accent"
            onClick={() => experiments.judge(id, value).catch(report)}
          >
            {label}
          </LinkButton>
        ))}
      {verdict !== "unjudged" && <CommandButton id="predictions" variant="link" />}
    </span>
  );
  return (
    <Notice tone={verdict === "wrong" ? "warn" : "info"} action={!watching && actions}>
      {who} predicted{retaken && ` for take ${outcome?.take}`}: <Said prediction={prediction} />{" "}
      {kind === "free" ? (
        watching ? (
          ownVerdicts[verdict]
        ) : (
          "Was that right?"
        )
      ) : (
        <b className="font-semibold">{verdict === "right" ? `${who} were right.` : "Not this time."}</b>
      )}
      {result && <Quoting text={` ${evidence(result)}`} />}
      {kind !== "free" &&
        verdict === "wrong" &&
        level >= 5 &&
        !watching &&
        " Was it luck, or a card? Run ×N and Why? can tell you."}
    </Notice>
  );
}
