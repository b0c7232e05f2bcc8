import { useCallback, useEffect, useEffectEvent, useReducer, useState, useSyncExternalStore } from "react";
import { type Fault, toFault } from "./api";

export interface Resource<T> {
  /** While loading, this is still the previous answer. */
  data?: T;
  error?: Fault;
  loading: boolean;
  reload: () => void;
}

interface ResourceOptions {
  /** A change to it fetches again. */
  version?: string | number;
  /** Fetches again at this interval while the page is in view. A failure then leaves the last answer on screen. */
  everyMs?: number;
}

/** Calls load with args, and again whenever their JSON changes. A late answer never replaces a newer one. */
export function useResource<T, Args extends unknown[]>(
  load: (...args: Args) => Promise<T>,
  ...[args, { version, everyMs } = {}]: [] extends Args ? [Args?, ResourceOptions?] : [Args, ResourceOptions?]
): Resource<T> {
  const [reloads, reload] = useReducer((n: number) => n + 1, 0);
  const [result, setResult] = useState<{ key?: string; data?: T; error?: Fault }>({});
  const key = JSON.stringify([args, version, reloads]);
  const loading = result.key !== key;
  const start = useEffectEvent(() => load(...((args ?? []) as Args)));
  const polled = everyMs !== undefined;
  useEffect(() => {
    let wanted = true;
    start().then(
      (data) => wanted && setResult({ key, data }),
      (error) => wanted && setResult((last) => ({ key, data: polled ? last.data : undefined, error: toFault(error) })),
    );
    return () => {
      wanted = false;
    };
  }, [key, polled]);
  useEffect(() => {
    if (!everyMs || loading) return;
    const again = () => document.hidden || reload();
    const timer = setInterval(again, everyMs);
    document.addEventListener("visibilitychange", again);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", again);
    };
  }, [loading, everyMs]);
  return { data: result.data, error: result.error, loading, reload };
}

/** Tracks something that a person set off, such as a form's submission. */
export function useTask() {
  const [state, setState] = useState<{ working: boolean; error?: Fault }>({ working: false });
  const run = async (task: () => Promise<unknown>) => {
    if (state.working) return;
    setState({ working: true });
    try {
      await task();
      setState({ working: false });
    } catch (error) {
      setState({ working: false, error: toFault(error) });
    }
  };
  return { ...state, run };
}

/** The time, read again at that interval. */
export function useNow(everyMs: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}

/** Calls back once that long has passed, counted from when ms became a number. */
export function useTimeout(callback: () => void, ms: number | false): void {
  const onTime = useEffectEvent(callback);
  useEffect(() => {
    if (ms === false) return;
    const timer = setTimeout(onTime, ms);
    return () => clearTimeout(timer);
  }, [ms]);
}

type Events = WindowEventMap & DocumentEventMap;

/** Listens on the window for as long as the component is mounted. Capture also hears events that do not bubble. */
export function useWindowEvent<Type extends keyof Events>(
  type: Type,
  listener: (event: Events[Type]) => unknown,
  capture = false,
): void {
  const onEvent = useEffectEvent((event: Event) => listener(event as Events[Type]));
  useEffect(() => {
    const listening = new AbortController();
    addEventListener(type, onEvent, { capture, signal: listening.signal });
    return () => listening.abort();
  }, [type, capture]);
}

/** Every card asks, and parsing a query again each time adds up. */
const queries = new Map<string, MediaQueryList>();

export function useMedia(query: string): boolean {
  const media = queries.get(query) ?? matchMedia(query);
  queries.set(query, media);
  const subscribe = useCallback(
    (notify: () => void) => {
      media.addEventListener("change", notify);
      return () => media.removeEventListener("change", notify);
    },
    [media],
  );
  return useSyncExternalStore(subscribe, () => media.matches);
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = title ? `${title} · Glassbox` : "Glassbox";
  }, [title]);
}
