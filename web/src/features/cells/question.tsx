import { useEffect, useRef } from "react";
import { Button, LinkButton } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import { unlessIdle } from "@/lab/commands/command";
import { useScene } from "@/lab/commands/run";
import { inSession } from "@/lab/session/store";
import { useDraft } from "@/lib/drafts";
import { report } from "@/lib/notify";
import type { RunDetails } from "@/lib/wire.gen";
import { answerRun } from "./actions";
import { useJustRan } from "./drafts";

/** Where the line that a program waits for is typed. */
export function Question({ run }: { run: RunDetails }) {
  const { value: line, set: setLine } = useDraft(inSession(`input/${run.cellId}`), "");
  const blocked = useScene((scene) => unlessIdle(scene) || undefined);
  const justRan = useJustRan((runId) => runId === run.runId);
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (!justRan) return;
    box.current?.focus();
    useJustRan.setState(undefined, true);
  }, [justRan]);
  const answer = (text?: string) => answerRun(run, text, () => setLine("")).catch(report);
  return (
    <Form className="flex flex-wrap items-center gap-2 border-t px-3 py-1.5" onSubmit={() => answer(line)}>
      <input
        ref={box}
        aria-label="Your answer to the program"
        aria-description={run.summary}
        placeholder="Type your answer"
        autoComplete="off"
        autoCapitalize="off"
        autoCorrect="off"
        spellCheck={false}
        enterKeyHint="send"
        className="field min-w-0 flex-[1_1_8rem] py-1 font-data"
        value={line}
        onChange={(event) => setLine(event.target.value)}
      />
      <Button type="submit" variant="primary" title={blocked} aria-disabled={Boolean(blocked)}>
        Enter
      </Button>
      <LinkButton title="Tells the program that no more lines will come" onClick={() => answer()}>
        End input
      </LinkButton>
    </Form>
  );
}
