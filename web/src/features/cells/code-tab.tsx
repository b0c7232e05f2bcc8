import { useEffect, useId } from "react";
import { Button, LinkButton } from "@/components/ui/button";
import { TextArea } from "@/components/ui/field";
import { LoadError, Notice } from "@/components/ui/notice";
import { Select } from "@/components/ui/select";
import { unlessIdle } from "@/lab/commands/command";
import { CommandButton } from "@/lab/commands/command-button";
import { useScene } from "@/lab/commands/run";
import { isBusy, useLab, useSession } from "@/lab/session/store";
import { useResource } from "@/lib/hooks";
import { ariaChord, chordLabel } from "@/lib/keys";
import { report } from "@/lib/notify";
import { mayRunCode } from "@/lib/visitor";
import { runCell } from "./actions";
import { Progress, pendingAsk } from "./asking";
import { changeDraft, type Draft, draftOf } from "./drafts";
import { Editor } from "./editor";
import { latestAnswer, runsOf, starterOf } from "./history";
import { useLessonCell } from "./lesson-cell";
import { fetchLanguages } from "./runs";

/** Puts starter code in the editor, unless that would replace the learner's work. */
function useStarter(cellId: string): void {
  const card = useSession((s) => starterOf(s, cellId));
  const used = useSession((s) => runsOf(s, cellId).length > 0);
  useEffect(() => {
    const draft = draftOf(cellId);
    const { code, language } = card?.metadata.answer ?? {};
    if (!card || used || draft?.starterId === card.id || (draft?.edited && draft.code.trim())) return;
    changeDraft(cellId, { code, language, edited: false, starterId: card.id });
  }, [cellId, card, used]);
}

function StarterNews({ cellId }: { cellId: string }) {
  const pending = useSession((s) => {
    const ask = pendingAsk(s);
    return ask?.kind === "starter" && ask.cellId === cellId && s.selectedModel !== "";
  });
  const codeless = useSession(
    (s) => s.canRetry && !starterOf(s, cellId) && latestAnswer(s, () => true)?.metadata.answer?.cellId === cellId,
  );
  const busy = useLab(isBusy);
  if (pending) return busy ? <Notice tone="info">The model is writing starter code…</Notice> : <Progress />;
  if (!codeless) return null;
  return (
    <Notice tone="warn" action={<CommandButton id="retry" variant="link" />}>
      The model's answer held no code. Write your own, or have it try again.
    </Notice>
  );
}

/** The editor, with what is needed to run it. */
export function CodeTab({ cellId, draft, errorLine }: { cellId: string; draft: Draft; errorLine?: number }) {
  const set = useLessonCell(cellId);
  const languages = useResource(async () => (mayRunCode ? fetchLanguages() : undefined));
  const chosen = languages.data?.languages.find(({ language }) => language === draft.language);
  const blocked = useScene((scene) => unlessIdle(scene) || undefined);
  const busy = useLab(isBusy);
  const hint = useId();
  const predicting = draft.prediction !== undefined || set?.predict;
  useStarter(cellId);
  return (
    <>
      {!draft.code.trim() && <StarterNews cellId={cellId} />}
      <Editor
        key={String(set?.asGiven)}
        label="Code"
        describedBy={hint}
        language={draft.language}
        code={draft.code}
        marks={{ error: errorLine }}
        onChange={set?.asGiven ? undefined : (code) => changeDraft(cellId, { code, edited: true })}
        className="max-h-[min(20rem,40dvh)] min-h-24"
      />
      {predicting && (
        <TextArea
          label="What will it print?"
          hint="Spacing and quotes do not matter. If you expect a failure, end with “error”."
          rows={2}
          autoFocus={draft.prediction === ""}
          className="font-data text-sm"
          autoCapitalize="off"
          spellCheck={false}
          translate="no"
          value={draft.prediction ?? ""}
          onChange={(prediction) => changeDraft(cellId, { prediction })}
        />
      )}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Button
          variant="primary"
          title={blocked ?? "Calls no model"}
          aria-disabled={Boolean(blocked)}
          aria-keyshortcuts={ariaChord("Mod+Enter")}
          onClick={() => runCell(cellId).catch(report)}
        >
          Run
          <kbd aria-hidden className="font-data font-normal text-xs pointer-coarse:hidden max-sm:hidden">
            {chordLabel("Mod+Enter")}
          </kbd>
        </Button>
        {busy && <CommandButton id="stop" variant="danger" />}
        {!set && (
          <LinkButton onClick={() => changeDraft(cellId, { prediction: predicting ? undefined : "" })}>
            {predicting ? "No prediction" : "Predict first"}
          </LinkButton>
        )}
        {set && draft.code !== set.code && (
          <LinkButton onClick={() => changeDraft(cellId, { code: set.code, edited: false })}>
            Start this program again
          </LinkButton>
        )}
        <span id={hint} className="ml-auto text-muted text-xs pointer-coarse:sr-only max-sm:sr-only">
          {set?.asGiven ? "For this task, the code stays as it is." : "Tab indents. Esc, then Tab, leaves."}
        </span>
        {!set && (
          <Select
            aria-label="Language"
            className="min-h-8 rounded-lg border bg-paper px-1.5 text-sm pointer-coarse:ml-auto max-sm:ml-auto"
            value={draft.language}
            options={languages.data?.languages.map(({ language, label }) => [language, label])}
            onChange={(language) => changeDraft(cellId, { language })}
          />
        )}
      </div>
      {chosen?.available === false && <Notice tone="warn">{chosen.reason}</Notice>}
      <LoadError resource={languages} />
    </>
  );
}
