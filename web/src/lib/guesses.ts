// Lets a guessed name be brought back after a reload. The tab holds it encrypted and the server holds the key, so neither stores it readably.
import { json } from "./api";
import { readDraft } from "./drafts";
import type { Encrypted, HiddenText } from "./wire.gen";

const exchange = (body: Encrypted) => json<Encrypted>("POST", "/api/me/encrypted", body);

/** Leaves room in one request for what encryption adds. */
const mostBytes = 12_000;

/** By key, the text that was last given to be kept. */
const latest = new Map<string, string>();

/** Keeps the guesses alone: a name that the writer gave as their own ends with the page, as every other detail does. */
export async function keepGuesses(key: string, texts: HiddenText[]): Promise<void> {
  const guesses = texts
    .map((text) => ({ ...text, details: text.details.filter((one) => one.guessed).slice(0, 50) }))
    .filter((text) => text.details.length > 0);
  while (JSON.stringify(guesses).length > mostBytes) guesses.shift();
  const text = guesses.length > 0 ? JSON.stringify(guesses) : "";
  if (latest.get(key) === text) return;
  latest.set(key, text);
  // Without an answer the name can still be typed again, so a failure troubles nobody.
  const { encrypted = "" } = text ? await exchange({ text }).catch((): Encrypted => ({})) : {};
  if (latest.get(key) === text) readDraft(key, "", { fresh: true }).set(encrypted);
}

export async function recallGuesses(key: string): Promise<HiddenText[]> {
  const encrypted = readDraft(key, "").value;
  const { text } = encrypted ? await exchange({ encrypted }).catch((): Encrypted => ({})) : {};
  return text ? JSON.parse(text) : [];
}
