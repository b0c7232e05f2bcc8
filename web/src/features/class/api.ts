import { get, json, type RequestOptions, request } from "@/lib/api";
import type * as wire from "@/lib/wire.gen";
import { countFlags } from "./flag-banner";

const one = (id: string) => `/api/classes/${encodeURIComponent(id)}`;

/** For pages that may hold unsaved typing, which a 401 must not take away. */
const inPlace: RequestOptions = { keepsPage: true };

/** A request that hangs must not stop a seat from asking whether its lesson has ended. */
const timeoutMs = 20_000;

export const classes = {
  me: async (): Promise<wire.Me> =>
    (await request("GET", "/api/me", undefined, { ...inPlace, signal: AbortSignal.timeout(timeoutMs) })).json(),
  enter: async (entry: wire.CodeEntry): Promise<wire.Entrance> =>
    (await request("POST", "/api/join", entry, inPlace)).json(),

  list: () => get<wire.ClassList>("/api/classes"),
  create: (entry: wire.ClassEntry) => json<wire.ClassLink>("POST", "/api/classes", entry),
  /** Leaves a pause as it is, since it may have begun or ended while the rules were open. */
  change: (id: string, { paused: _, pause_message: __, ...entry }: wire.ClassEntry) =>
    json<wire.ClassLink>("PATCH", one(id), entry),
  revoke: (id: string) => request("DELETE", one(id)),
  refill: (id: string) => request("POST", `${one(id)}/refill`),
  erase: (id: string) => request("POST", `${one(id)}/erase`),
  endLesson: (id: string) => request("POST", `${one(id)}/end-lesson`),
  learners: (id: string) => get<wire.LearnerList>(`${one(id)}/learners`),
  removeLearner: (id: string, label: string) => request("DELETE", `${one(id)}/learners/${encodeURIComponent(label)}`),
  learnersCode: (id: string, ask: wire.CodeAsk) => json<wire.PrivateCode>("POST", `${one(id)}/code`, ask),

  lessons: () => get<wire.LessonList>("/api/lessons"),
};

export const flags = {
  list: (id: string) => get<wire.FlagList>(`${one(id)}/flags`),
  close: (id: string, flag: string, closing: wire.FlagClosing) =>
    request("POST", `${one(id)}/flags/${encodeURIComponent(flag)}/close`, closing).then(countFlags),
  setSeat: (id: string, label: string, seat: string) =>
    request("PUT", `${one(id)}/learners/${encodeURIComponent(label)}/seat`, { seat } satisfies wire.SeatEntry),
};
