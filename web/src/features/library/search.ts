import type { Transcript } from "@/lib/wire.gen";

const comparisons = {
  newest: (a: Transcript, b: Transcript) => b.updatedAt - a.updatedAt,
  largest: (a: Transcript, b: Transcript) => b.bytes - a.bytes,
  project: (a: Transcript, b: Transcript) => a.project.localeCompare(b.project) || b.updatedAt - a.updatedAt,
};

export type Order = keyof typeof comparisons;

export const orders: [Order, string][] = [
  ["newest", "Newest first"],
  ["largest", "Largest first"],
  ["project", "By project"],
];

const days = (["medium", "full"] as const).map((dateStyle) => new Intl.DateTimeFormat([], { dateStyle }));
const plain = (text: string) => text.normalize("NFKC").toLowerCase();

const texts = new WeakMap<Transcript, string>();

/** The date is there as it is shown, spelt out, and as 2026-03-01, all in local time. */
function textOf(transcript: Transcript): string {
  const { firstMessage, project, agent, updatedAt } = transcript;
  let text = texts.get(transcript);
  if (text === undefined) {
    const iso = new Date(updatedAt - new Date(updatedAt).getTimezoneOffset() * 60_000).toJSON()?.slice(0, 10);
    text = plain(
      [firstMessage, project, agent, ...(iso ? [iso, ...days.map((day) => day.format(updatedAt))] : [])].join(" "),
    );
    texts.set(transcript, text);
  }
  return text;
}

/** Those that hold every word. A number of one or two digits must stand alone, or each day would match its year. */
export function search(transcripts: Transcript[], words: string, order: Order): Transcript[] {
  const tests = plain(words)
    .split(/\s+/)
    .map((word) => {
      const alone = /^\d\d?$/.test(word) && new RegExp(`(?<![\\d-])${word}(?![\\d-])`);
      return (text: string) => (alone ? alone.test(text) : text.includes(word));
    });
  return transcripts.filter((row) => tests.every((test) => test(textOf(row)))).sort(comparisons[order]);
}
