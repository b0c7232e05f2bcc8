import type { Slots } from "@/lab/feature";
import { shown } from "@/lab/session/store";
import { get, json, query, session } from "@/lib/api";
import type * as wire from "@/lib/wire.gen";

/** What a test is made from. */
export type Source = Slots["saveTest"];

const path = ({ of, experimentId }: Source, part = "") =>
  `${session(shown().sessionId)}/steps/${of.step}/test${part}` +
  query({ branch: of.branchId, take: of.take, experiment: experimentId });

export const draftTest = (source: Source) => get<wire.TestDraft>(path(source, "/draft"));

export const tryTest = (source: Source, ask: wire.TestAsk) => json<wire.TestTrial>("POST", path(source, "/try"), ask);

export const saveTest = (source: Source, ask: wire.TestAsk) => json<wire.SavedTest>("POST", path(source), ask);
