import { get, json, request } from "@/lib/api";
import type * as wire from "@/lib/wire.gen";

const member = (id: string) => `/api/teachers/${encodeURIComponent(id)}`;
const ofClass = (id: string) => `/api/classes/${encodeURIComponent(id)}`;

export const staff = {
  list: () => get<wire.StaffList>("/api/teachers"),
  invite: (entry: wire.StaffEntry) => json<wire.StaffMember>("POST", "/api/teachers", entry),
  change: (id: string, change: wire.StaffChange) => request("PATCH", member(id), change),
  revoke: (id: string) => request("DELETE", member(id)),
  renew: (id: string) => request("POST", `${member(id)}/renew`),
  refill: (id: string) => request("POST", `${member(id)}/refill`),
  erase: (id: string) => request("POST", `${member(id)}/erase`),

  ofClass: (id: string) => get<wire.ClassTeachers>(`${ofClass(id)}/teachers`),
  share: (id: string, teacher: string) => request("PUT", `${ofClass(id)}/teachers/${encodeURIComponent(teacher)}`),
  unshare: (id: string, teacher: string) => request("DELETE", `${ofClass(id)}/teachers/${encodeURIComponent(teacher)}`),
  handOver: (id: string, teacher: string) =>
    request("PUT", `${ofClass(id)}/teacher`, { teacher } satisfies wire.HandOver),
};
