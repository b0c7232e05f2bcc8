import { structuredPatch } from "diff";
import { use, useMemo } from "react";
import { Diff } from "@/components/diff";
import { Button } from "@/components/ui/button";
import { CloseDialog, FormDialog } from "@/components/ui/dialog";
import { type Experiment, loadExperiment } from "./actions";

/** A unified diff with no file names. Code that differs too much to align is replaced whole. */
function changeOf(before: string, after: string): string {
  const [old, next] = [`${before.trimEnd()}\n`, `${after.trimEnd()}\n`];
  const marked = (sign: string, code: string) =>
    code
      .split("\n")
      .slice(0, -1)
      .map((line) => sign + line);
  const [removed, added] = [marked("-", old), marked("+", next)];
  const hunks = structuredPatch("", "", old, next, "", "", { context: 12, maxEditLength: 2000 })?.hunks ?? [
    { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines: [...removed, ...added] },
  ];
  return hunks
    .flatMap((h) => [`@@ -${h.oldStart},${h.oldLines} +${h.newStart},${h.newLines} @@`, ...h.lines])
    .join("\n");
}

/** Shows what an experiment would do to the editor's code, before it does. */
export function TryIt({ experiment }: { experiment: Experiment }) {
  const { before, after, onlyAsks } = experiment;
  const close = use(CloseDialog);
  const change = useMemo(() => changeOf(before, after), [before, after]);
  // The dialog closes in the same render, or it would keep the focus from the editor.
  const load = (inNewCell: boolean) => {
    close();
    loadExperiment(experiment, inNewCell);
  };
  return (
    <FormDialog
      title="Try this change?"
      description={
        onlyAsks
          ? "The model gave no code. Its question goes above yours as a comment, and the change is yours to make."
          : "Lines marked − are taken out, and lines marked + are put in. Nothing runs until you press Run."
      }
      width="medium"
      holdsInput={false}
      action="Change my code"
      extraActions={<Button onClick={() => load(true)}>Open in a new cell</Button>}
      onSubmit={async () => load(false)}
    >
      <section aria-label="The change" translate={change ? "no" : undefined}>
        {change ? <Diff text={change} lines={200} /> : <p>Your code has this change already.</p>}
      </section>
    </FormDialog>
  );
}
