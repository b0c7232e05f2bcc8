import type { Cards } from "./session";

/**
 * The cards in ids take the places that they have in target, and leave the context if target lacks them. No other
 * card is touched, so a move can be applied twice, or to a context that has changed since.
 */
export interface Move {
  ids: string[];
  target: string[];
}

export function applyMove(context: string[], { ids, target }: Move): string[] {
  const moving = new Set(ids);
  // Nearly always the context is still the one that the move was made for.
  if (alikeWithout(moving, context, target)) return target;
  const staying = new Set(context.filter((id) => !moving.has(id)));
  const followers = new Map<string | undefined, string[]>();
  let run: string[] = [];
  followers.set(undefined, run);
  for (const id of target) {
    if (moving.has(id)) {
      run.push(id);
    } else if (staying.has(id)) {
      run = [];
      followers.set(id, run);
    }
  }
  return [...(followers.get(undefined) ?? []), ...[...staying].flatMap((id) => [id, ...(followers.get(id) ?? [])])];
}

/** Whether two orders differ in the moving cards alone. Only where they differ is a card looked up. */
function alikeWithout(moving: Set<string>, a: string[], b: string[]): boolean {
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    if (a[i] === b[j]) {
      i++;
      j++;
    } else if (moving.has(a[i] ?? "")) i++;
    else if (moving.has(b[j] ?? "")) j++;
    else return false;
  }
  return true;
}

export const sameOrder = (a: readonly string[], b: readonly string[]) =>
  a === b || (a.length === b.length && a.every((id, index) => id === b[index]));

export function moveOut(context: string[], ids: string[]): Move {
  const moving = new Set(ids);
  return { ids, target: context.filter((id) => !moving.has(id)) };
}

/** Puts cards at an index of the context as it stands now, with the moving cards still counted. */
export function moveTo(context: string[], ids: string[], index: number): Move {
  const before = moveOut(context.slice(0, index), ids).target;
  const after = moveOut(context.slice(index), ids).target;
  return { ids, target: [...before, ...ids, ...after] };
}

/** Moves cards, as one block, past their neighbour above or below. */
export function nudge(context: string[], ids: string[], direction: -1 | 1): Move {
  const moving = new Set(ids);
  const first = context.findIndex((id) => moving.has(id));
  const last = context.findLastIndex((id) => moving.has(id));
  const block = context.filter((id) => moving.has(id));
  return moveTo(context, block, direction < 0 ? Math.max(0, first - 1) : last + 2);
}

/** Brings cards back to where they fall in time. An edit or a summary counts as old as what it stands for. */
export function moveIn(context: string[], ids: string[], cards: Cards): Move {
  const ranks = new Map<string, number>();
  for (const { id, metadata } of cards.values()) {
    ranks.set(id, ranks.get(metadata.editOf ?? metadata.summarizes?.[0] ?? "") ?? ranks.size);
  }
  const rank = (id: string) => ranks.get(id) ?? 0;
  const present = new Set(context);
  const arriving = ids.filter((id) => !present.has(id));
  const target = [...context];
  for (const id of arriving) {
    const index = target.findIndex((other) => rank(other) > rank(id));
    target.splice(index < 0 ? target.length : index, 0, id);
  }
  return { ids: arriving, target };
}

/** A move that was made, with the context from before it. */
export interface PastMove extends Move {
  before: string[];
}

/** The opposite move. It leaves alone any card that an edit, a retry or another tab has since moved in or out. */
export function reverse(context: string[], past: PastMove): Move {
  const [now, then] = [new Set(context), new Set(past.target)];
  return { ids: past.ids.filter((id) => now.has(id) === then.has(id)), target: past.before };
}
