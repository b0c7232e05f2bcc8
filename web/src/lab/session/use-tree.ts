import { get, session } from "@/lib/api";
import { useResource } from "@/lib/hooks";
import type { BranchTree } from "@/lib/wire.gen";
import { shown, useLab } from "./store";

/** The session's branches and their takes. An experiment changes only their totals, which are kept fresh if asked for. */
export function useTree({ withTotals = false } = {}) {
  const version = useLab((lab) => {
    const { branches, steps, contextIds, instructions, enabledTools, selectedModel, tuning } = lab.active ?? shown(lab);
    const last = steps.at(-1);
    return JSON.stringify([
      branches.length,
      last?.startSeq,
      last?.status,
      contextIds,
      instructions,
      enabledTools,
      selectedModel,
      tuning,
      withTotals && (lab.active ?? shown(lab)).totals.modelCalls,
    ]);
  });
  return useResource(get<BranchTree>, [`${session(shown().sessionId)}/branches`], { version });
}
