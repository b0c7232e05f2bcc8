import { Link, useLocation, useNavigate } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import { create } from "zustand";
import { beforeLeaving, saveTyping } from "@/components/leave";
import { Button, buttonClass } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Icon } from "@/components/ui/icon";
import { recall, remember } from "@/lib/browser";
import { useHelp } from "@/lib/help";
import { useResource } from "@/lib/hooks";
import { notify, report } from "@/lib/notify";
import { visitorMark } from "@/lib/visitor";
import type { Room } from "@/lib/wire.gen";
import { liveMs, rooms } from "./api";

interface RoomState {
  room?: Room;
  /** Counts those made here, each of which outdates an answer that is on its way. */
  changes: number;
  /** The time of a sending that this page has not followed, because it held typing. */
  stayedAt?: number;
}

const useRoom = create<RoomState>(() => ({ changes: 0 }));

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

const banner = "shrink-0 border-b px-3 py-1.5 sm:px-4 print:hidden";

export function RoomBanner() {
  const { room, stayedAt } = useRoom();
  return (
    <>
      {room?.paused && (
        <section aria-label="Pause" className={`${banner} bg-warn-soft`}>
          <b className="font-semibold">Your teacher has paused the class.</b> <bdi>{room.message}</bdi>
        </section>
      )}
      {room?.sent && room.sent.at === stayedAt && (
        <section
          aria-label="Your class’s lesson"
          className={`${banner} flex flex-wrap items-center gap-x-4 gap-y-1 bg-accent-soft`}
        >
          <p>
            <b className="font-semibold">Your teacher has sent everyone to a lesson.</b> Finish what you were typing,
            then join them.
          </p>
          <Link to="/lessons/$lesson" params={{ lesson: room.sent.lesson }} className={buttonClass("primary")}>
            Go to the lesson
          </Link>
        </section>
      )}
    </>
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

/** Whether leaving the page now would lose words, in it or in a dialog over it. */
function holdsTyping(): boolean {
  const boxes = document.querySelectorAll<HTMLInputElement>("[role=dialog] :is(input, textarea):read-write");
  return [...beforeLeaving].some((typing) => typing.atRisk()) || [...boxes].some((box) => box.value.trim());
}

/** Follows a sending once, unless that would lose typing. The learner then stays, and the banner has the link. */
function useSending(sent: Room["sent"]): void {
  const { lesson, at } = sent ?? {};
  const sending = `${visitorMark} ${at}`;
  const navigate = useNavigate();
  useEffect(() => {
    if (!lesson || recall("localStorage", "followed") === sending) return;
    let wanted = true;
    saveTyping().then(() => {
      if (!wanted) return;
      if (holdsTyping()) {
        useRoom.setState({ stayedAt: at });
        return notify("Your class has gone to a lesson. When you are ready, use the link at the top of this page.");
      }
      remember("localStorage", "followed", sending);
      notify("Your teacher has sent everyone to this lesson.");
      navigate({ to: "/lessons/$lesson", params: { lesson }, ignoreBlocker: true });
    });
    return () => {
      wanted = false;
    };
  }, [lesson, at, sending, navigate]);

  const arrived = useLocation({ select: ({ pathname }) => pathname === `/lessons/${lesson}` });
  useEffect(() => {
    if (!arrived) return;
    remember("localStorage", "followed", sending);
    useRoom.setState({ stayedAt: undefined });
  }, [arrived, sending]);
}

/** Keeps a learner's page with their class: through a pause, and to a lesson that everyone is sent to. */
export function FollowRoom() {
  const { room, changes } = useRoom();
  const { data } = useResource(rooms.get, [], { everyMs: room?.ask_again_ms ?? liveMs, version: changes });
  useEffect(() => useRoom.setState({ room: data }), [data]);
  useSending(room?.sent);
  return room?.paused && <PauseDialog key={room.message} message={room.message} />;
}
