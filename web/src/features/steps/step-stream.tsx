import { type ReactNode, use, useMemo } from "react";
import { MarkdownActions } from "@/components/markdown-actions";
import { onDemand } from "@/components/on-demand";
import { Button } from "@/components/ui/button";
import { Icon } from "@/components/ui/icon";
import { EmptyState } from "@/components/ui/notice";
import { Features, Slot } from "@/lab/feature";
import { useStepless } from "@/lab/level";
import { messageKey, noMessage, typeMessage } from "@/lab/session/message-draft";
import { useLab, useSession } from "@/lab/session/store";
import { StepView } from "@/lab/steps/step-view";
import { followStream, useFollow, useFollowing } from "@/lab/steps/use-follow";
import { useView } from "@/lab/view";
import { readDraft } from "@/lib/drafts";
import { age, plural } from "@/lib/format";
import { useNow } from "@/lib/hooks";
import type { Step } from "@/lib/wire.gen";
import { Fold, unfoldBy } from "./fold";
import { most, useStepWindow } from "./use-window";

const LaterSteps = onDemand(async () => (await import("./later-steps")).LaterSteps);

export function StepStream() {
  const branchId = useSession((s) => s.branchId);
  const run = use(Features).find((feature) => feature.runCode)?.runCode;
  const actions = useMemo(() => ({ run }), [run]);
  return (
    <MarkdownActions value={actions}>
      <BranchSteps key={branchId} />
    </MarkdownActions>
  );
}

function BranchSteps() {
  const steps = useSession((s) => s.steps);
  const following = useFollowing();
  const inPage = useStepWindow(steps.length);
  const { first, end } = inPage;
  const later = steps.length - end;
  const scroller = useFollow(later === 0);
  const revealing = useView((view) => view.revealStep !== undefined);

  const inserted = useView((view) => view.amongSteps);
  const above = useSession((s) => inserted?.stepsAbove(s) ?? 0);
  const entries: ReactNode[] = steps
    .slice(first, end)
    .map((step) => <StepView key={step.stepNumber} step={step} last={step.stepNumber === steps.length} />);
  // In the same list as the steps, it keeps its editor and its focus as it moves among them.
  if (inserted) entries.splice(Math.max(0, above - first), 0, inserted.element);
  const insertedLast = inserted && above === steps.length && later === 0;

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <section
        ref={scroller}
        tabIndex={0}
        aria-label="Steps"
        data-steps
        className={`relative flex-1 overflow-y-auto -outline-offset-2 ${following ? "[overflow-anchor:none]" : ""}`}
      >
        <div className="flex min-h-full flex-col gap-3.5 p-3 sm:px-5 sm:py-4">
          {entries.length === 0 && (
            <Slot name="firstStep">
              <FirstStep />
            </Slot>
          )}
          {first > 0 && <History steps={steps.slice(0, first)} onUnfold={() => inPage.extend(-unfoldBy)} />}
          {entries}
          {(steps.length > most || later > 0 || revealing) && <LaterSteps {...inPage} scroller={scroller} />}
          {later === 0 && <Slot name="aboveStep" stepNumber={steps.length + 1} />}
        </div>
      </section>
      {!following && !insertedLast && (
        <Button className="absolute bottom-3 left-1/2 -translate-x-1/2 shadow-float" onClick={followStream}>
          Jump to latest <Icon name="down" />
        </Button>
      )}
    </div>
  );
}

function History({ steps, onUnfold }: { steps: Step[]; onUnfold: () => void }) {
  const now = useNow(60_000);
  const toolCalls = steps.reduce(
    (sum, step) => sum + (step.kind === "tools" || step.known ? step.toolCalls.length : 0),
    0,
  );
  return (
    <Fold steps={steps.length} onUnfold={onUnfold}>
      started {age(steps[0]?.timestamp ?? now, now)} · {plural(steps.length, "earlier step")} ·{" "}
      {plural(toolCalls, "tool call")}
    </Fold>
  );
}

const forAny = ["Two of my guests are vegetarian. What should I cook for a picnic?"];
const withTools = [...forAny, "What is the weather in Lisbon?", "What is 1234 times 5678?"];
const withoutTools = [...forAny, "My dog is called Biscuit. Suggest a name for my cat that goes with it."];

function FirstStep() {
  const given = useSession((s) => (s.next.action === "none" ? 0 : s.contextIds.length));
  const asked = useSession((s) => s.contextIds.some((id) => s.cards.get(id)?.type === "user"));
  const openers = useLab((lab) => (lab.model?.noTools ? withoutTools : withTools));
  const stepless = useStepless();
  const fill = (text: string) => {
    const typed = readDraft(messageKey(), noMessage).value.text;
    typeMessage(typed && !openers.includes(typed) ? `${typed}\n${text}` : text);
    document.querySelector<HTMLElement>("[data-message]")?.focus();
  };
  if (stepless) {
    return (
      <EmptyState title="This lesson needs no model">
        <p>Its tasks are at the top of the page.</p>
      </EmptyState>
    );
  }
  if (given > 0 && asked) {
    return (
      <EmptyState title="Ready for the first step">
        <p>
          The context already holds {plural(given, "card")}. Read {given > 1 ? "them" : "it"}, guess what will happen,
          and press Continue.
        </p>
      </EmptyState>
    );
  }
  return (
    <EmptyState title="Nothing happens until you say so">
      <p>
        Send a message and the agent takes one step. Then move a card offstage, retry the step, and see what it has
        forgotten.
      </p>
      <div className="mt-2 flex flex-col gap-1.5 self-stretch">
        {openers.map((text) => (
          <button
            key={text}
            translate="no"
            type="button"
            className="rounded-lg border px-3 py-1.5 text-left text-ink text-sm hover:border-edge"
            onClick={() => fill(text)}
          >
            {text}
          </button>
        ))}
      </div>
    </EmptyState>
  );
}
