import { Button } from "@/components/ui/button";
import { TextArea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { send } from "@/lab/session/follow";
import { pickCards } from "@/lab/session/session";
import { inSession, shown, useSession } from "@/lab/session/store";
import { cardText } from "@/lib/card-text";
import { useDraft } from "@/lib/drafts";
import { clip } from "@/lib/format";
import { useTask } from "@/lib/hooks";
import { matches } from "@/lib/keys";
import type { Question, Step } from "@/lib/wire.gen";
import { Call } from "./output";
import { type Answer, Permission } from "./permission";

/** The calls of a running tools step, each with the question that it has for the person, if any. */
export function RunningTools({ step }: { step: Step }) {
  const questions = useSession((s) => s.questions);
  return pickCards(shown().cards, step.callIds ?? []).map((card) => {
    const question = questions.find((q) => q.cardId === card.id);
    return (
      <fieldset key={card.id} aria-label={clip(cardText(card), 120)} className="flex min-w-0 flex-col gap-1.5">
        <Call text={cardText(card)} note={question && "waits for you"} />
        {question && <AnswerForm key={question.kind} question={question} />}
      </fieldset>
    );
  });
}

function AnswerForm({ question }: { question: Question }) {
  const draft = useDraft(inSession(`${question.kind}/${question.cardId}`), "");
  const result = draft.value;
  const task = useTask();
  const answer = (fields: Answer) =>
    task.run(() => send({ type: "tool:answer", callId: question.cardId, ...fields }).then(draft.discard));
  return (
    <div className="flex flex-col gap-2 rounded-lg bg-accent-soft px-3 py-2.5">
      {question.kind === "permission" ? (
        <Permission question={question} reason={draft} onAnswer={answer} />
      ) : (
        <>
          <TextArea
            label={question.reason || `You are ${question.toolName}. What does it return?`}
            hint={
              question.reason
                ? "The agent is asking you."
                : "The model will take whatever you write as the tool's result."
            }
            className="font-data text-sm"
            rows={2}
            value={result}
            onChange={draft.set}
            onKeyDown={(event) => {
              if (!matches("Mod+Enter", event.nativeEvent)) return;
              event.preventDefault();
              answer({ result });
            }}
          />
          <div className="flex flex-wrap gap-2">
            {[...new Set(question.choices)].map((choice) => (
              <Button key={choice} className="whitespace-normal!" onClick={() => answer({ result: choice })}>
                {choice}
              </Button>
            ))}
            <Button
              variant="primary"
              className="ml-auto"
              aria-disabled={task.working}
              onClick={() => answer({ result })}
            >
              {question.reason ? "Send this answer" : "Return this result"}
            </Button>
          </div>
        </>
      )}
      {task.error && <Notice tone="danger">{task.error.message}</Notice>}
    </div>
  );
}
