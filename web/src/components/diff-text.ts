export interface DiffLine {
  kind: "file" | "hunk" | "added" | "removed" | "same";
  text: string;
}

/** Counts each hunk's lines, since a removed "-- comment" looks just like a file's header. */
export function diffLines(diff: string): DiffLine[] {
  let left = 0;
  return diff
    .replace(/\r?\n$/, "")
    .split(/\r?\n/)
    .map((text): DiffLine => {
      const hunk = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(text);
      if (hunk) left = Number(hunk[1] ?? 1) + Number(hunk[2] ?? 1);
      if (hunk || text.startsWith("\\")) return { kind: "hunk", text };
      if (left <= 0) return { kind: "file", text };
      const kind = text.startsWith("+") ? "added" : text.startsWith("-") ? "removed" : "same";
      left -= kind === "same" ? 2 : 1;
      return { kind, text };
    });
}

/** Writes out the characters that would hide or reorder what a person is asked to allow. */
export const spelledOut = (text: string) =>
  text.replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
