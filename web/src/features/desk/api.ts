import { get, query, request, session } from "@/lib/api";
import type * as wire from "@/lib/wire.gen";

const one = (id: string) => `/api/classes/${encodeURIComponent(id)}`;

export const liveMs = 2000;

export const desks = {
  grid: (id: string, lesson?: string) => get<wire.Grid>(`${one(id)}/grid${query({ lesson })}`),
  lessons: () => get<wire.LessonList>("/api/lessons"),
  pause: (id: string, message: string) => request("PATCH", one(id), { paused: true, pause_message: message }),
  goOn: (id: string) => request("PATCH", one(id), { paused: false }),
  send: (id: string, lesson: string) => request("POST", `${one(id)}/send`, { lesson } satisfies wire.LessonChoice),
  lowerHand: (id: string, label: string) => request("DELETE", `${one(id)}/learners/${encodeURIComponent(label)}/hand`),
  work: (sessionId: string) => get<wire.State>(session(sessionId)),
  watched: (sessionId: string) => get<wire.Watched>(`${session(sessionId)}/learner`),
};

/** A 401 must not take away a page that may hold typing, and a request that hangs must not stop the next. */
const inPlace = () => ({ keepsPage: true, signal: AbortSignal.timeout(20_000) });

export const rooms = {
  get: async (): Promise<wire.Room> => (await request("GET", "/api/me/room", undefined, inPlace())).json(),
  setHand: (up: boolean) => request("PUT", "/api/me/hand", { up } satisfies wire.Hand, inPlace()),
};
