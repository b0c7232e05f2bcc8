import { create } from "zustand";
import type { HiddenText } from "./wire.gen";

/** What was hidden from the lab's latest texts, oldest first. It lives only in this page's memory. */
export const useHidden = create<{ texts: HiddenText[] }>(() => ({ texts: [] }));

const mostTexts = 6;

export function noteHidden(answer: { hiddenDetails?: HiddenText[] } | null): void {
  const added = answer?.hiddenDetails;
  if (added) useHidden.setState(({ texts }) => ({ texts: [...texts, ...added].slice(-mostTexts) }));
}
