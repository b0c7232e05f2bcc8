import { onDemand } from "@/components/on-demand";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { switchBranch } from "@/features/branches/branch-switcher";
import { unlessIdle } from "@/features/commands/command";
import { Remedy } from "@/features/commands/command-button";
import { useScene } from "@/features/commands/registry";
import { messageKey, noMessage } from "@/features/composer/drafts";
import { useMeasure } from "@/features/context/use-measure";
import { SwitchNotice } from "@/features/models/switch-notice";
import { act } from "@/features/session/actions";
import { reconnect } from "@/features/session/follow";
import { branchName } from "@/features/session/session";
import { notSaved, shown, useLab, useSession } from "@/features/session/store";
import { Remedies } from "@/features/steps/remedies";
import { useDraftFact } from "@/lib/drafts";
import { byteLength, count, figure } from "@/lib/format";
import { report } from "@/lib/notify";
import { role } from "@/lib/visitor";

const OriginNotice = onDemand(async () => (await import("@/features/library/origin-notice")).OriginNotice);

/** States of the whole session, across the top. */
export function Banners() {
  const lost = useLab((lab) => lab.link === "lost");
  const unsaved = useLab(notSaved);
  const activeId = useLab((lab) => (lab.viewing?.session ? lab.active?.branchId : undefined));
  const branchId = useSession((s) => s.branchId);
  const fromElsewhere = useSession((s) => s.imported || (s.origin !== undefined && s.origin.kind !== "lesson"));
  const watching = useLab((lab) => lab.shared === "watch");
  const tryNow = (
    <Button variant="link" onClick={reconnect}>
      Try now
    </Button>
  );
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
      {fromElsewhere && <OriginNotice />}
      {activeId && (
        <Notice
          tone="info"
          action={
            <Button variant="link" onClick={() => switchBranch(activeId).catch(report)}>
              Go to the active branch
            </Button>
          }
        >
          You are viewing “{branchName(shown(), branchId)}”, and the active branch is “{branchName(shown(), activeId)}”.
          {!watching && " A change here switches to this one first."}
        </Notice>
      )}
    </div>
  );
}

/** The server has not seen the draft, so it gets the common rule of thumb. */
const bytesPerToken = 4;

/** What would go wrong with the next step, said beside the buttons that take it. */
export function Warnings() {
  const name = useSession((s) => s.selectedModel);
  const hasTools = useSession((s) => s.enabledTools.length > 0);
  const model = useLab((lab) => lab.model);
  const problem = useLab((lab) => lab.modelProblem);
  const starting = name.startsWith("local/") && !model && "The local model is starting. A step will wait for it.";
  const hindrance = name
    ? problem || starting
    : "This session has no model yet. You can arrange cards, but nothing can answer.";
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
      {hindrance && (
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
      <SwitchNotice />
      {model?.noTools && hasTools && (
        <Notice
          tone="warn"
          action={
            !blocked && (
              <Button variant="link" onClick={() => act({ type: "settings:update", enabledTools: [] }).catch(report)}>
                Switch tools off
              </Button>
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
