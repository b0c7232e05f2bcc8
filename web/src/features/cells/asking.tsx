import { useEffect, useRef } from "react";
import { Button, LinkButton } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { unlessIdle } from "@/lab/commands/command";
import { CommandButton } from "@/lab/commands/command-button";
import { useScene } from "@/lab/commands/run";
import { inspect } from "@/lab/request/open";
import { pickCards, type Session } from "@/lab/session/session";
import { inSession, isBusy, useLab, useSession } from "@/lab/session/store";
import { Outcome } from "@/lab/steps/outcome";
import { LiveOutput } from "@/lab/steps/output";
import { useDraft } from "@/lib/drafts";
import { report } from "@/lib/notify";
import type { CellAsk, RunDetails } from "@/lib/wire.gen";
import { explain } from "./actions";
import { Answer } from "./answer";
import { explanationOf } from "./history";
import { askOf } from "./place";

/** The cell's question, while it is the last thing said and the model has not given its answer. */
export function pendingAsk(session: Session): CellAsk | undefined {
  const last = session.steps.at(-1);
  const index = session.steps.findLastIndex((step) => step.kind !== "model" && step.kind !== "tools");
  const answered = last?.kind === "model" && last.status === "done" && last.toolCalls.length === 0;
  const silent = answered && !pickCards(session.cards, last.cardIds).some((card) => card.metadata.answer);
  return index < 0 || last?.undone || (answered && !silent) ? undefined : askOf(session, index);
}

/** Says how far the model has got with what the cell asked, and what to do if it has stopped short. */
export function Progress() {
  const step = useSession((s) => s.steps.at(-1));
  const busy = useLab(isBusy);
  if (busy) return step?.kind === "model" && step.status === "running" ? <LiveOutput /> : <p>One moment…</p>;
  if (step?.kind === "model" && step.toolCalls.length === 0) {
    return (
      <>
        <Outcome take={step} kind="model" hasOutput={false} last />
        {step.status === "done" && <CommandButton id="retry" variant="link" className="self-start" />}
      </>
    );
  }
  return (
    <Notice tone="info" action={<CommandButton id="continue" variant="link" />}>
      {step?.kind === "model" ? "The model asked for a tool first." : "The model has not answered yet."}
    </Notice>
  );
}

/** Scrolls to what has just come, but not to what was there when the cell opened. */
export function useInView(what: unknown) {
  const ref = useRef<HTMLDivElement>(null);
  const first = useRef(what);
  useEffect(() => {
    if (what !== first.current) ref.current?.scrollIntoView({ block: "nearest" });
  }, [what]);
  return ref;
}

/** The model's explanation of a run, and the way to ask for one. At is the trace step in view, if one is. */
export function Asking({ run, at }: { run: RunDetails; at?: number }) {
  const { cellId, runId } = run;
  const card = useSession((s) => explanationOf(s, runId));
  const pending = useSession((s) => pendingAsk(s)?.runId === runId);
  const blocked = useScene((scene) => unlessIdle(scene) || undefined);
  const { value: question, set: setQuestion } = useDraft(inSession(`question/${cellId}`), "");
  const box = useInView(pending || card);
  const ask = (traceStep?: number) =>
    explain(cellId, { runId, content: question, traceStep }, () => setQuestion("")).catch(report);
  return (
    <div ref={box} className="flex scroll-my-3 flex-col gap-2">
      {(pending || card) && (
        <section aria-label="Explanation" className="flex flex-col gap-1.5 rounded-lg border bg-paper px-3 py-1.5">
          <p className="flex items-center justify-between gap-3 font-semibold text-accent text-xs">
            The model explains run {run.number}
            {!pending && card && (
              <LinkButton onClick={() => inspect("sent", card.metadata.stepNumber ?? 0, card.metadata.take ?? 0)}>
                What it saw
              </LinkButton>
            )}
          </p>
          {pending ? <Progress /> : card?.metadata.answer && <Answer answer={card.metadata.answer} />}
        </section>
      )}
      <Form className="flex flex-wrap items-center gap-2" onSubmit={() => ask(question.trim() ? at : undefined)}>
        <input
          aria-label="Question about this run"
          placeholder="Ask about this run, or just…"
          autoComplete="off"
          className="field min-w-0 flex-[1_1_9rem] py-1"
          value={question}
          onChange={(event) => setQuestion(event.target.value)}
        />
        <Button type="submit" title={blocked ?? "Calls the model"} aria-disabled={Boolean(blocked)}>
          {question.trim() ? "Ask" : "Explain"}
        </Button>
        {at && !question.trim() && (
          <Button title={blocked ?? "Calls the model"} aria-disabled={Boolean(blocked)} onClick={() => ask(at)}>
            Explain this step
          </Button>
        )}
      </Form>
    </div>
  );
}
