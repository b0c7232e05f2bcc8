import type { Feature } from "@/lab/feature";
import { Call } from "@/lab/steps/output";
import { cardText } from "@/lib/card-text";
import { Problems, RecordingBar } from "./bar";
import { adjusts, commands } from "./commands";
import { AboveControls, FoldedComposer } from "./controls";
import { Known } from "./known";
import { Arrivals, CardNote, EditedReply, FirstCall } from "./steps";

/** Another agent's calls, live or ended. It is not in shell/features.ts: shell/recording-lab.tsx adds it on demand. */
export const recording: Feature = {
  commands,
  adjusts,
  slots: {
    belowHeader: RecordingBar,
    banner: Problems,
    firstStep: FirstCall,
    aboveStep: Arrivals,
    stepFacts: Known,
    belowOutput: EditedReply,
    cardNote: CardNote,
    aboveControls: AboveControls,
    composer: FoldedComposer,
  },
  // A call is the agent's to run, so it does not say that it waits for Continue.
  drawCard: (card) => card.type === "tool-call" && <Call text={cardText(card)} />,
};
