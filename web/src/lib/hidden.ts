// What the server took out of a learner's text, and how a studied name goes back in.
import type { HiddenDetail, HiddenText } from "./wire.gen";

export const sameWords = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

const placeholderOf = ({ kind }: HiddenDetail) => `[${kind}]`;

/** Whether a stored text is the one that these details were taken out of. */
export const isFrom = (hidden: HiddenText, text: string) =>
  text.length === hidden.length && hidden.details.every((one) => text.startsWith(placeholderOf(one), one.at));

/** Puts a name back wherever it was, and gives what is still hidden in the new text. */
export function bringBack(text: string, hidden: HiddenText, name: string): { text: string; hidden: HiddenText } {
  const details: HiddenDetail[] = [];
  let restored = "";
  let done = 0;
  for (const one of hidden.details) {
    restored += text.slice(done, one.at);
    done = one.at;
    if (one.canKeep && sameWords(one.text, name)) {
      restored += one.text;
      done += placeholderOf(one).length;
    } else {
      details.push({ ...one, at: restored.length });
    }
  }
  restored += text.slice(done);
  return { text: restored, hidden: { ...hidden, length: restored.length, details } };
}

/** Moves the details through an edit. One whose placeholder the edit touched is dropped. */
export function afterEdit(hidden: HiddenText, before: string, after: string): HiddenText {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const details = hidden.details.flatMap((one) => {
    if (one.at + placeholderOf(one).length <= head) return [one];
    return one.at >= before.length - tail ? [{ ...one, at: one.at + after.length - before.length }] : [];
  });
  return { ...hidden, length: after.length, details };
}

export const distinct = <T extends { text: string }>(taken: T[]) =>
  taken.filter((one, place) => taken.findIndex((other) => sameWords(one.text, other.text)) === place);
