import type { MouseEvent } from "react";
import { Diff } from "@/components/diff";
import { spelledOut } from "@/components/diff-text";
import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import type { Draft } from "@/lib/drafts";
import { clip } from "@/lib/format";
import type { Question, ToolAnswerCommand } from "@/lib/wire.gen";

export type Answer = Pick<ToolAnswerCommand, "result" | "approve" | "scope" | "grant" | "reason">;

interface PermissionProps {
  question: Question;
  reason: Draft<string>;
  onAnswer: (answer: Answer) => void;
}

const editTools = ["edit_file", "write_file"];

/** Shows all of what would run, never a part. */
export function Permission({ question, reason, onAnswer }: PermissionProps) {
  const { toolName, detail, grant, wider } = question;
  // A command's next question takes this one's place at once, so the rest of a double click must not answer it.
  const allow = (answer: Answer) => (event: MouseEvent) => event.detail < 2 && onAnswer({ approve: true, ...answer });
  const lasting = (covers: string, forSession: string, forProject: string) => (
    <>
      <Button onClick={allow({ scope: "session", grant: covers })}>{forSession}</Button>
      <Button onClick={allow({ scope: "project", grant: covers })}>{forProject}</Button>
    </>
  );
  return (
    <>
      <p>
        <b className="font-semibold">
          May <span translate="no">{toolName}</span> {grant?.startsWith("host: ") ? "connect" : "run"}?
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
        <Button variant="primary" onClick={allow({ grant })}>
          Allow once
        </Button>
        {grant && (
          <>
            {lasting(grant, "Allow for this session", "Always in this project")}
            <span className="text-muted text-sm">
              A lasting approval covers only{" "}
              <span translate="no" className="data text-ink">
                {spelledOut(clip(grant, 80))}
              </span>
            </span>
          </>
        )}
      </div>
      {wider && (
        <div className="flex flex-wrap items-center gap-2">
          <span className="basis-full text-muted text-sm">
            Or, more widely,{" "}
            <span translate="no" className="data text-ink">
              {spelledOut(wider)}
            </span>
          </span>
          {lasting(wider, "Allow those for this session", "Always allow those")}
        </div>
      )}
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
