import { inLesson } from "@/lab/level";
import { moveCards } from "@/lab/session/actions";
import type { Move } from "@/lab/session/moves";
import { shown } from "@/lab/session/store";
import { reveal, select } from "@/lab/view";
import { plural } from "@/lib/format";
import { announce } from "@/lib/notify";

/** The first level of a lesson at which cards can be moved. */
export const moveLevel = 2;

/** Makes a move, says where its cards went, and keeps the first of them in view. */
export function arrange(move: Move, focus = true): void {
  const [first] = move.ids;
  const wasSent = shown().contextIds.includes(first ?? "");
  if (!first || !moveCards(move)) return;
  const { contextIds } = shown();
  const place = contextIds.indexOf(first) + 1;
  const where = place > 0 ? `to place ${place} of ${contextIds.length} in context` : "offstage";
  announce(`Moved ${plural(move.ids.length, "card")} ${where}.`);
  // A lesson's few cards fit a phone only while none has its buttons out.
  if (wasSent !== place > 0 && inLesson(shown()) && matchMedia("(pointer: coarse)").matches) select([]);
  reveal(first, focus);
}
