import { get, json, query, request, session } from "@/lib/api";
import type { ContextKit, KitContent, KitRef, Library, SessionRef, Template, Transcripts } from "@/lib/wire.gen";

export type EntryKind = "templates" | "kits";

const at = (kind: EntryKind, id: string) => `/api/library/${kind}${id && `/${encodeURIComponent(id)}`}`;

export const library = {
  list: () => get<Library>("/api/library"),
  /** An entry with no id is added. */
  save: (kind: EntryKind, entry: Template | ContextKit) =>
    request(entry.id ? "PUT" : "POST", at(kind, entry.id), entry),
  remove: (kind: EntryKind, id: string) => request("DELETE", at(kind, id)),
  start: (kitId: string) => json<SessionRef>("POST", `${at("kits", kitId)}/start`),
  addKit: (id: string, branch: string, kitId: string) =>
    request("POST", `${session(id)}/kit${query({ branch })}`, { kitId } satisfies KitRef),
  asKit: (id: string, branch: string) => get<KitContent>(`${session(id)}/kit${query({ branch })}`),
  transcripts: () => get<Transcripts>("/api/transcripts"),
  example: () => json<SessionRef>("POST", "/api/sessions/example"),
};
