// Reads the server's forecast for the state on the screen, which may have moved on since it was made.
import type { Session } from "@/lab/session/session";
import { type LabState, shown, useLab } from "@/lab/session/store";
import type { Card, Tool } from "@/lib/wire.gen";

/** The last forecast for the shown branch and model. Its sizes outlast a change; nothing else in it does. */
export function lastForecast(lab: LabState): LabState["forecast"] {
  const { branchId, selectedModel } = shown(lab);
  return lab.forecast?.branchId === branchId && lab.forecast.model === selectedModel ? lab.forecast : undefined;
}

/** Whether the last forecast was made from the very state that is shown. */
export const isCurrent = (lab: LabState) =>
  lab.link === "open" &&
  lab.moves.length === 0 &&
  lab.active?.running === false &&
  lastForecast(lab)?.seq === lab.active.seq;

/** Tokens for each part of a request: the forecast's figure, or else the part's own estimate. */
export interface Sizes {
  /** The overhead of a request with no parts. Each part adds its correction, given its source's name. */
  fixedOverhead: number;
  correction: (source: string) => number;
  instructions: number;
  tool: (tool: Tool) => number;
  card: (card: Card) => number;
}

export function sizesFrom(
  forecast: LabState["forecast"],
  { instructionsTokens }: Pick<Session, "instructionsTokens">,
  noTools = false,
): Sizes {
  const sizes = forecast?.sizes ?? {};
  const rewritten = forecast?.instructionsTokens !== instructionsTokens;
  return {
    fixedOverhead: forecast?.fixedOverhead ?? 0,
    correction: (source) => (rewritten && source === "instructions" ? 0 : (forecast?.corrections[source] ?? 0)),
    instructions: (rewritten ? undefined : sizes.instructions) ?? instructionsTokens,
    // Tools are left out of a request to a model that cannot use them.
    tool: (tool) => (noTools ? 0 : (sizes[`tool:${tool.name}`] ?? tool.tokenEstimate)),
    card: (card) => sizes[card.id] ?? card.tokenEstimate,
  };
}

/** Every card on the screen asks at every change, and they share one answer. */
let last: { lab: LabState; sizes: Sizes } | undefined;

export function sizesOf(lab: LabState = useLab.getState()): Sizes {
  if (last?.lab !== lab) last = { lab, sizes: sizesFrom(lastForecast(lab), shown(lab), lab.model?.noTools) };
  return last.sizes;
}

export const useSize = (read: (sizes: Sizes) => number) => useLab((lab) => read(sizesOf(lab)));

export const useTokens = (cards: readonly Card[]) =>
  useSize((sizes) => cards.reduce((sum, card) => sum + sizes.card(card), 0));
