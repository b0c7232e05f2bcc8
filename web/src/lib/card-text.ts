import { clip } from "./format";
import type { Card } from "./wire.gen";

export const typeLabels: Record<Card["type"], string> = {
  user: "You",
  assistant: "Agent",
  reasoning: "Reasoning",
  "tool-call": "Tool call",
  "tool-result": "Tool result",
  document: "Document",
  summary: "Summary",
  reminder: "Reminder",
  cell: "Code cell",
};

/** Instructions and tool definitions share the colour "setup". */
export const colourOf = (type: Card["type"] | "setup") => `var(--card-${type})`;

export const isData = ({ type }: Pick<Card, "type">) =>
  type === "tool-call" || type === "tool-result" || type === "cell";

/** Writes a call the way a program would: name(key: value). Broken arguments show as they came. */
export function callText(toolName: string | undefined, args: string): string {
  let inside = args;
  try {
    const value: unknown = JSON.parse(args);
    // Reading a long number would round it, so then the model's own text stays.
    if (value && typeof value === "object" && !Array.isArray(value) && !/\d{16}/.test(args)) {
      inside = Object.entries(value)
        .map(([key, item]) => `${key}: ${JSON.stringify(item)}`)
        .join(", ");
    }
  } catch {
    // The text above stands.
  }
  return `${toolName ?? "tool"}(${inside})`;
}

const hiddenReasoning = "The provider keeps this reasoning hidden.";

export function cardText({ type, content, metadata }: Card): string {
  if (type === "tool-call") return callText(metadata.toolName, content);
  return content || (type === "reasoning" ? hiddenReasoning : "");
}

export const preview = (card: Card) => clip(cardText(card), 240);

/** Anything unusual about a card. */
export const cardMarks = ({ metadata: m }: Card) =>
  [m.partial && "partial", m.isError && "error", m.byHand && "by hand", m.editOf && "edited", m.note && "see note"]
    .filter(Boolean)
    .join(", ");

export const cardDetail = (card: Card) => [cardMarks(card), cardSource(card)].filter(Boolean).join(", ");

export function cardSource({ type, metadata: m }: Card, retaken = false): string {
  const fromModel = type === "assistant" || type === "reasoning" || type === "summary";
  return [
    m.fileName,
    type === "tool-result" && m.toolName,
    type === "reminder" && m.author,
    type !== "user" && m.writer && `by ${m.writer}`,
    fromModel && m.stepNumber && `step ${m.stepNumber}`,
    (retaken || (m.take ?? 1) > 1) && `take ${m.take}`,
    m.summarized && "summary",
  ]
    .filter(Boolean)
    .join(", ");
}
