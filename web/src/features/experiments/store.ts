// Keeps the open session's experiments and predictions in step with the server, from the moment this module loads.
import { create } from "zustand";
import { useLab } from "@/lab/session/store";
import { announce } from "@/lib/notify";
import type { Experiment, ExperimentList } from "@/lib/wire.gen";
import { experiments } from "./api";
import { headline } from "./words";

interface Findings extends ExperimentList {
  sessionId?: string;
  /** The experiment that this tab has just started, which is scrolled to. */
  started?: string;
}

export const useFindings = create<Findings>(() => ({ seq: 0, experiments: [], predictions: [] }));

/** No event gives an experiment's place in line, or says that its server died, so a running one is also asked about. */
const askEveryMs = 2000;
let asking = false;
let timer: ReturnType<typeof setTimeout> | undefined;

function merge(old: Experiment[], changed: Experiment[]): Experiment[] {
  const all = new Map(old.map((x) => [x.id, x]));
  for (const x of changed) {
    if (all.get(x.id)?.status === "running" && x.status !== "running") announce(`Experiment ended. ${headline(x)}`);
    all.set(x.id, x);
  }
  return [...all.values()];
}

async function ask(): Promise<void> {
  const { sessionId, seq } = useFindings.getState();
  if (asking || !sessionId) return;
  asking = true;
  clearTimeout(timer);
  const list = await experiments.list(seq).catch(() => undefined);
  const now = useFindings.getState();
  if (list && now.sessionId === sessionId && now.seq === seq) {
    useFindings.setState({ ...list, waiting: list.waiting, experiments: merge(now.experiments, list.experiments) });
  }
  asking = false;
  if (!list || useFindings.getState().experiments.some((x) => x.status === "running"))
    timer = setTimeout(ask, askEveryMs);
  if (list) follow();
}

function follow(): void {
  const { active, link } = useLab.getState();
  if (active?.sessionId !== useFindings.getState().sessionId) {
    useFindings.setState({ ...useFindings.getInitialState(), sessionId: active?.sessionId }, true);
  }
  if (link === "open" && (active?.experimentSeq ?? 0) > useFindings.getState().seq) ask();
}

useLab.subscribe(follow);
follow();
