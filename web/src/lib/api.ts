import { create } from "zustand";
import { browserKey } from "./browser-key";
import { showHelp } from "./help";
import { noteHidden } from "./hidden-store";
import type * as wire from "./wire.gen";

/** A refusal whose message is written for people. Its code is the server's, or "unreachable". */
export class Fault extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
    // Here, so that no way of sending words can lose the help.
    if (code === "flagged") showHelp(message);
  }
}

export function toFault(error: unknown): Fault {
  if (error instanceof Fault) return error;
  console.error(error);
  return new Fault("internal", "Something went wrong in this page. Reload it and try again.");
}

/** Any answer of 401 sets signedOut, which replaces every page. */
export const useAccess = create(() => ({ signedOut: false }));

export interface RequestOptions extends Pick<RequestInit, "signal" | "keepalive"> {
  /** Leaves the page as it is after a 401, because it holds typing that would be lost. */
  keepsPage?: boolean;
}

export const keyHeader = (): [string, string] => ["X-Glassbox-Key", browserKey()];

export const noAnswer = () =>
  new Fault("unreachable", "Glassbox did not answer. Check that it is still running, then try again.");

export function refusal(status: number, failure: Partial<wire.Failure>, keepsPage = false): Fault {
  if (status === 401 && !keepsPage) useAccess.setState({ signedOut: true });
  return new Fault(
    failure.code ?? "unreachable",
    failure.error ?? `Glassbox could not be reached (HTTP ${status}). Try again in a moment.`,
  );
}

export async function request(
  method: string,
  path: string,
  body?: object,
  { keepsPage, ...options }: RequestOptions = {},
): Promise<Response> {
  const headers = new Headers([keyHeader()]);
  const init: RequestInit = { method, headers, ...options };
  if (body instanceof Blob) {
    init.body = body;
  } else if (body) {
    init.body = JSON.stringify(body);
    headers.set("Content-Type", "application/json");
  }
  const response = await fetch(path, init).catch(() => Promise.reject(noAnswer()));
  if (response.ok) return response;
  throw refusal(response.status, await response.json().catch(() => ({})), keepsPage);
}

export async function json<T>(method: string, path: string, body?: object): Promise<T> {
  const answer = await (await request(method, path, body)).json();
  noteHidden(answer);
  return answer;
}

export const get = <T>(path: string) => json<T>("GET", path);

export function query(values: Record<string, string | number | undefined>): string {
  const pairs = Object.entries(values).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : "";
}

/** Names one attempt at one step. */
export interface TakeRef {
  sessionId: string;
  branch: string;
  step: number;
  take: number;
}

export const session = (id: string) => `/api/sessions/${encodeURIComponent(id)}`;
const take = (ref: TakeRef, part: string) =>
  `${session(ref.sessionId)}/steps/${ref.step}/${part}${query({ branch: ref.branch, take: ref.take })}`;

export const api = {
  sessions: (q: string) => get<wire.SessionList>(`/api/sessions${query({ q })}`),
  createSession: () => json<wire.SessionRef>("POST", "/api/sessions"),
  session: (id: string, branch: string) => get<wire.State>(session(id) + query({ branch })),
  renameSession: (id: string, title: string) =>
    request("PATCH", session(id), { title } satisfies wire.Rename).then(async (answer) => {
      if (answer.status === 200) noteHidden(await answer.json());
    }),
  deleteSession: (id: string) => request("DELETE", session(id)),
  exportSession: (id: string) => request("GET", `${session(id)}/export`),
  attach: (id: string, branch: string, file: File, encoding?: string) =>
    json<wire.Card>("POST", `${session(id)}/documents${query({ name: file.name, branch, encoding })}`, file),
  nextRequest: (id: string, branch: string, sender?: "continue" | "retry") =>
    get<wire.RequestDetails>(`${session(id)}/request/details${query({ branch, for: sender })}`),
  forecast: (id: string, branch: string) => get<wire.Forecast>(`${session(id)}/forecast${query({ branch })}`),
  count: (id: string, branch: string) => json<wire.Forecast>("POST", `${session(id)}/count${query({ branch })}`),
  pictureUrl: (id: string, cardId: string) =>
    `${session(id)}/cards/${encodeURIComponent(cardId)}/picture${query({ key: browserKey() })}`,
  sentRequest: (ref: TakeRef) => get<wire.RequestDetails>(take(ref, "request/details")),
  rawEvents: (ref: TakeRef) => get<wire.RawEvents>(take(ref, "raw")),
  setup: () => get<wire.SetupStatus>("/api/setup"),
  saveKey: (entry: wire.KeyEntry) => json<wire.SetupStatus>("POST", "/api/setup/key", entry),
  startLocal: (start: wire.LocalStart) => json<wire.SetupStatus>("POST", "/api/setup/local", start),
  stopLocal: () => json<wire.SetupStatus>("DELETE", "/api/setup/local"),
  models: () => get<wire.ModelList>("/api/models"),
  modelInfo: (name: string, catalogue?: 1) => get<wire.ModelInfo>(`/api/models/info${query({ name, catalogue })}`),
  logout: () => request("POST", "/api/logout"),
};
