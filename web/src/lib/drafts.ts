// Everything that is typed and not yet saved. It lives in this tab's sessionStorage, under the visitor's mark.
// Keys, passwords and research text, which is checked before it is stored anywhere, never come here.
import { useMemo } from "react";
import { create } from "zustand";
import { recall, remember, rememberedKeys } from "./browser";
import { visitorMark } from "./visitor";

interface Entry {
  value: unknown;
  /** The saved values that it may replace without asking. Without them it replaces nothing. */
  bases?: unknown[];
  pageOnly?: boolean;
}

export interface DraftOptions {
  /** It makes something new: `saved` is only where the box starts, so a change to that is no clash. */
  fresh?: boolean;
  /** It may hold a key, so it is never stored, and ends with the page. */
  pageOnly?: boolean;
}

export interface Draft<T> {
  /** What the box shows: the draft, or else what is saved. */
  value: T;
  saved: T;
  /** Whether value differs from what is saved. */
  unsaved: boolean;
  /** What is saved has changed since the draft began. Until `overrule` or `discard`, it must not be saved. */
  clash: boolean;
  set(value: T): void;
  /** Call it once the value is saved. */
  discard(): void;
  /** Lets the draft replace that value too, which by default is what is saved. */
  overrule(other?: T): void;
}

const anyones = "draft:";
const mine = `${anyones}${visitorMark}:`;

function load(): Record<string, Entry | undefined> {
  const entries: Record<string, Entry | undefined> = {};
  for (const key of rememberedKeys("sessionStorage", anyones)) {
    if (key.startsWith(mine)) entries[key.slice(mine.length)] = recall("sessionStorage", key);
    // The page that asks for a code has no mark, and the same learner may be about to come back.
    else if (visitorMark) remember("sessionStorage", key, undefined);
  }
  return entries;
}

const useEntries = create(load);

/** The keys whose entries storage does not have yet. */
const behind = new Set<string>();
let timer: ReturnType<typeof setTimeout> | undefined;

function store(key: string): void {
  const entry = useEntries.getState()[key];
  if (remember("sessionStorage", mine + key, entry?.pageOnly ? undefined : entry) || !entry) behind.delete(key);
}

const storeAll = () => [...behind].forEach(store);

function put(key: string, entry: Entry | undefined): void {
  useEntries.setState(({ [key]: _old, ...others }) => (entry ? { ...others, [key]: entry } : others), true);
  behind.add(key);
  if (!entry) store(key);
  clearTimeout(timer);
  timer = setTimeout(storeAll, 500);
}

/** Compares plain JSON without encoding it, since a text may be megabytes long and this runs at every keystroke. */
function same(a: unknown, b: unknown): boolean {
  if (a === b || !a || !b || typeof a !== "object" || typeof b !== "object") return a === b;
  return Object.keys({ ...a, ...b }).every((key) => same(Reflect.get(a, key), Reflect.get(b, key)));
}

function toDraft<T>(key: string, entry: Entry | undefined, saved: T, { fresh, pageOnly }: DraftOptions): Draft<T> {
  const unsaved = entry !== undefined && !same(entry.value, saved);
  const latest = () => useEntries.getState()[key];
  return {
    value: entry ? (entry.value as T) : saved,
    saved,
    unsaved,
    clash: unsaved && entry.bases?.some((base) => same(base, saved)) === false,
    set(value) {
      const before = latest();
      const bases = fresh ? undefined : before && !same(before.value, saved) ? before.bases : [saved];
      // Going back to the saved text is still a change while another text is on its way to being saved.
      const settled = same(value, saved) && (bases?.length ?? 1) === 1;
      put(key, settled ? undefined : { value, bases, pageOnly });
    },
    discard: () => latest() && put(key, undefined),
    overrule(other = saved) {
      const before = latest();
      if (before?.bases) put(key, { ...before, bases: same(saved, other) ? [saved] : [saved, other] });
    },
  };
}

/**
 * The state of a box, which outlasts the box and a reload. The value is text, or a form's fields as plain JSON.
 * Inside a session, take the key from `inSession`, so that the draft goes when the session does.
 */
export function useDraft<T>(key: string, saved: T, { fresh, pageOnly }: DraftOptions = {}): Draft<T> {
  const entry = useEntries((entries) => entries[key]);
  return useMemo(() => toDraft(key, entry, saved, { fresh, pageOnly }), [key, entry, saved, fresh, pageOnly]);
}

/** As useDraft, outside a component. */
export const readDraft = <T>(key: string, saved: T, options: DraftOptions = {}): Draft<T> =>
  toDraft(key, useEntries.getState()[key], saved, options);

/** Draws again only when the answer changes, which spares a component every keystroke. */
export const useDraftFact = <T, Fact>(key: string, saved: T, fact: (draft: Draft<T>) => Fact): Fact =>
  useEntries((entries) => fact(toDraft(key, entries[key], saved, {})));

export const draftKeys = (prefix: string) => Object.keys(useEntries.getState()).filter((key) => key.startsWith(prefix));

const sessions = "session/";

export const sessionKey = (sessionId: string, name = "") => `${sessions}${sessionId}/${name}`;

export const sessionsWithDrafts = () => [...new Set(draftKeys(sessions).map((key) => key.split("/")[1] ?? ""))];

function forgetHere(prefix: string): void {
  for (const key of draftKeys(prefix)) put(key, undefined);
}

/** What a tab tells the others: which drafts to forget, or who is at the computer. */
type News = { forget: string } | { visitor: string };

const otherTabs = globalThis.window && new BroadcastChannel("glassbox:drafts");

/** Forgets the drafts whose keys start so, in every open tab. */
export function forgetDrafts(prefix = ""): void {
  forgetHere(prefix);
  otherTabs?.postMessage({ forget: prefix } satisfies News);
}

if (otherTabs) {
  otherTabs.onmessage = ({ data }: MessageEvent<News>) => {
    if ("forget" in data) forgetHere(data.forget);
    else if (data.visitor !== visitorMark) forgetHere("");
  };
  if (visitorMark) otherTabs.postMessage({ visitor: visitorMark } satisfies News);
  addEventListener("pagehide", storeAll);
  addEventListener("beforeunload", (event) => {
    storeAll();
    // Storage is full or off, so only the browser's question stands between the text and its loss.
    if (behind.size > 0) event.preventDefault();
  });
}
