import { create } from "zustand";
import { json, request } from "@/lib/api";
import type * as wire from "@/lib/wire.gen";

const one = (id: string) => `/api/classes/${encodeURIComponent(id)}`;

/** Every class, with the count of its open flags. */
export const useOpenFlags = create<wire.ClassFlags[]>(() => []);

/** A failure leaves the last count on screen. */
export async function countFlags(): Promise<void> {
  const answer = await request("GET", "/api/flags", undefined, { keepsPage: true })
    .then((response): Promise<wire.OpenFlags> => response.json())
    .catch(() => undefined);
  if (answer) useOpenFlags.setState(answer.classes, true);
}

export const flags = {
  list: (id: string) => json<wire.FlagList>("GET", `${one(id)}/flags`),
  close: (id: string, flag: string, closing: wire.FlagClosing) =>
    request("POST", `${one(id)}/flags/${encodeURIComponent(flag)}/close`, closing).then(countFlags),
  setSeat: (id: string, label: string, seat: string) =>
    request("PUT", `${one(id)}/learners/${encodeURIComponent(label)}/seat`, { seat } satisfies wire.SeatEntry),
};
