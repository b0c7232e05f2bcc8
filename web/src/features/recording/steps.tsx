import { Link } from "@tanstack/react-router";
import { Fragment, useState } from "react";
import { useShallow } from "zustand/react/shallow";
import { buttonClass, LinkButton } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/notice";
import { useCommand } from "@/lab/commands/command-button";
import type { Slots } from "@/lab/feature";
import { useLab, useSession } from "@/lab/session/store";
import { Output } from "@/lab/steps/output";
import { select } from "@/lab/view";
import { cardSource, colourOf, isData, preview, typeLabels } from "@/lib/card-text";
import { plural } from "@/lib/format";
import type { Card } from "@/lib/wire.gen";
import { arrivedBefore, versionsInContext } from "./arrivals";
import { heldCall, useRecording } from "./state";

export function FirstCall() {
  const recording = useRecording();
  const empty = useSession((s) => s.cards.size === 0);
  if (!recording || !empty) return null;
  if (!recording.live) {
    return (
      <EmptyState title="No call came through">
        <p>
          The recorder ended before the agent called a model through it. Its terminal says why, where that is known.
        </p>
      </EmptyState>
    );
  }
  return (
    <EmptyState title="Waiting for the agent's first call">
      <p>
        Give the agent a task as you always do. Each model call then shows here as a step, and what it sends as cards.
      </p>
      <p>
        If you recorded with <code className="whitespace-nowrap font-data text-ink text-sm">--listen</code>, set the
        agent's base URL to the address that was printed.
      </p>
      <p>
        {recording.hold.on
          ? "Hold is on, so a call can stop here for you to change it."
          : "To change a call before it goes, switch on Hold above."}
      </p>
    </EmptyState>
  );
}

/** A first call can bring a long history, of which the end matters most. */
const mostArrivals = 4;

/** What the agent did to its history and added to it, ahead of the call that carried them. */
export function Arrivals({ stepNumber }: Slots["aboveStep"]) {
  const [all, setAll] = useState(false);
  const cards = useSession(useShallow((s) => arrivedBefore(s, stepNumber)));
  const notes = useSession((s) => s.steps[stepNumber - 1]?.takes.find((take) => take.notes)?.notes);
  const waits = useLab((lab) => heldCall(lab)?.before === "request" && stepNumber > (lab.session?.steps.length ?? 0));
  if (cards.length === 0 && !notes && !waits) return null;
  const hidden = all ? 0 : Math.max(0, cards.length - mostArrivals);
  return (
    <div data-testid={`before-step-${stepNumber}`} className="ml-8.5 flex flex-col gap-1.5 sm:ml-9">
      {[...new Set(notes)].map((note) => (
        <p key={note} className="rounded-lg border border-dashed px-3 py-1 text-sm">
          {note}
        </p>
      ))}
      {hidden > 0 && (
        <LinkButton className="self-start" onClick={() => setAll(true)}>
          Show {plural(hidden, "earlier card")}
        </LinkButton>
      )}
      {cards.slice(hidden).map((card) => (
        <Fragment key={card.id}>
          <Arrival card={card} />
          {card.metadata.facts?.sessionId && (
            <Link
              to="/session/$sessionId"
              params={{ sessionId: card.metadata.facts.sessionId }}
              className={`${buttonClass("link")} self-start`}
            >
              Open the sub-agent’s session
            </Link>
          )}
        </Fragment>
      ))}
      {waits && (
        <p className="rounded-lg border border-warn border-dashed bg-warn-soft px-3 py-1 text-sm">
          Step {stepNumber} is held here, on its way to the provider.
        </p>
      )}
    </div>
  );
}

function Arrival({ card }: { card: Card }) {
  const current = useSession((s) => {
    const versions = versionsInContext(s, [card.id]);
    return versions.includes(card) ? card : versions[0];
  });
  const text = `line-clamp-2 ${isData(card) ? "font-data text-xs leading-5" : "text-sm"}`;
  const read = useCommand("read");
  const onClick = () => {
    select([card.id]);
    read.props.onClick();
  };
  return (
    <button
      type="button"
      title="Read this card in full"
      className="rounded-r-lg border-l-2 px-2.5 text-left hover:bg-well"
      style={{ borderColor: colourOf(card.type) }}
      onClick={onClick}
    >
      <span className="data block">
        <b className="font-sans font-semibold" style={{ color: colourOf(card.type) }}>
          {typeLabels[card.type]}
        </b>{" "}
        {[cardSource(card), card.metadata.isError && "error", !current && "now offstage"].filter(Boolean).join(", ")}
      </span>{" "}
      <span dir="auto" className={text}>
        {preview(card)}
      </span>
      {current && current !== card && (
        <>
          {" "}
          <span className="block font-semibold text-warn text-xs">Your version</span>{" "}
          <span dir="auto" className={text}>
            {preview(current)}
          </span>
        </>
      )}
    </button>
  );
}

/** A step shows what the model said. This shows what the person made of it. */
export function EditedReply({ take, output }: Slots["belowOutput"]) {
  const versions = useSession(useShallow((s) => versionsInContext(s, take.cardIds)));
  const edits = versions.filter((card) => !output.includes(card));
  if (edits.length === 0) return null;
  return (
    <div className="flex flex-col gap-1.5 border-warn border-l-2 pl-2.5">
      <p className="font-semibold text-warn text-xs">Your version</p>
      <Output cards={edits} />
    </div>
  );
}

/** The author that the server gives to a block of a request that it cannot read. */
const unknownPart = "part not understood";

/** Marks a card that a standing change is about, and explains one that was not understood. */
export function CardNote({ card }: Slots["cardNote"]) {
  const kind = useLab((lab) =>
    lab.viewing ? undefined : lab.recording?.changes.find((change) => change.cardId === card.id)?.kind,
  );
  if (kind) return <span className="block font-semibold text-warn text-xs">Standing change: {kind}</span>;
  return (
    card.metadata.author === unknownPart && (
      <span className="block text-muted text-xs">Glassbox cannot read this part, and keeps it as it came.</span>
    )
  );
}
