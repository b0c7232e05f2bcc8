import { Button } from "@/components/ui/button";
import type { Draft } from "@/lib/drafts";
import { clip } from "@/lib/format";
import type { Command, Question } from "@/lib/wire.gen";
import { Diff } from "./diff";
import { spelledOut } from "./diff-text";

export type Reply = Pick<Command, "result" | "approve" | "scope" | "reason">;

const editTools = ["edit_file", "write_file"];

interface PermissionProps {
  question: Question;
  reason: Draft<string>;
  onReply: (reply: Reply) => void;
}

/** Shows all of what would run, never a part. */
export function Permission({ question, reason, onReply }: PermissionProps) {
  const { toolName, detail, grant } = question;
  return (
    <>
      <p role="status">
        <b className="font-semibold">May {toolName} run?</b> {question.reason}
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
        <Button variant="primary" onClick={() => onReply({ approve: true })}>
          Allow once
        </Button>
        {grant && (
          <>
            <Button onClick={() => onReply({ approve: true, scope: "session" })}>Allow for this session</Button>
            <Button onClick={() => onReply({ approve: true, scope: "project" })}>Always in this project</Button>
            <span className="text-muted text-sm">
              A lasting approval covers only <span className="data text-ink">{spelledOut(clip(grant, 80))}</span>
            </span>
          </>
        )}
      </div>
      <form
        className="flex gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          onReply({ approve: false, reason: reason.value });
        }}
      >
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
      </form>
    </>
  );
}
