import { useShallow } from "zustand/react/shallow";
import { lastForecast, sizesOf } from "@/features/forecast/forecast";
import { useIsCurrent } from "@/features/forecast/use-current";
import { applyMove, type Move, sameOrder } from "@/features/session/moves";
import { type LabState, shown, useLab } from "@/features/session/store";
import { useDrag } from "./drag";
import { type Measure, measure } from "./measure";

/** Several parts of the screen ask at once, and share one answer. */
let last: { inputs: unknown[]; result: Measure } | undefined;

function inputsOf(lab: LabState): unknown[] {
  const { instructionsTokens, tools, enabledTools, cards, contextIds } = shown(lab);
  return [instructionsTokens, tools, enabledTools, cards, contextIds, lab.model, lastForecast(lab)];
}

function measureLab(lab: LabState, move: Move | undefined): Measure {
  const session = shown(lab);
  const moved = move ? applyMove(session.contextIds, move) : session.contextIds;
  const contextIds = sameOrder(moved, session.contextIds) ? session.contextIds : moved;
  const inputs = inputsOf({ ...lab, session: { ...session, contextIds } });
  if (!last?.inputs.every((input, index) => input === inputs[index])) {
    last = { inputs, result: measure({ ...session, contextIds }, sizesOf(lab)) };
  }
  return last.result;
}

/** The next request's size. During a drag it is the size that letting go would give. */
export function useMeasure(): Measure & { exact: boolean } {
  const move = useDrag((drag) => drag.landing?.move);
  useLab(useShallow(inputsOf));
  const lab = useLab.getState();
  const result = measureLab(lab, move);
  const forecast = lastForecast(lab);
  const exact = useIsCurrent() && forecast?.basis === "counted" && forecast.tokens === result.total;
  return { ...result, exact };
}
