import { shown } from "@/lab/session/store";
import { get, session } from "@/lib/api";
import { useResource } from "@/lib/hooks";
import type { CellLanguages, CellSignals, RunDetails } from "@/lib/wire.gen";

export const fetchLanguages = () => get<CellLanguages>("/api/cells/languages");
export const fetchSignals = () => get<CellSignals>(`${session(shown().sessionId)}/signals`);

/** A run never changes, so the last few are kept. */
const kept = new Map<string, RunDetails>();
const mostKept = 8;

export async function fetchRun(runId: string): Promise<RunDetails> {
  const path = `${session(shown().sessionId)}/runs/${encodeURIComponent(runId)}`;
  const run = kept.get(runId) ?? (await get<RunDetails>(path));
  kept.set(runId, run);
  for (const old of [...kept.keys()].slice(0, -mostKept)) kept.delete(old);
  return run;
}

export const useRun = (runId: string | undefined) =>
  useResource(async (id?: string) => (id ? fetchRun(id) : undefined), [runId]);
