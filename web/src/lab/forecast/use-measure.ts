import { useShallow } from "zustand/react/shallow";
import { useDrag } from "@/lab/drag";
import { applyMove, type Move, sameOrder } from "@/lab/session/moves";
import { type LabState, shown, useLab } from "@/lab/session/store";
import { lastForecast, sizesOf } from "./forecast";
import { type Measure, measure } from "./measure";
import { useIsCurrent } from "./use-current";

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
