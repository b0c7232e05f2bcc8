import { useState } from "react";
import { onDemand } from "@/components/on-demand";
import { LinkButton } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { unlessIdle } from "@/lab/commands/command";
import { Remedy } from "@/lab/commands/command-button";
import { useScene } from "@/lab/commands/run";
import { Slot } from "@/lab/feature";
import { useMeasure } from "@/lab/forecast/use-measure";
import { useStepless } from "@/lab/level";
import { act, switchBranch } from "@/lab/session/actions";
import { reconnect } from "@/lab/session/follow";
import { messageKey, noMessage } from "@/lab/session/message-draft";
import { branchName, type Session } from "@/lab/session/session";
import { notSaved, shown, useLab, useSession } from "@/lab/session/store";
import { Remedies } from "@/lab/steps/remedies";
import { useDraftFact } from "@/lib/drafts";
import { byteLength, count, figure } from "@/lib/format";
import { report } from "@/lib/notify";
import { role } from "@/lib/visitor";

/** States of the whole session, across the top. */
export function Banners() {
  const lost = useLab((lab) => lab.link === "lost");
  const unsaved = useLab(notSaved);
  const activeId = useLab((lab) => (lab.viewing?.session ? lab.active?.branchId : undefined));
  const branchId = useSession((s) => s.branchId);
  const watching = useLab((lab) => lab.shared === "watch");
  const tryNow = <LinkButton onClick={reconnect}>Try now</LinkButton>;
  return (
    <div className="flex flex-col gap-1.5 border-b bg-paper p-1.5 empty:hidden">
      {lost && (
        <Notice tone="danger" action={tryNow}>
          <b className="font-semibold">Disconnected.</b> Reconnecting by itself, and what you have typed is kept. If
          this lasts, check that Glassbox is still running.
        </Notice>
      )}
      {unsaved && (
        <Notice tone="danger" action={<Remedy id="export" />}>
          <b className="font-semibold">Not saved:</b> {unsaved.replace(/^Not saved: /, "")}
        </Notice>
      )}
      <Slot name="banner" />
      {activeId && (
        <Notice
          tone="info"
          action={<LinkButton onClick={() => switchBranch(activeId).catch(report)}>Go to the active branch</LinkButton>}
        >
          You are viewing “{branchName(shown(), branchId)}”, and the active branch is “{branchName(shown(), activeId)}”.
          {!watching && " A change here switches to this one first."}
        </Notice>
      )}
    </div>
  );
}

/** Names the change of model since the branch's last call, or is empty. */
function lastSwitch({ steps, selectedModel }: Session): string {
  const last = steps.findLast((step) => step.received && !step.undone)?.takes.at(-1);
  return last && (last.fallbackFor ?? last.modelId) !== selectedModel ? `${last.timestamp} ${selectedModel}` : "";
}

const SwitchNotice = onDemand(async () => (await import("./switch-notice")).SwitchNotice);

/** The server has not seen the draft, so it gets the common rule of thumb. */
const bytesPerToken = 4;

/** What would go wrong with the next step, said beside the buttons that take it. */
export function Warnings() {
  const name = useSession((s) => s.selectedModel);
  const hasTools = useSession((s) => s.enabledTools.length > 0);
  const model = useLab((lab) => lab.model);
  const problem = useLab((lab) => lab.modelProblem);
  const starting = name.startsWith("local/") && !model && "The local model is starting. A step will wait for it.";
  // A recording needs no model of ours, and says itself what does.
  const hindrance =
    useSession((s) => s.kind !== "recording") &&
    (name ? problem || starting : "This session has no model yet. You can arrange cards, but nothing can answer.");
  const stepless = useStepless();
  const switched = useSession(lastSwitch);
  const [dismissed, setDismissed] = useState("");
  const halted = useSession((s) => s.halted);
  const shared = useLab((lab) => lab.shared);
  const blocked = useScene(unlessIdle);
  const broke = halted.code === "over_budget";
  const overBudget = useLab((lab) => lab.overBudget) ?? (broke && halted.message);
  const { total, exact } = useMeasure();
  const over = useDraftFact(messageKey(), noMessage, ({ value: { text } }) => {
    const tokens = total + Math.ceil(byteLength(text) / bytesPerToken);
    return model?.window && tokens > model.window ? tokens : 0;
  });
  return (
    <>
      {hindrance && !stepless && (
        <Notice
          tone="warn"
          action={
            <>
              {(problem || (!name && role !== "owner")) && <Remedy id="model" />}
              <Remedy id="setup" />
            </>
          }
        >
          {hindrance}
          {!name && role === "learner" && " If there is none to choose, ask your teacher."}
        </Notice>
      )}
      {overBudget && (
        <Notice tone="danger" action={<Remedy id="budget">Raise the budget</Remedy>}>
          {overBudget}
          {shared && " Only the owner of this session can do that."}
        </Notice>
      )}
      {halted.message && !broke && (
        <Notice tone="warn" action={<Remedies code={halted.code} />}>
          {halted.message}
        </Notice>
      )}
      {switched && switched !== dismissed && <SwitchNotice onDismiss={() => setDismissed(switched)} />}
      {model?.noTools && hasTools && (
        <Notice
          tone="warn"
          action={
            !blocked && (
              <LinkButton onClick={() => act({ type: "settings:update", enabledTools: [] }).catch(report)}>
                Switch tools off
              </LinkButton>
            )
          }
        >
          This model cannot use tools, so they are left out of its requests.
        </Notice>
      )}
      {model && over > 0 && (
        <Notice tone="danger" action={<Remedies code="context_overflow" />}>
          <b className="font-semibold">Over the window.</b> The next request{over > total && ", with your message,"} is{" "}
          {figure(over, exact && over === total)} tokens, and this model can read {count(model.window)}.{" "}
          {over > total && total <= model.window
            ? "Shorten the message, or move cards offstage."
            : "Move cards offstage or summarize them."}
        </Notice>
      )}
    </>
  );
}
