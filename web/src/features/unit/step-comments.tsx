import { useEffect } from "react";
import { create } from "zustand";
import { Comments, Said } from "@/components/comments";
import { Disclosure } from "@/components/ui/disclosure";
import { useSession } from "@/lab/session/store";
import { sessionKey } from "@/lib/drafts";
import { plural } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import type * as wire from "@/lib/wire.gen";
import { polling, stepComments } from "./api";

const none: wire.StepComments = { comments: [], canWrite: false };

/** The open session's. A change counts as a version, which drops any answer that was asked for before it. */
const useComments = create(() => ({ ...none, version: 0 }));

const changed = (list: wire.StepComments) => useComments.setState(({ version }) => ({ ...list, version: version + 1 }));

const isOn = (step: wire.Step, { startSeq }: wire.StepComment) => step.takes.some((take) => take.startSeq === startSeq);

/** Keeps the comments fresh, and tells the learner of them, since their steps may be out of sight or on another branch. */
export function FollowComments() {
  const sessionId = useSession((s) => s.sessionId);
  const steps = useSession((s) => s.steps);
  const { comments, canWrite, version } = useComments();
  const { data } = useResource(stepComments.list, [sessionId], { ...polling, version });
  useEffect(() => data && useComments.setState(data), [data]);
  useEffect(() => () => useComments.setState(none), []);
  if (canWrite || comments.length === 0) return null;
  return (
    <div className="rounded-lg bg-warn-soft px-3 py-1">
      <Disclosure title={<span role="status">{plural(comments.length, "comment")} from your teacher</span>}>
        <section aria-label="Your teacher’s comments" tabIndex={0} className="max-h-[25dvh] overflow-y-auto">
          {comments.map((comment) => {
            const step = steps.find((step) => isOn(step, comment));
            const where = <span className="data">{step ? `on step ${step.stepNumber}` : "on another branch"}</span>;
            return <Said key={comment.id} by={comment.by} text={comment.text} at={comment.createdAt} action={where} />;
          })}
        </section>
      </Disclosure>
    </div>
  );
}

export function StepComments({ step }: { step: wire.Step }) {
  const sessionId = useSession((s) => s.sessionId);
  const { comments, canWrite } = useComments();
  const { startSeq = 0 } = step;
  const writing = {
    draftKey: sessionKey(sessionId, `comment/${step.stepNumber}`),
    add: (text: string) => stepComments.add(sessionId, { startSeq, text }).then(changed),
    remove: (id: string) => stepComments.remove(sessionId, id).then(changed),
  };
  return (
    <Comments
      on={`step ${step.stepNumber}`}
      remarks={comments.filter((one) => isOn(step, one)).map((one) => ({ ...one, at: one.createdAt }))}
      writing={canWrite ? writing : undefined}
    />
  );
}
