import { shown } from "@/lab/session/store";
import { get, json, query, request, session } from "@/lib/api";
import type * as wire from "@/lib/wire.gen";

const here = (...parts: (string | number)[]) =>
  [session(shown().sessionId), ...parts.map(encodeURIComponent)].join("/");

/** The routes of the session that is open. */
export const experiments = {
  list: (after: number) => get<wire.ExperimentList>(here("experiments") + query({ after })),
  estimate: (ask: wire.ExperimentAsk) => json<wire.ExperimentEstimate>("POST", here("experiments", "plan"), ask),
  start: (ask: wire.ExperimentAsk) => json<wire.Experiment>("POST", here("experiments"), ask),
  runCases: () => json<wire.Experiment>("POST", here("lesson", "cases")),
  cancel: (id: string) => request("POST", here("experiments", id, "cancel")),
  request: (id: string, arm: number) => get<wire.RequestDetails>(here("experiments", id, "arms", arm, "request")),
  compare: (subjects: wire.TakeName[]) => json<wire.Comparison>("POST", here("compare"), { subjects }),
  prompt: ({ step, branchId, take }: wire.TakeName) =>
    get<wire.PromptTokens>(here("steps", step, "prompt") + query({ branch: branchId, take })),
  predict: (branch: string, guess: wire.Guess) => request("POST", here("predictions") + query({ branch }), guess),
  judge: (id: string, verdict: wire.Judgement["verdict"]) => request("PATCH", here("predictions", id), { verdict }),
  withdraw: (id: string) => request("DELETE", here("predictions", id)),
};

export const predictionRecord = () => get<wire.PredictionRecord>("/api/predictions");
