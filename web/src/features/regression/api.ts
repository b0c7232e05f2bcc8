import { shown } from "@/lab/session/store";
import { json, query, session } from "@/lib/api";
import type * as wire from "@/lib/wire.gen";

const path = ({ branchId, step, take }: wire.TakeName, part = "") =>
  `${session(shown().sessionId)}/steps/${step}/test${part}${query({ branch: branchId, take })}`;

export const draftTest = (of: wire.TakeName, experimentId?: string) =>
  json<wire.TestDraft>("POST", path(of, "/draft"), { experimentId });

export const tryTest = (of: wire.TakeName, ask: wire.TestAsk) => json<wire.TestTrial>("POST", path(of, "/try"), ask);

export const saveTest = (of: wire.TakeName, ask: wire.TestAsk) => json<wire.SavedTest>("POST", path(of), ask);
