import { useEffect, useState } from "react";
import { onDemand } from "@/components/on-demand";
import { ClashNotice } from "@/components/ui/draft-notice";
import { GrowingText } from "@/components/ui/growing-text";
import { Highlight } from "@/components/ui/highlighted";
import { Icon } from "@/components/ui/icon";
import { unlessIdle } from "@/lab/commands/command";
import { CommandButton } from "@/lab/commands/command-button";
import { scene } from "@/lab/commands/run";
import { lastForecast, sizesOf, useSize } from "@/lab/forecast/forecast";
import { toolsEstimate } from "@/lab/forecast/measure";
import { useLevel, useMayType } from "@/lab/level";
import { act, saveInstructions } from "@/lab/session/actions";
import { useInstructionsDraft } from "@/lab/session/instructions-draft";
import { isBusy, shown, useLab, useSession } from "@/lab/session/store";
import { dialogOnDemand, openDialog, useView } from "@/lab/view";
import type { Draft } from "@/lib/drafts";
import { estimate } from "@/lib/format";
import { notify, report } from "@/lib/notify";
import { isTeacher, mayRunCode } from "@/lib/visitor";
import type { Tool } from "@/lib/wire.gen";

export const ToolDialog = dialogOnDemand(async () => (await import("./tool-dialog")).ToolDialog);

const ToolList = onDemand(async () => (await import("./tool-list")).ToolList);

/** More tools of its own than this, as another program's request brings, are listed by size. */
const mostChips = 12;

const pauseMs = 800;

/** Half of a well-known name would be hidden under a learner's fingers, so their save waits for the rest. */
function midName(): boolean {
  const box = document.activeElement;
  if (isTeacher || !(box instanceof HTMLTextAreaElement) || !box.matches("[data-instructions]")) return false;
  return /\p{Lu}\p{L}* ?$/u.test(box.value.slice(0, box.selectionStart).slice(-40));
}

/** Saving on a branch that is only viewed switches to it, which must wait for a running step. */
const useSavable = ({ unsaved, clash }: Draft<string>) =>
  useLab((lab) => !(lab.viewing && isBusy(lab))) && unsaved && !clash;

/** Saves an edit after a pause. It stands apart from the box, which a narrow screen shows in one tab only. */
export function InstructionsSaver() {
  const draft = useInstructionsDraft();
  const due = useSavable(draft) && draft.value;
  useEffect(() => {
    if (due === false) return;
    const timer = setTimeout(() => midName() || saveInstructions().catch(report), pauseMs);
    return () => clearTimeout(timer);
  }, [due]);
  // A save sent while leaving gets no answer, so its draft is still here on the way back.
  const arrived = useLab((lab) => lab.saving === 0) && !draft.unsaved;
  useEffect(() => {
    if (arrived) draft.discard();
  }, [arrived, draft]);
  return null;
}

export function Instructions({ foldTools }: { foldTools: boolean }) {
  const [unfolded, setUnfolded] = useState(false);
  const toolTokens = useLab((lab) => toolsEstimate(shown(lab), sizesOf(lab)));
  const draft = useInstructionsDraft();
  const savable = useSavable(draft);
  const tokens = useSize((sizes) => sizes.instructions);
  const warning = useSession((s) => s.instructionsWarning);
  const [editedDuring, setEditedDuring] = useState<number>();
  const running = useSession((s) => (s.running ? s.steps.at(-1)?.timestamp : undefined));
  const watching = useLab((lab) => lab.shared === "watch");
  const inClass = useLab((lab) => lastForecast(lab)?.class !== undefined);
  const writable = useMayType("instructions");
  const listed = useSession((s) => s.kind === "recording" || s.customTools.length > mostChips);
  const open = useLevel("instructions", "defineTool") >= 3;
  const [staysTall, setStaysTall] = useState(false);
  const resting = `max-h-12.5 focus:max-h-[30dvh] ${listed ? "sm:not-focus:max-h-17" : "sm:max-h-28"}`;

  function leave() {
    // Shrinking in the middle of a click would move what is clicked from under the pointer.
    if (document.body.matches(":active")) {
      setStaysTall(true);
      addEventListener("mouseup", () => setStaysTall(false), { once: true });
    }
    if (savable) saveInstructions().catch(report);
  }

  return (
    <section aria-labelledby="instructions" className="panel px-3 pt-2 pb-1.5 sm:py-2.5">
      <div className="flex items-baseline gap-2">
        <h2 id="instructions" className="font-semibold text-sm">
          Instructions
        </h2>
        <p className="min-w-0 flex-1 truncate text-muted">
          {running && editedDuring === running
            ? "Your edit applies from the next step"
            : `Sent ${inClass ? "next" : "first"}${foldTools ? "" : ", every step (system prompt)"}`}
        </p>
        <span className="data">{estimate(tokens)}</span>
        {foldTools && !listed && (
          <button
            type="button"
            aria-expanded={unfolded}
            className="data flex min-h-6 items-center gap-1 self-center rounded-full border px-2 text-accent"
            onClick={() => setUnfolded(!unfolded)}
          >
            tools {estimate(toolTokens)} <Icon name={unfolded ? "up" : "down"} className="size-3" />
          </button>
        )}
      </div>
      <GrowingText
        aria-label="Instructions"
        data-instructions
        placeholder="Tell the agent who it is and how to behave."
        className={`-mx-1.5 mt-0.5 w-[calc(100%+0.75rem)]! rounded-md px-1.5 py-1 -outline-offset-2 hover:bg-well ${staysTall ? "max-h-[30dvh]" : resting}`}
        readOnly={watching || !open || !writable}
        value={draft.value}
        onChange={(event) => {
          draft.set(event.target.value);
          setEditedDuring(running);
        }}
        onBlur={leave}
      />
      <Marks text={draft.value} />
      <ClashNotice draft={draft} />
      <p role="status" className="pb-1 text-warn text-xs empty:hidden">
        {warning}
      </p>
      {listed ? (
        <ToolList onToggle={toggle} onEdit={editTool} />
      ) : (
        open && (unfolded || !foldTools) && <Tools total={foldTools ? undefined : toolTokens} />
      )}
    </section>
  );
}

