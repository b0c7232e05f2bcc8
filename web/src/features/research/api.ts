import { Fault, query, type RequestOptions, request } from "@/lib/api";
import { byteLength } from "@/lib/format";
import type * as wire from "@/lib/wire.gen";

const base = "/api/student-sandbox-session";

/** A request that hangs counts as failed, so that the saves behind it get their turn. */
const timeoutMs = 20_000;

/** Browsers let a request outlive its page only up to 64 KiB. */
const longestKeptAlive = 60_000;

const cutShort = () => new Fault("unreachable", "The answer from Glassbox was cut short. Try again.");

async function call<T>(method: string, path: string, body?: object, options?: RequestOptions): Promise<T> {
  const response = await request(method, path, body, {
    keepsPage: true,
    signal: AbortSignal.timeout(timeoutMs),
    ...options,
  });
  return response.json().catch(() => Promise.reject(cutShort()));
}

export interface Following {
  signal: AbortSignal;
  onProgress: (event: wire.GuideEvent) => void;
}

async function follow(path: string, body: object, { signal, onProgress }: Following): Promise<wire.GuideReply> {
  const response = await request("POST", path, { ...body, stream: true }, { keepsPage: true, signal });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || chunk.done) throw cutShort();
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines.filter(Boolean)) {
      const event: wire.GuideEvent = JSON.parse(line);
      if (event.result) return event.result;
      if (event.error) throw new Fault(event.error.code, event.error.error);
      onProgress(event);
    }
  }
}

/** How often the teacher's pages look again, and a student's for feedback. */
export const polling = { everyMs: 10_000 };

export type Filters = { q?: string; state?: string; ready?: string; class_id?: string };

const recordUrl = (id: string, format?: string) => base + query({ session_id: id, format });

export const research = {
  me: () => call<wire.Me>("GET", "/api/me"),
  record: (id: string) => call<wire.ResearchRecord>("GET", recordUrl(id)),
  save: (save: wire.ResearchSave) =>
    call<wire.ResearchSaved>("POST", base, save, { keepalive: byteLength(JSON.stringify(save)) < longestKeptAlive }),
  remove: (id: string) => call("DELETE", recordUrl(id)),
  advance: (id: string, to: wire.ResearchState) =>
    call<wire.ResearchRecord>("POST", `${base}/advance`, { session_id: id, to } satisfies wire.ResearchAdvance),
  comment: (entry: wire.FieldCommentEntry) => call("POST", `${base}/comments`, entry),
  deleteComment: (id: string, comment: string) =>
    call("DELETE", `${base}/comments/${comment}${query({ session_id: id })}`),
  sendBack: (ask: wire.SendingBack) => call("POST", `${base}/send-back`, ask),
  takeBack: (id: string) => call("DELETE", `${base}/send-back${query({ session_id: id })}`),
  resubmit: (id: string) =>
    call<wire.ResearchRecord>("POST", `${base}/resubmit`, { session_id: id } satisfies wire.Resubmission),
  deleteEarlier: (id: string, field: string) =>
    call<wire.ResearchRecord>("DELETE", `${base}/earlier${query({ session_id: id, field })}`),
  resumeLink: (ask: wire.ResumeAsk) => call<wire.ResumeLink>("POST", `${base}/resume`, ask),
  list: (filters: Filters, limit: number, offset = 0) =>
    call<wire.ResearchList>("GET", base + query({ list: 1, ...filters, limit, offset })),
  glance: (filters: Filters) => call<wire.ClassGlance>("GET", `${base}/glance${query(filters)}`),
  guide: (ask: wire.GuideAsk, following: Following) => follow(`${base}/guide`, ask, following),
  guideRequests: (id: string) => call<wire.GuideRequests>("GET", `${base}/guide/requests${query({ session_id: id })}`),
  skills: () => call<wire.SkillList>("GET", `${base}/skills`),
  skill: (ask: wire.SkillAsk, following: Following) => follow(`${base}/skill`, ask, following),
  prompt: (ask: wire.PromptAsk) => call<wire.PromptCard>("POST", `${base}/prompt`, ask),
  classes: () => call<wire.ClassList>("GET", "/api/classes"),
  packetUrl: (id: string, format: "markdown" | "packet" | "html") => recordUrl(id, format),
  csvUrl: (filters: Filters) => base + query({ list: 1, format: "csv", ...filters }),
};
