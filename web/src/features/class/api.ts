import { json, type RequestOptions, request, session } from "@/lib/api";
import type * as wire from "@/lib/wire.gen";

const one = (id: string) => `/api/classes/${encodeURIComponent(id)}`;

/** For pages that may hold unsaved typing, which a 401 must not take away. */
const inPlace: RequestOptions = { keepsPage: true };

export type Access = keyof wire.ShareLinks;

export const classes = {
  me: async (): Promise<wire.Me> => (await request("GET", "/api/me", undefined, inPlace)).json(),
  ownCode: async (renew = false): Promise<wire.PrivateCode> =>
    (await request("POST", "/api/me/code", { renew } satisfies wire.CodeAsk, inPlace)).json(),
  enter: async (entry: wire.CodeEntry): Promise<wire.Entrance> =>
    (await request("POST", "/api/join", entry, inPlace)).json(),

  list: () => json<wire.ClassList>("GET", "/api/classes"),
  create: (entry: wire.ClassEntry) => json<wire.ClassLink>("POST", "/api/classes", entry),
  change: (id: string, entry: wire.ClassEntry) => json<wire.ClassLink>("PATCH", one(id), entry),
  revoke: (id: string) => request("DELETE", one(id)),
  refill: (id: string) => request("POST", `${one(id)}/refill`),
  erase: (id: string) => request("POST", `${one(id)}/erase`),
  endLesson: (id: string) => request("POST", `${one(id)}/end-lesson`),
  learners: (id: string) => json<wire.LearnerList>("GET", `${one(id)}/learners`),
  removeLearner: (id: string, label: string) => request("DELETE", `${one(id)}/learners/${encodeURIComponent(label)}`),
  learnersCode: (id: string, ask: wire.CodeAsk) => json<wire.PrivateCode>("POST", `${one(id)}/code`, ask),

  lessons: () => json<wire.LessonList>("GET", "/api/lessons"),

  network: () => json<wire.Network>("GET", "/api/network"),
  startSharing: (ip?: string) => json<wire.Network>("POST", "/api/network", { ip } satisfies wire.NetworkAsk),
  stopSharing: () => json<wire.Network>("DELETE", "/api/network"),

  links: (id: string) => json<wire.ShareLinks>("GET", `${session(id)}/shares`),
  setLink: (id: string, access: Access, on: boolean) =>
    json<wire.ShareLinks>(on ? "PUT" : "DELETE", `${session(id)}/shares/${access}`),
};

/** Whether an address opens on this computer alone. */
export const isLocal = (origin: string) =>
  /^(localhost|.+\.localhost|127\.[\d.]+|\[::1\])$/.test(new URL(origin).hostname);