/** A text box cannot hold a mark, so the marked words stand under it, and a press selects them in it. */
function Marks({ text }: { text: string }) {
  const mark = useView((view) => view.marks?.get("instructions"));
  if (!mark) return null;
  const show = (button: HTMLElement, excerpt: string) => {
    const box = button.closest("section")?.querySelector("textarea");
    const at = text.indexOf(excerpt);
    // Taking the focus scrolls to the caret, but not to a selection.
    box?.setSelectionRange(at, at);
    box?.focus();
    box?.setSelectionRange(at, at + excerpt.length);
  };
  const present = mark.excerpts?.filter((excerpt) => text.includes(excerpt));
  if (mark.excerpts?.length && !present?.length) return null;
  return (
    <p className="flex flex-wrap items-center gap-x-2 pb-1 text-xs">
      <span className={mark.strong ? "font-semibold text-accent" : "text-muted"}>{mark.text}</span>
      {present?.map((excerpt) => (
        <button
          key={excerpt}
          type="button"
          title="Select it in the instructions"
          className="min-h-6 min-w-0 truncate rounded text-left text-sm"
          onClick={(event) => show(event.currentTarget, excerpt)}
        >
          <span translate="no">
            <Highlight>{excerpt}</Highlight>
          </span>
        </button>
      ))}
    </p>
  );
}

function toggle(name: string) {
  const blocked = unlessIdle(scene());
  if (blocked) return notify(blocked);
  return act(({ enabledTools: now }) => ({
    type: "settings:update",
    enabledTools: now.includes(name) ? now.filter((other) => other !== name) : [...now, name],
  })).catch(report);
}

const editTool = (name: string) => openDialog(<ToolDialog name={name} />);

function Tools({ total }: { total?: number }) {
  const tools = useSession((s) => s.tools);
  const enabled = useSession((s) => s.enabledTools);
  // One that is on stays in view, since the model is told of it.
  const usable = tools.filter(
    ({ name, byHand }) => mayRunCode || name !== "run_code" || byHand || enabled.includes(name),
  );
  return (
    <fieldset aria-label="Tools" className="mt-1 flex min-w-0 flex-wrap items-center gap-1.5">
      {total !== undefined && <span className="data mr-0.5">tools {estimate(total)}</span>}
      {usable.map((tool) => (
        <ToolChip key={tool.name} tool={tool} on={enabled.includes(tool.name)} />
      ))}
      <CommandButton id="defineTool" variant="link" className="ml-1" />
    </fieldset>
  );
}

function ToolChip({ tool, on }: { tool: Tool; on: boolean }) {
  const tokens = useSize((sizes) => sizes.tool(tool));
  return (
    <span
      className={`flex rounded-full border font-data text-xs ${on ? "border-accent/35 bg-accent-soft text-accent" : "text-muted"}`}
    >
      <button
        type="button"
        role="switch"
        aria-checked={on}
        title={tool.description}
        className="flex min-h-6 items-center gap-1.5 rounded-full px-2"
        onClick={() => toggle(tool.name)}
      >
        {on && <Icon name="check" className="-mr-0.5 size-3" />}
        {tool.name} <span className="text-muted">{estimate(tokens)}</span>
      </button>
      {tool.byHand && (
        <button
          type="button"
          aria-label={`Edit ${tool.name}`}
          className="rounded-r-full border-inherit border-l px-2 font-medium font-sans text-accent"
          onClick={() => editTool(tool.name)}
        >
          Edit
        </button>
      )}
    </span>
  );
}
