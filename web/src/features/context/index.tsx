import type { ComponentType } from "react";
import { onDemand } from "@/components/on-demand";
import { type LabCommand, needsContext, type Scene, unlessIdle } from "@/lab/commands/command";
import type { Feature, Slots } from "@/lab/feature";
import { sizesOf } from "@/lab/forecast/forecast";
import { isPicture } from "@/lab/picture";
import { undoMove } from "@/lab/session/actions";
import { moveIn, moveOut, nudge } from "@/lab/session/moves";
import { pickCards } from "@/lab/session/session";
import { step } from "@/lab/steps/take-step";
import { openDialog, reveal, select, showTab } from "@/lab/view";
import { announce } from "@/lib/notify";
import { arrange, moveLevel } from "./arrange";
import { EditCardDialog, ReadCardDialog } from "./card-dialogs";

const needsSome = ({ selected }: Scene) => selected.all.length === 0 && "Select a card first.";
const needsOne = ({ selected }: Scene) => selected.all.length !== 1 && "Select one card first.";

const openCard =
  (CardDialog: ComponentType<{ cardId: string }>) =>
  ({ selected }: Scene) =>
    selected.all[0] && openDialog(<CardDialog cardId={selected.all[0].id} />);

const reorder = (direction: -1 | 1, word: string, keys: string): LabCommand => ({
  label: `Move ${word}`,
  title: `Move the selected cards ${word}`,
  keys,
  level: moveLevel,
  scope: "card",
  blocked: (scene) => unlessIdle(scene) || needsContext(scene),
  run: ({ session, selected }) => arrange(nudge(session.contextIds, selected.inContext, direction)),
});

const SummaryOffer = onDemand(async () => (await import("./summary-offer")).SummaryOffer);

const OfferSummary = ({ step, take, output }: Slots["belowOutput"]) =>
  step.kind === "compaction" && take.status === "done" && !take.author && <SummaryOffer cards={output} />;

export const context = {
  commands: {
    move: {
      label: ({ selected }) => (selected.inContext.length > 0 ? "Move offstage" : "Move into context"),
      title: "Move the selected cards offstage, or back",
      keys: "M",
      scope: "card",
      level: moveLevel,
      blocked: (scene) => unlessIdle(scene) || needsSome(scene),
      run: ({ session: { contextIds, cards }, selected: { inContext, offstage } }) =>
        arrange(inContext.length > 0 ? moveOut(contextIds, inContext) : moveIn(contextIds, offstage, cards)),
    },
    up: reorder(-1, "up", "Alt+ArrowUp"),
    down: reorder(1, "down", "Alt+ArrowDown"),
    read: {
      label: ({ selected }) => (isPicture(selected.all[0]) ? "View" : "Read"),
      title: "Read the selected card in full",
      keys: "Enter",
      scope: "card",
      blocked: needsOne,
      run: openCard(ReadCardDialog),
    },
    edit: {
      label: "Edit",
      title: "Edit the selected card",
      keys: "E",
      scope: "card",
      level: 2,
      blocked: (scene) =>
        unlessIdle(scene) ||
        needsOne(scene) ||
        (isPicture(scene.selected.all[0]) && "A picture cannot be edited. Attach another in its place."),
      run: openCard(EditCardDialog),
    },
    summarize: {
      label: "Summarize",
      title: "Summarize the selected cards",
      slash: "summarize",
      once: true,
      level: 4,
      blocked: (scene) => unlessIdle(scene) || needsSome(scene),
      run: ({ selected }) => step({ type: "card:summarize", cardIds: selected.all.map((card) => card.id) }),
    },
    largest: {
      label: "Find the largest card",
      title: "Find the largest card in context",
      level: 4,
      blocked: ({ session }) => session.contextIds.length === 0 && "The context is empty.",
      run: ({ lab, session }) => {
        const size = sizesOf(lab).card;
        const { id } = pickCards(session.cards, session.contextIds).reduce((a, b) => (size(b) > size(a) ? b : a));
        showTab("cards");
        select([id]);
        reveal(id, true);
      },
    },
    deselect: {
      label: "Clear",
      title: "Clear the selection",
      keys: "Escape",
      scope: "card",
      blocked: needsSome,
      run: () => select([]),
    },
    undo: {
      label: "Undo move",
      title: "Undo the last move",
      keys: "Mod+Z",
      scope: "outside-text",
      slash: "undo",
      level: moveLevel,
      blocked: (scene) => unlessIdle(scene) || (scene.lab.undoable.length === 0 && "There is no move to undo."),
      run: () => {
        const onCard = document.activeElement?.closest("[data-card]") != null;
        const [first] = undoMove();
        announce("Undid the last move.");
        if (first) reveal(first, onCard);
      },
    },
  },
  slots: { belowOutput: OfferSummary },
} satisfies Feature;
