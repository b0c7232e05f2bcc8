import { useEffect, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { useResource } from "@/lib/hooks";
import { role } from "@/lib/visitor";
import type { Me, Seat } from "@/lib/wire.gen";
import { classes } from "./api";
import { LeaveDialog } from "./leave";
import { CodeBox } from "./private-code";
import { Spending } from "./spending";
import { keptText } from "./words";

/** How often an open page tells the teacher's that its learner is still here. */
const presenceMs = 60_000;

function SeatDialog({ me, seat, onLeave, onClose }: { me: Me; seat: Seat; onLeave: () => void; onClose: () => void }) {
  const [revealed, setRevealed] = useState(false);
  return (
    <Dialog
      title={`You are ${seat.label}`}
      description={`In ${me.class_name}, your teacher sees this label in place of a name. There is no account and no grade.`}
      onClose={onClose}
    >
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
        {revealed && <CodeBox ask={classes.ownCode} />}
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
  const [dialog, setDialog] = useState<"seat" | "leave">();
  const { data, reload } = useResource(classes.me, Number(dialog === "seat"));
  const [me, setMe] = useState(data);
  if (data && data !== me) setMe(data);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || reload(), presenceMs);
    return () => clearInterval(timer);
  }, [reload]);
  const close = () => setDialog(undefined);
  return (
    <>
      {(me?.seat || role === "guest") && (
        <Button
          aria-haspopup="dialog"
          className="rounded-full! border-accent/35 bg-accent-soft! text-accent! print:hidden"
          onClick={() => setDialog(me?.seat ? "seat" : "leave")}
        >
          {me?.seat?.label ?? "Guest"}
        </Button>
      )}
      {dialog === "seat" && me?.seat && (
        <SeatDialog me={me} seat={me.seat} onLeave={() => setDialog("leave")} onClose={close} />
      )}
      {dialog === "leave" && <LeaveDialog onClose={close} />}
    </>
  );
}
