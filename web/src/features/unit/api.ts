import { get, json, request, session } from "@/lib/api";
import type * as wire from "@/lib/wire.gen";

const one = (id: string) => `/api/classes/${encodeURIComponent(id)}`;

export const units = {
  get: (id: string) => get<wire.Unit>(`${one(id)}/unit`),
  put: (id: string, unit: wire.Unit) => json<wire.Unit>("PUT", `${one(id)}/unit`, unit),
  lessons: () => get<wire.LessonList>("/api/lessons"),
  me: () => get<wire.Me>("/api/me"),
  own: () => get<wire.OwnUnit>("/api/unit"),
  start: (item: string) => json<wire.BegunResearch>("POST", `/api/unit/${encodeURIComponent(item)}/start`),

  results: (id: string) => get<wire.ClassResults>(`${one(id)}/results`),
  sheetUrl: (id: string) => `${one(id)}/results.csv`,
  mark: (id: string, label: string, mark: string) =>
    request("PUT", `${one(id)}/learners/${encodeURIComponent(label)}/mark`, { mark } satisfies wire.MarkEntry, {
      keepalive: true,
      keepsPage: true,
    }),
};

export const stepComments = {
  list: async (id: string): Promise<wire.StepComments> =>
    (await request("GET", `${session(id)}/comments`, undefined, { keepsPage: true })).json(),
  add: (id: string, entry: wire.StepCommentEntry) => json<wire.StepComments>("POST", `${session(id)}/comments`, entry),
  remove: (id: string, comment: string) => json<wire.StepComments>("DELETE", `${session(id)}/comments/${comment}`),
};

/** How often these pages look again. */
export const polling = { everyMs: 10_000 };
