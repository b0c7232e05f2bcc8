import { get, request } from "@/lib/api";
import type * as wire from "@/lib/wire.gen";
import { countFlags } from "./flag-banner";

const one = (id: string) => `/api/classes/${encodeURIComponent(id)}`;

export const flags = {
  list: (id: string) => get<wire.FlagList>(`${one(id)}/flags`),
  close: (id: string, flag: string, closing: wire.FlagClosing) =>
    request("POST", `${one(id)}/flags/${encodeURIComponent(flag)}/close`, closing).then(countFlags),
  setSeat: (id: string, label: string, seat: string) =>
    request("PUT", `${one(id)}/learners/${encodeURIComponent(label)}/seat`, { seat } satisfies wire.SeatEntry),
};
