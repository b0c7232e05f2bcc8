import { Diff } from "@/components/diff";
import { spelledOut } from "@/components/diff-text";
import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import type { Draft } from "@/lib/drafts";
import { clip } from "@/lib/format";
import type { Question, ToolAnswerCommand } from "@/lib/wire.gen";

export type Answer = Pick<ToolAnswerCommand, "result" | "approve" | "scope" | "reason">;

interface PermissionProps {
  question: Question;
  reason: Draft<string>;
  onAnswer: (answer: Answer) => void;
}

const editTools = ["edit_file", "write_file"];

/** Shows all of what would run, never a part. */
export function Permission({ question, reason, onAnswer }: PermissionProps) {
  const { toolName, detail, grant } = question;
  return (
    <>
      <p>
        <b className="font-semibold">
          May <span translate="no">{toolName}</span> run?
        </b>{" "}
        {question.reason}
      </p>
      {detail &&
        (editTools.includes(toolName) ? (
          <Diff text={detail} lines={Number.POSITIVE_INFINITY} />
        ) : (
          <pre className="whitespace-pre-wrap rounded-lg border bg-paper px-2 py-1 font-data text-xs leading-5">
            {spelledOut(detail)}
          </pre>
        ))}
      <div className="flex flex-wrap items-center gap-2">
        <Button variant="primary" onClick={() => onAnswer({ approve: true })}>
          Allow once
        </Button>
        {grant && (
          <>
            <Button onClick={() => onAnswer({ approve: true, scope: "session" })}>Allow for this session</Button>
            <Button onClick={() => onAnswer({ approve: true, scope: "project" })}>Always in this project</Button>
            <span className="text-muted text-sm">
              A lasting approval covers only{" "}
              <span translate="no" className="data text-ink">
                {spelledOut(clip(grant, 80))}
              </span>
            </span>
          </>
        )}
      </div>
      <Form className="flex gap-2" onSubmit={() => onAnswer({ approve: false, reason: reason.value })}>
        <input
          aria-label="Reason for refusing"
          placeholder="Why not? The agent will read this"
          className="field min-w-0 text-sm"
          value={reason.value}
          onChange={(event) => reason.set(event.target.value)}
        />
        <Button type="submit" variant="danger">
          Refuse
        </Button>
      </Form>
    </>
  );
}
