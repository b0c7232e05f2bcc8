import { Notice } from "@/components/ui/notice";
import type { CommandId } from "@/lab/feature";
import type { Step, Take } from "@/lib/wire.gen";
import { Remedies } from "./remedies";
import { withoutRetryAdvice } from "./step-text";

interface OutcomeProps {
  take: Take;
  kind: Step["kind"];
  hasOutput: boolean;
  /** Only the last step is offered remedies. */
  last: boolean;
}

/** How a step of that kind is taken again. A cell has its own Run button. */
function waysAgain(kind: Step["kind"], take: Take): CommandId[] {
  if (kind === "model" || kind === "tools") return ["retry"];
  if (take.summarizes) return ["summarizeAgain"];
  return take.author ? ["continue"] : [];
}

/** Says what went wrong with a take, and what to do next. */
export function Outcome({ take, kind, hasOutput, last }: OutcomeProps) {
  if (take.status === "running") return null;
  if (take.status === "done") {
    if (!take.truncated) return hasOutput ? null : <p className="text-muted italic">The reply was empty.</p>;
    return (
      <Notice tone="warn" action={last && <Remedies also={["tuning"]} />}>
        The reply reached the output limit and was cut short.
      </Notice>
    );
  }
  const stopped = take.status === "cancelled";
  const again = last ? waysAgain(kind, take) : [];
  // Glassbox's own key and model are no remedy for the failure of someone else's call.
  const code = take.known ? undefined : take.errorCode;
  const error = again.length > 0 ? take.error : withoutRetryAdvice(take.error ?? "");
  return (
    <Notice tone={stopped ? "warn" : "danger"} action={last && <Remedies code={code} also={again} />}>
      {stopped ? "Stopped before it finished." : error}
      {hasOutput && take.received && " What came is partial, so it starts offstage."}
    </Notice>
  );
}

/** Failed is the take before, which the selected model could not finish. */
export function Fallback({ take, failed }: { take: Take; failed: Take | undefined }) {
  return (
    <Notice tone="warn">
      <b className="font-semibold">
        {take.modelId} stood in for {take.fallbackFor}.
      </b>{" "}
      {withoutRetryAdvice(failed?.error ?? "")}
    </Notice>
  );
}
