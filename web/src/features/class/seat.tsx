import { useEffect, useState } from "react";
import { clearPage, LeaveDialog } from "@/components/leave";
import { CodeBox } from "@/components/private-code";
import { Button } from "@/components/ui/button";
import { CloseDialog, Dialog } from "@/components/ui/dialog";
import { keptText } from "@/lib/format";
import { useResource } from "@/lib/hooks";
import { role, visitorMark } from "@/lib/visitor";
import type { Me, Seat } from "@/lib/wire.gen";
import { classes } from "./api";
import { idleMinutes, SharedSeat } from "./shared-seat";
import { Spending } from "./spending";

/** How often an open page tells the teacher's that its learner is still here. */
const presenceMs = 60_000;
/** On a shared computer, it is also how long work stays on screen after the lesson has ended. */
const sharedPresenceMs = 10_000;

interface SeatDialogProps {
  me: Me;
  seat: Seat;
  withCode: boolean;
  onLeave: () => void;
}

function SeatDialog({ me, seat, withCode, onLeave }: SeatDialogProps) {
  const [revealed, setRevealed] = useState(withCode);
  return (
    <Dialog
      title={`You are ${seat.label}`}
      description={`In ${me.class_name}, your teacher sees this label in place of a name. There is no account and no grade.`}
    >
      <p>Your teacher can read your work, watch it as you go, and show it to the class without your label.</p>
      <section className="flex flex-col gap-1.5">
        <h3 className="font-semibold">Your allowance for AI</h3>
        <Spending spent={seat.spent} cap={seat.rules.learner_cap} />
      </section>
      <section className="flex flex-col gap-1.5">
        <h3 className="font-semibold">Going on later</h3>
        <p>
          Your private code opens all your work on any computer, so keep it to yourself. Each piece of work is{" "}
          {keptText(seat.rules.keep_days)}.
        </p>
        {seat.rules.shared_computers && (
          <p>
            This computer forgets you when the lesson ends, or after {idleMinutes} minutes unused. Write your code down:
            next time, type it in place of the class’s.
          </p>
        )}
        {revealed && <CodeBox />}
      </section>
      <div className="flex flex-wrap gap-2">
        <Button aria-expanded={revealed} onClick={() => setRevealed(!revealed)}>
          {revealed ? "Hide" : "Show"} my private code
        </Button>
        <Button onClick={onLeave}>Leave this computer</Button>
      </div>
    </Dialog>
  );
}

/** A learner's label, on every page. It opens what they need to know of their class. */
export function SeatButton() {
  const [dialog, setDialog] = useState<"seat" | "code" | "leave">();
  const [me, setMe] = useState<Me>();
  const shared = me?.seat?.rules.shared_computers;
  const everyMs = shared ? sharedPresenceMs : presenceMs;
  const { data, error } = useResource(classes.me, [], { version: Number(dialog === "seat"), everyMs });
  // Once another person has signed in from another tab, this one must not go on showing the last one's work.
  const replaced = data !== undefined && (data.visitor ?? "") !== visitorMark;
  if (data && data !== me && !replaced) setMe(data);
  const ended = replaced || (shared && error?.code === "unauthorized");
  useEffect(() => {
    if (ended) clearPage();
  }, [ended]);
  return (
    <>
      {shared && <SharedSeat onShowCode={() => setDialog("code")} />}
      {(me?.seat || role === "guest") && (
        <Button
          aria-haspopup="dialog"
          className="rounded-full! border-accent/35 bg-accent-soft! text-accent! print:hidden"
          onClick={() => setDialog(me?.seat ? "seat" : "leave")}
        >
          {me?.seat ? <span translate="no">{me.seat.label}</span> : "Guest"}
        </Button>
      )}
      <CloseDialog value={() => setDialog(undefined)}>
        {(dialog === "seat" || dialog === "code") && me?.seat && (
          <SeatDialog me={me} seat={me.seat} withCode={dialog === "code"} onLeave={() => setDialog("leave")} />
        )}
        {dialog === "leave" && <LeaveDialog />}
      </CloseDialog>
    </>
  );
}
