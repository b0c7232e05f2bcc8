import { useState } from "react";
import { Button } from "@/components/ui/button";
import { EmptyState, LoadError, Notice } from "@/components/ui/notice";
import { RequestView } from "@/lab/request/request-view";
import { useLab, useSession } from "@/lab/session/store";
import { api } from "@/lib/api";
import { useResource } from "@/lib/hooks";

type Sender = "continue" | "retry";

const pane = "relative flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto p-3 sm:px-5 sm:py-4";

export function NextRequest() {
  const [chosen, setChosen] = useState<Sender>("continue");
  const retries = useSession((s) => s.steps.at(-1)?.kind === "model");
  const running = useSession((s) => s.running);
  const hasModel = useSession((s) => s.selectedModel !== "");
  const next = useSession((s) => s.next);
  const held = useLab((lab) => lab.session?.held && lab.recording?.held?.before);
  const live = useLab((lab) => lab.recording?.live);
  if (running) {
    return (
      <EmptyState title="A step is running">
        <p>
          Its output will be part of the next request. “What it saw”, under the step, has the request that was sent.
        </p>
      </EmptyState>
    );
  }
  if (held === "request") {
    return (
      <div className={pane}>
        <p className="text-muted">This is what goes to the provider when you let the call go, byte for byte.</p>
        <Preview sender="continue" />
      </div>
    );
  }
  if (live && next.action !== "model" && !retries) {
    return (
      <EmptyState title="The agent writes the next request">
        <p>Hold its calls, and each shows here before it goes to the provider.</p>
      </EmptyState>
    );
  }
  if (!hasModel) {
    return (
      <EmptyState title="No request without a model">
        <p>Each provider wants its own format. Set up a model to see the exact text that it would get.</p>
      </EmptyState>
    );
  }
  const continues = !held && (next.action === "model" || (next.action === "tools" && !live));
  if (!continues && !retries) {
    return (
      <EmptyState title="Nothing to send yet">
        <p>{next.action === "check" ? "Continue will run the check, which calls no model." : next.reason}</p>
        <p>Write a message and choose “Add to context”. The exact request then shows here before anything is sent.</p>
      </EmptyState>
    );
  }
  const sender = continues && retries ? chosen : retries ? "retry" : "continue";
  const choice = (one: Sender, label: string) => (
    <Button
      aria-pressed={sender === one}
      className="aria-pressed:border-accent aria-pressed:bg-accent-soft aria-pressed:text-accent"
      onClick={() => setChosen(one)}
    >
      {label}
    </Button>
  );
  return (
    <div className={pane}>
      {continues && retries && (
        <div className="flex flex-wrap gap-2">
          {choice("continue", "What Continue sends")}
          {choice("retry", "What Retry sends")}
        </div>
      )}
      {sender === "retry" ? (
        <p className="text-muted">
          {!continues && (live ? "The agent writes the next request. " : "Continue has nothing to send. ")}This is all
          that the model will get if you retry the last step, byte for byte. That step’s own output is left out.
        </p>
      ) : next.action === "tools" ? (
        <Notice tone="info">
          Continue will run the waiting tool calls first, and their results will then join this request.
        </Notice>
      ) : (
        <p className="text-muted">This is all that the model will get when you continue, byte for byte.</p>
      )}
      <Preview key={sender} sender={sender} />
    </div>
  );
}

function Preview({ sender }: { sender: Sender }) {
  const sessionId = useSession((s) => s.sessionId);
  const branchId = useSession((s) => s.branchId);
  const seq = useSession((s) => s.seq);
  const request = useResource(api.nextRequest, [sessionId, branchId, sender], { version: seq });
  return (
    <div aria-busy={request.loading} className="contents">
      <LoadError resource={request} />
      {request.data && <RequestView request={request.data} />}
    </div>
  );
}
