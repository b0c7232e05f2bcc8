import { onDemand } from "@/components/on-demand";
import type { Feature } from "@/lab/feature";
import { shown } from "@/lab/session/store";
import { useView } from "@/lab/view";
import { recall, remember } from "@/lib/browser";
import { report } from "@/lib/notify";
import { mayRunCode } from "@/lib/visitor";
import { askOf, type Place, stepsAbove, usePlace } from "./place";

const offered = () => mayRunCode;

const cellActions = () => import("./actions");
const CellCard = onDemand(async () => (await import("./cell-card")).CellCard);
// A run's row goes above the cell, and would push the result out of view if it were drawn late.
const Cell = onDemand(async () => (await Promise.all([import("./cell"), CellCard.preload()]))[0].Cell);
const TaskCell = onDemand(async () => (await import("./lesson-cell")).TaskCell);

/** Keeps the open cell among the steps, and across reloads of this tab. */
function keepPlace(sessionId: string): () => void {
  const key = `cell:${sessionId}`;
  const stop = usePlace.subscribe((place) => {
    remember("sessionStorage", key, place);
    const element = place.cellId && <Cell key={place.cellId} cellId={place.cellId} />;
    useView.setState({ amongSteps: element ? { element, stepsAbove: (s) => stepsAbove(s, place) } : undefined });
  });
  usePlace.setState(recall<Place>("sessionStorage", key) ?? { after: 0 }, true);
  return stop;
}

export const cells = {
  commands: {
    code: {
      label: "Code cell",
      title: "Open a code cell on this topic",
      slash: "code",
      level: 5,
      offered,
      argument: "topic",
      run: async (_, topic) => (await cellActions()).openOnTopic(topic),
    },
    blank: {
      label: "Open an empty code cell",
      slash: "blank",
      level: 5,
      offered,
      run: async () => (await cellActions()).openBlank(),
    },
    signals: {
      label: "Show my signals",
      slash: "signals",
      level: 5,
      offered,
      run: async () => (await cellActions()).openSignals(),
    },
  },
  onOpen: keepPlace,
  slots: { taskCell: TaskCell },
  drawCard: (card) => {
    const { run, answer, ask } = card.metadata;
    return (run || answer || (ask && card.type === "reminder")) && <CellCard card={card} />;
  },
  runCode: mayRunCode
    ? (language, code) =>
        cellActions()
          .then(({ runThis }) => runThis(language, code))
          .catch(report)
    : undefined,
  messageFields: ({ kind }) => ({ mayOpenCell: mayRunCode && kind === "lab" }),
  afterMessage: (thenStep) => {
    const ask = askOf(shown(), -1);
    return ask && cellActions().then(({ openAsked }) => openAsked(ask, thenStep));
  },
} satisfies Feature;
