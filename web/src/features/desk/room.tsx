import { useNavigate } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import { create } from "zustand";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Icon } from "@/components/ui/icon";
import { recall, remember } from "@/lib/browser";
import { useHelp } from "@/lib/help";
import { useResource } from "@/lib/hooks";
import { notify, report } from "@/lib/notify";
import { visitorMark } from "@/lib/visitor";
import type { Room } from "@/lib/wire.gen";
import { liveMs, rooms } from "./api";

/** changes counts those made here, each of which outdates an answer that is on its way. */
const useRoom = create<{ room?: Room; changes: number }>(() => ({ changes: 0 }));

const setHand = (up: boolean) =>
  rooms
    .setHand(up)
    .then(
      () => useRoom.setState(({ room, changes }) => ({ room: room && { ...room, hand_up: up }, changes: changes + 1 })),
      report,
    );

export function HandButton({ roomy }: { roomy?: boolean }) {
  const up = useRoom(({ room }) => room?.hand_up);
  if (up === undefined) return null;
  return (
    <Button
      className={`print:hidden ${roomy ? "" : "max-lg:px-2"} ${up ? "border-warn bg-warn-soft! text-warn!" : ""}`}
      onClick={() => setHand(!up)}
    >
      <Icon name="hand" />
      <span className={roomy ? "" : "max-lg:sr-only"}>{up ? "Lower my hand" : "Raise my hand"}</span>
    </Button>
  );
}

export function PauseBanner() {
  const room = useRoom((state) => state.room);
  if (!room?.paused) return null;
  return (
    <section aria-label="Pause" className="shrink-0 border-b bg-warn-soft px-3 py-1.5 sm:px-4 print:hidden">
      <b className="font-semibold">Your teacher has paused the class.</b> <bdi>{room.message}</bdi>
    </section>
  );
}

/** The page stays mounted behind it, so nothing typed is lost. It can be closed, since it is the server that holds the pause. */
function PauseDialog({ message }: { message?: string }) {
  const [closed, setClosed] = useState(false);
  // A child who is being shown where to get help must be able to read it.
  const helped = useHelp(Boolean);
  if (closed || helped) return null;
  return (
    <Dialog
      holdsInput
      title="Your teacher has paused the class"
      description="Your work is safe. You can go on when they say."
      onClose={() => setClosed(true)}
    >
      {message && (
        <p dir="auto" className="py-2 font-semibold text-[1.5rem] leading-tight">
          {message}
        </p>
      )}
      <div className="flex flex-wrap gap-2">
        <HandButton roomy />
        <Button onClick={() => setClosed(true)}>Look at my work</Button>
      </div>
    </Dialog>
  );
}

/** Keeps a learner's page with their class: through a pause, and to a lesson that everyone is sent to. */
export function FollowRoom() {
  const { room, changes } = useRoom();
  const { data } = useResource(rooms.get, [], { everyMs: room?.ask_again_ms ?? liveMs, version: changes });
  useEffect(() => useRoom.setState({ room: data }), [data]);

  const navigate = useNavigate();
  const { lesson, at } = room?.sent ?? {};
  useEffect(() => {
    const sending = `${visitorMark} ${at}`;
    if (!lesson || recall("localStorage", "followed") === sending) return;
    remember("localStorage", "followed", sending);
    notify("Your teacher has sent everyone to this lesson.");
    navigate({ to: "/lessons/$lesson", params: { lesson } });
  }, [lesson, at, navigate]);

  return room?.paused && <PauseDialog key={room.message} message={room.message} />;
}
