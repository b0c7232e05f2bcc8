import { useMemo } from "react";
import { Markdown } from "@/components/markdown";
import { MarkdownActions } from "@/components/markdown-actions";
import { LinkButton } from "@/components/ui/button";
import { useDialog } from "@/components/ui/dialog";
import { plural } from "@/lib/format";
import { report } from "@/lib/notify";
import type { CellAnswer } from "@/lib/wire.gen";
import { experimentOf, runThis, showRun } from "./actions";
import { TryIt } from "./try-it";

/** A model's words about a run, as the server checked them, and the experiment that it suggests. */
export function Answer({ answer }: { answer: CellAnswer }) {
  const { runId = "", text = "", cited = [], unlinked, removed, question, code } = answer;
  const [dialog, openDialog] = useDialog();
  const actions = useMemo(
    () => ({
      // An experiment's block may be a fragment, which only Try it can run.
      run: answer.code ? undefined : (language: string, block: string) => runThis(language, block).catch(report),
      follow: (href: string) => {
        const step = answer.cited?.find((n) => href === `#trace-${n}`);
        return step ? () => showRun(runId, step).catch(report) : undefined;
      },
    }),
    [answer, runId],
  );
  const tryIt = async () => openDialog(<TryIt experiment={await experimentOf(answer)} />);
  const notes = [
    cited.length > 0 && "A model can get a step wrong. Follow a link to see what really happened.",
    answer.kind === "explanation" && cited.length === 0 && "It cites no step, so check it against the trace.",
    unlinked && `${plural(unlinked, "citation")} not linked: the trace has no such step.`,
    removed && `${plural(removed, "citation")} removed: the trace has no such step.`,
  ].filter(Boolean);
  return (
    <>
      <MarkdownActions value={actions}>
        <Markdown text={text} />
      </MarkdownActions>
      {notes.length > 0 && <p className="text-muted text-xs">{notes.join(" ")}</p>}
      {(question || code) && (
        <div className="flex flex-wrap items-center justify-between gap-x-4 rounded-lg bg-accent-soft px-3 py-1.5 text-sm">
          <div className="min-w-0 flex-[1_1_14rem]">
            <Markdown text={question && !text.includes(question) ? question : "The model suggests an experiment."} />
          </div>
          <LinkButton onClick={() => tryIt().catch(report)}>Try it</LinkButton>
        </div>
      )}
      {dialog}
    </>
  );
}
