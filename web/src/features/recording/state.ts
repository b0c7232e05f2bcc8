// What the recorder says of the open session, and the commands that it takes.
import { useEffect } from "react";
import { act, inTurn } from "@/lab/session/actions";
import { Connection } from "@/lab/session/connection";
import { send, socketUrl } from "@/lab/session/follow";
import { type LabState, shown, update, useLab, useSession } from "@/lab/session/store";
import { get, noAnswer, session as route } from "@/lib/api";
import { type Resource, useResource } from "@/lib/hooks";
import type { Command, Hold, Recording } from "@/lib/wire.gen";

/** Linked sessions change, and a recorder may be killed, with no event in this session. */
const pollMs = 2000;

const fetchRecording = (id: string) => get<Recording>(`${route(id)}/recording`);

/** Keeps the store's recording up to date. */
export function useFollowRecording(): Resource<Recording> {
  const sessionId = useSession((s) => s.sessionId);
  const version = useLab(({ active, link }) => `${link} ${active?.seq} ${active?.held}`);
  const polls = useLab((lab) => lab.link === "open" && lab.recording?.live !== false);
  const resource = useResource(fetchRecording, [sessionId], { version, everyMs: polls ? pollMs : 0 });
  const { data } = resource;
  useEffect(() => {
    if (data) update({ recording: data });
  }, [data]);
  return resource;
}

export const useRecording = () => useLab((lab) => lab.recording);

export const isLive = (lab: LabState) => lab.recording?.live === true;

/** A held call belongs to the active branch, whichever is viewed. */
export const isHeld = (lab: LabState) => lab.active?.held === true && !lab.viewing;

/** The state says at once that a call is held or has gone. What is known of it follows. */
export const heldCall = (lab: LabState) => (lab.active?.held ? lab.recording?.held : undefined);

/** Sends one command to a session that is not the open one. */
function sendTo(sessionId: string, command: Command): Promise<void> {
  return new Promise((resolve, reject) => {
    const connection: Connection = new Connection(socketUrl(), sessionId, {
      message: () => {},
      link: () => {},
      unreachable: () => {
        reject(noAnswer());
        connection.close();
      },
      refused: reject,
    });
    connection
      .send(command)
      .then(resolve, reject)
      .finally(() => connection.close());
  });
}

/** Sets the hold of the whole recording. Turning it off lets a held call go, so it waits its turn behind edits. */
export async function setHold(hold: Hold): Promise<void> {
  const { sessionId } = shown();
  const mainId = useLab.getState().recording?.mainId ?? sessionId;
  const command = { type: "record:hold", ...hold } as const;
  const deliver = () => (mainId === sessionId ? send(command) : sendTo(mainId, command));
  await (useLab.getState().viewing ? deliver() : inTurn(deliver));
  update(({ recording }) => (recording?.mainId === mainId ? { recording: { ...recording, hold } } : {}));
}

export const withdraw = (changeId: string) => act({ type: "record:withdraw", changeId });
