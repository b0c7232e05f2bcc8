import { useState } from "react";
import { useShallow } from "zustand/react/shallow";
import { LinkButton } from "@/components/ui/button";
import { unlessIdle } from "@/lab/commands/command";
import { Remedy, useCommand } from "@/lab/commands/command-button";
import { useScene } from "@/lab/commands/run";
import type { Slots } from "@/lab/feature";
import { useLab, useSession } from "@/lab/session/store";
import { reveal, select, showTab } from "@/lab/view";
import { plural } from "@/lib/format";
import { useTask } from "@/lib/hooks";
import { announce, notify, report } from "@/lib/notify";
import type { StandingChange } from "@/lib/wire.gen";
import { versionsInContext } from "./arrivals";
import { heldCall, isHeld, isLive, useRecording, withdraw } from "./state";

/** Beside the buttons that take a step: what differs from the agent's own version, and what can be done now. */
export function AboveControls() {
  const before = useLab((lab) => isHeld(lab) && heldCall(lab)?.before);
  return (
    <>
      <StandingChanges />
      {before === "request" ? <HeldRequest /> : before === "reply" ? <HeldReply /> : <OwnKey />}
    </>
  );
}

const hint = "flex flex-wrap items-center gap-x-3.5 text-sm";

function HeldRequest() {
  return (
    <div className={hint}>
      <p>The provider has not seen this call. Move or edit cards, instructions and tools, then let it go.</p>
      <LinkButton onClick={() => showTab("request")}>See what will be sent</LinkButton>
    </div>
  );
}

function HeldReply() {
  const reply = useSession(useShallow((s) => versionsInContext(s, s.steps.at(-1)?.cardIds ?? [])));
  const edit = useCommand("edit");
  const editCard = (id: string) => {
    select([id]);
    edit.props.onClick();
  };
  const editable = reply.filter(({ type }) => type === "assistant" || type === "tool-call");
  return (
    <div className={`${hint} max-h-[20dvh] overflow-y-auto`}>
      <p className="w-full">
        The agent has not seen this reply. Change it, or retry for another take with Glassbox’s own key.
      </p>
      {editable.map(({ id, type, metadata }) => (
        <LinkButton key={id} onClick={() => editCard(id)}>
          <span className="truncate">
            {type === "assistant" ? "Edit the reply" : `Edit the arguments of ${metadata.toolName}`}
          </span>
        </LinkButton>
      ))}
    </div>
  );
}

function OwnKey() {
  const called = useSession((s) => s.steps.length > 0);
  const problem = useLab((lab) => lab.modelProblem);
  if (!called) return null;
  return (
    <div className={hint}>
      <p className="text-muted" title={problem}>
        {problem
          ? "Continue, Retry, Compare and Why? need a key of Glassbox’s own for this model. Recording needs none."
          : "Continue, Retry, Compare and Why? use Glassbox’s own key, never the agent’s."}
      </p>
      {problem && <Remedy id="setup" />}
    </div>
  );
}

function StandingChanges() {
  const { changes = [], live } = useRecording() ?? {};
  const viewing = useLab((lab) => lab.viewing !== undefined);
  if (changes.length === 0 || viewing) return null;
  return (
    <section aria-label="Standing changes" className="panel px-3 py-1.5 text-sm">
      <h2>
        <b className="font-semibold">{plural(changes.length, "standing change")}</b>{" "}
        <span className="ml-1 text-muted max-sm:hidden">
          {live
            ? "Made to each later call of this conversation, whatever the agent resends"
            : "How this differs from what the agent held"}
        </span>
      </h2>
      <ul className="-mr-2 max-h-[13dvh] overflow-y-auto pr-2">
        {changes.map((change) => (
          <Change key={change.id} change={change} />
        ))}
      </ul>
    </section>
  );
}

function Change({ change: { id, text, cardId } }: { change: StandingChange }) {
  const blocked = useScene(unlessIdle);
  const task = useTask();
  const takeBack = () =>
    blocked ? notify(blocked) : task.run(() => withdraw(id).then(() => announce(`Withdrawn: ${text}`), report));
  const show = (card: string) => {
    showTab("cards");
    select([card]);
    reveal(card, true);
  };
  return (
    <li className="flex items-center gap-3.5">
      <span title={text} className="min-w-0 flex-1 truncate">
        {text}
      </span>
      {cardId && (
        <LinkButton aria-label={`Show the card: ${text}`} onClick={() => show(cardId)}>
          Show
        </LinkButton>
      )}
      <LinkButton aria-label={`Withdraw: ${text}`} aria-disabled={Boolean(blocked) || task.working} onClick={takeBack}>
        Withdraw
      </LinkButton>
    </li>
  );
}

/** A live agent is spoken to in its own terminal, so the message box stays folded until it is asked for. */
export function FoldedComposer({ children }: Slots["composer"]) {
  const [open, setOpen] = useState(false);
  const ended = useLab((lab) => lab.recording !== undefined && !isLive(lab));
  const holdsRequest = useLab((lab) => heldCall(lab)?.before === "request");
  if (ended) return children;
  if (!holdsRequest) return null;
  return (
    <>
      <LinkButton className="self-start" aria-expanded={open} onClick={() => setOpen(!open)}>
        {open ? "Hide the message box" : "Add a message that the model will read"}
      </LinkButton>
      {open && children}
    </>
  );
}
