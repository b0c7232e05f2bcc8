// How the cards of a cell look in the step stream.

import { useMemo } from "react";
import { Markdown } from "@/components/markdown";
import { MarkdownActions } from "@/components/markdown-actions";
import { LinkButton } from "@/components/ui/button";
import { LongText } from "@/components/ui/long-text";
import { useSession } from "@/lab/session/store";
import { report } from "@/lib/notify";
import type { Card, CellAnswer, CellRun } from "@/lib/wire.gen";
import { runThis, showRun } from "./actions";
import { Answer } from "./answer";
import { useCellDraft } from "./drafts";
import { cellName, explanationOf, outcomeOf, runsOf, starterOf } from "./history";
import { usePlace } from "./place";

export function CellCard({ card }: { card: Card }) {
  const { run, answer } = card.metadata;
  if (run) return <RunRow run={run} />;
  if (answer) return <Reply card={card} answer={answer} />;
  return (
    <details className="text-muted text-sm">
      <summary className="min-h-6 cursor-pointer">The cell added a reminder for the model</summary>
      <LongText text={card.content} className="well" />
    </details>
  );
}

function RunRow({ run }: { run: CellRun }) {
  const name = useSession((s) => `${cellName(s, run.cellId)}, run ${run.number}`);
  return (
    <div className="well flex flex-wrap items-center gap-x-3 py-0.5 text-sm">
      <span className={run.success || run.stopped || run.waiting ? "" : "text-danger"}>
        {name} {outcomeOf(run)}
      </span>
      <span translate="no" className="data min-w-0 flex-1 basis-0 truncate">
        {run.summary.replaceAll("\n", " ⏎ ")}
      </span>
      <LinkButton aria-label={`Open ${name}`} onClick={() => showRun(run.runId).catch(report)}>
        Open
      </LinkButton>
    </div>
  );
}

/** What the open cell is showing is not shown twice. */
function Reply({ card, answer }: { card: Card; answer: CellAnswer }) {
  const { cellId, kind, code, language } = answer;
  const open = usePlace((place) => place.cellId === cellId);
  const draft = useCellDraft(cellId);
  const inCell = useSession((s) => {
    if (!open) return false;
    if (kind === "starter") return starterOf(s, cellId) === card && draft.starterId === card.id;
    return draft.tab !== "signals" && explanationOf(s, draft.runId ?? runsOf(s, cellId).at(-1)?.runId) === card;
  });
  const actions = useMemo(
    () => ({ run: (named: string, block: string) => runThis(named, block, cellId).catch(report) }),
    [cellId],
  );
  if (kind !== "starter") {
    return inCell ? <p className="text-muted text-sm">The answer is in the open cell.</p> : <Answer answer={answer} />;
  }
  const fenced = /^\s*(```|~~~)/m.test(card.content);
  const whole =
    fenced || !code ? card.content : card.content.replace(code, () => `\n\`\`\`${language}\n${code}\n\`\`\`\n`);
  return (
    <MarkdownActions value={actions}>
      <Markdown text={inCell ? answer.text || "The code is in the open cell." : whole} />
    </MarkdownActions>
  );
}
