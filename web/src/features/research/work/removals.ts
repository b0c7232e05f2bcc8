import type { HiddenText, Removal } from "@/lib/wire.gen";

/** A removal with the words that went. They are cut from the text that this page sent, and live only in its memory. */
export interface Taken extends Removal {
  text: string;
}

/** One field as it was sent, and what the server took out of it. */
export interface Redacted {
  sent: string;
  taken: Taken[];
}

export const redacted = (sent: string, removals: Removal[]): Redacted => ({
  sent,
  taken: removals
    .map((removal) => ({ ...removal, text: sent.slice(removal.start, removal.end) }))
    .sort((a, b) => a.start - b.start),
});

export function asSaved({ sent, taken }: Redacted): string {
  let saved = "";
  let done = 0;
  for (const { start, end, replacement } of taken) {
    saved += sent.slice(done, start) + replacement;
    done = end;
  }
  return saved + sent.slice(done);
}

/** Splitting by this leaves the placeholders at the odd places. */
export const placeholder = /(\[(?:name|school|email|phone|address|id|card|handle|secret|birthday|hidden)\])/;

/** Whether saved is typed with nothing but placeholders put in. */
export function isRedactionOf(saved: string, typed: string): boolean {
  const [first = "", ...rest] = saved.split(placeholder).filter((_, place) => place % 2 === 0);
  const last = rest.pop();
  if (last === undefined) return saved === typed;
  let at = typed.startsWith(first) ? first.length : -1;
  for (const piece of rest) {
    const found = at < 0 ? -1 : typed.indexOf(piece, at + 1);
    at = found < 0 ? -1 : found + piece.length;
  }
  return at >= 0 && typed.endsWith(last) && typed.length - last.length > at;
}

/** Places in the saved text what this save took out, and what was hidden from the sent text earlier. */
export function asHidden(place: string, field: Redacted, earlier?: HiddenText): HiddenText {
  const saved = (at: number) =>
    field.taken.reduce((sum, one) => (one.end <= at ? sum + one.replacement.length - one.text.length : sum), at);
  const details = [
    ...field.taken.map(({ kind, text, start, can_keep, guessed = false }) => ({
      kind,
      text,
      at: start,
      canKeep: can_keep,
      guessed,
    })),
    ...(earlier?.details ?? []),
  ].map((one) => ({ ...one, at: saved(one.at) }));
  return { place, length: saved(field.sent.length), details: details.sort((a, b) => a.at - b.at) };
}

/** Introduces what was taken from a box. A child who may have just asked for help is never told to delete anything. */
export const whyLeftOut = (taken: { kind: string }[]): string =>
  taken.some((one) => one.kind === "flagged")
    ? "You are not in trouble. You can talk to your teacher about this."
    : "To look after your privacy, we left this out of what is saved. Delete any other personal details.";

/** Whether a box counts as filled in, which it does not if all its words are hidden once it is saved. */
export function answered(text: string, last?: Redacted): boolean {
  const saved = last?.sent === text ? asSaved(last) : text;
  const shown = saved.replaceAll(/\[hidden(?: [a-z]{4})?\]/g, "");
  return shown === saved ? saved.trim() !== "" : /[\p{L}\p{N}]/u.test(shown);
}
