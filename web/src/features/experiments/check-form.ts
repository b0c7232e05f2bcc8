import type { Check } from "@/lib/wire.gen";

export type CheckKind = "says" | "omits" | "matches" | "calls" | "avoids";

/** A check of one part, as it is typed. */
export interface CheckForm<Kind = CheckKind> {
  kind: Kind;
  /** The words or the pattern. */
  text: string;
  tool: string;
  argument: string;
  value: string;
}

export const anyTool = "*";

export const blankForm: CheckForm = { kind: "says", text: "", tool: anyTool, argument: "", value: "" };

/** Writes words so that a bar in them does not stand between choices. */
export const literal = (words: string) => words.replaceAll("|", "\\|");

/** What is not JSON is text, so that a word needs no quotes. */
function typedValue(typed: string): unknown {
  try {
    // Reading a long number would round it. A browser that cannot send it raw gets it as text.
    return /^-?\d{16,}$/.test(typed)
      ? (JSON as JSON & { rawJSON(text: string): unknown }).rawJSON(typed)
      : JSON.parse(typed);
  } catch {
    return typed;
  }
}

/** Undefined while there is nothing to look for. */
export function toCheck({ kind, text, tool, argument, value }: CheckForm): Check | undefined {
  const [name, typed] = [argument.trim(), value.trim()];
  switch (kind) {
    case "calls":
      if (name) return { calls: tool, args: { [name]: typedValue(typed) } };
      return typed ? { calls: tool, argsSay: [typed] } : { calls: tool };
    case "avoids":
      return { avoids: [tool] };
    case "matches":
      return text ? { matches: text } : undefined;
    default:
      return text.trim() ? { [kind]: [text.trim()] } : undefined;
  }
}
