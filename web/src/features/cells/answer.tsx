import { useMemo } from "react";
import { Markdown } from "@/components/markdown";
import { MarkdownActions } from "@/components/markdown-actions";
import { Button } from "@/components/ui/button";
import { plural } from "@/lib/format";
import { report } from "@/lib/notify";
import type { CellAnswer } from "@/lib/wire.gen";
import { loadExperiment, runThis, showRun } from "./actions";

/** A model's words about a run, as the server checked them, and the experiment that it suggests. */
export function Answer({ answer }: { answer: CellAnswer }) {
  const { runId = "", cited = [], removed, question, code, concepts } = answer;
  const actions = useMemo(
    () => ({
      run: (language: string, block: string) => runThis(language, block).catch(report),
      follow: (href: string) => {
        const step = answer.cited?.find((n) => href === `#trace-${n}`);
        return step ? () => showRun(runId, step).catch(report) : undefined;
      },
    }),
    [answer, runId],
  );
  const notes = [
    cited.length > 0 && "A model can get a step wrong. Follow a link to see what really happened.",
    answer.kind === "explanation" && cited.length === 0 && "It cites no step, so check it against the trace.",
    removed && `${plural(removed, "citation")} removed: the trace has no such step.`,
    concepts && `Concepts: ${concepts.join(", ")}.`,
  ].filter(Boolean);
  return (
    <>
      <MarkdownActions value={actions}>
        <Markdown text={answer.text ?? ""} />
      </MarkdownActions>
      {notes.length > 0 && <p className="text-muted text-xs">{notes.join(" ")}</p>}
      {(question || code) && (
        <div className="flex flex-wrap items-center justify-between gap-x-4 rounded-lg bg-accent-soft px-3 py-1.5 text-sm">
          <div className="min-w-0 flex-[1_1_14rem]">
            <Markdown text={question ?? "The model suggests a change."} />
          </div>
          <Button variant="link" onClick={() => loadExperiment(answer).catch(report)}>
            Try it
          </Button>
        </div>
      )}
    </>
  );
}
