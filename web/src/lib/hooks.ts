import { useCallback, useEffect, useState, useSyncExternalStore } from "react";
import { type Fault, toFault } from "./api";

export interface Resource<T> {
  /** While loading, this is still the previous answer. */
  data?: T;
  error?: Fault;
  loading: boolean;
  reload: () => void;
}

/** Runs load, and again whenever it or the version changes. A late answer never replaces a newer one. */
export function useResource<T>(load: () => Promise<T>, version: string | number = 0): Resource<T> {
  const [reloads, setReloads] = useState(0);
  const [result, setResult] = useState<{ load?: unknown; key?: string; data?: T; error?: Fault }>({});
  const key = `${version}/${reloads}`;
  useEffect(() => {
    let wanted = true;
    load().then(
      (data) => wanted && setResult({ load, key, data }),
      (error) => wanted && setResult({ load, key, error: toFault(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [load, key]);
  const reload = useCallback(() => setReloads((n) => n + 1), []);
  return { data: result.data, error: result.error, loading: result.load !== load || result.key !== key, reload };
}

/** A resource that is fetched again while the page is in view. A failed fetch leaves the last answer on screen. */
export function usePolled<T>(load: () => Promise<T>, everyMs = 10_000): Resource<T> {
  const resource = useResource(load);
  const { data, loading, reload } = resource;
  const [last, setLast] = useState(data);
  if (data !== undefined && data !== last) setLast(data);
  useEffect(() => {
    if (loading) return;
    const again = () => document.hidden || reload();
    const timer = setInterval(again, everyMs);
    document.addEventListener("visibilitychange", again);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", again);
    };
  }, [loading, reload, everyMs]);
  return { ...resource, data: data ?? last };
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
