import { isPicture } from "@/features/context/picture";
import { sizesOf } from "@/features/forecast/forecast";
import { openDialog, reveal, select, showTab } from "@/features/lab/view";
import { moveCards, undoMove } from "@/features/session/actions";
import { type Move, moveIn, moveOut, nudge } from "@/features/session/moves";
import { pickCards } from "@/features/session/session";
import { shown } from "@/features/session/store";
import { plural } from "@/lib/format";
import { announce } from "@/lib/notify";
import { type LabCommand, type Scene, unlessIdle } from "./command";
import { step } from "./step-commands";

/** Makes a move, says where its cards went, and keeps the first of them in view. */
export function arrange(move: Move, focus = true): void {
  const [first] = move.ids;
  if (!first || !moveCards(move)) return;
  const { contextIds } = shown();
  const place = contextIds.indexOf(first) + 1;
  const where = place > 0 ? `to place ${place} of ${contextIds.length} in context` : "offstage";
  announce(`Moved ${plural(move.ids.length, "card")} ${where}.`);
  reveal(first, focus);
}

const needsSome = ({ selected }: Scene) => selected.all.length === 0 && "Select a card first.";
const needsOne = ({ selected }: Scene) => selected.all.length !== 1 && "Select one card first.";
const needsContext = ({ selected }: Scene) => selected.inContext.length === 0 && "Select a card in context first.";

const openCard =
  (kind: "read" | "edit") =>
  ({ selected }: Scene) =>
    selected.all[0] && openDialog({ kind, cardId: selected.all[0].id });

const reorder = (direction: -1 | 1, word: string, keys: string): LabCommand => ({
  label: `Move ${word}`,
  title: `Move the selected cards ${word}`,
  keys,
  scope: "card",
  blocked: (scene) => unlessIdle(scene) || needsContext(scene),
  run: ({ session, selected }) => arrange(nudge(session.contextIds, selected.inContext, direction)),
});

export const cardCommands = {
  move: {
    label: ({ selected }) => (selected.inContext.length > 0 ? "Move offstage" : "Move into context"),
    title: "Move the selected cards offstage, or back",
    keys: "M",
    scope: "card",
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
    run: openCard("read"),
  },
  edit: {
    label: "Edit",
    title: "Edit the selected card",
    keys: "E",
    scope: "card",
    blocked: (scene) =>
      unlessIdle(scene) ||
      needsOne(scene) ||
      (isPicture(scene.selected.all[0]) && "A picture cannot be edited. Attach another in its place."),
    run: openCard("edit"),
  },
  summarize: {
    label: "Summarize",
    title: "Summarize the selected cards",
    slash: "summarize",
    once: true,
    blocked: (scene) => unlessIdle(scene) || needsSome(scene),
    run: ({ selected }) => step({ type: "card:summarize", cardIds: selected.all.map((card) => card.id) }),
  },
  showInRequest: {
    label: "Show in request",
    title: "Show the selected card in the next request",
    blocked: needsContext,
    run: () => showTab("request"),
  },
  largest: {
    label: "Find the largest card",
    title: "Find the largest card in context",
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
    blocked: (scene) => unlessIdle(scene) || (scene.lab.undoable.length === 0 && "There is no move to undo."),
    run: () => {
      const onCard = document.activeElement?.closest("[data-card]") != null;
      const [first] = undoMove();
      announce("Undid the last move.");
      if (first) reveal(first, onCard);
    },
  },
} satisfies Record<string, LabCommand>;
