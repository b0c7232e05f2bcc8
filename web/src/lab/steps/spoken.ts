import { pickCards, type Session } from "@/lab/session/session";
import { cardText } from "@/lib/card-text";
import { clip } from "@/lib/format";
import { forSpeech, sentence } from "@/lib/speech";
import type { Card, Question, Step } from "@/lib/wire.gen";
import { headline } from "./step-text";

/** A call or a result is data, and tiring to hear. */
const longestData = 200;

function cardWords(card: Card): string {
  const { toolName, isError } = card.metadata;
  switch (card.type) {
    case "assistant":
    case "summary":
      return card.content;
    case "tool-call":
      return sentence(clip(cardText(card), longestData));
    case "tool-result":
      return sentence(`${toolName} ${isError ? "failed" : "returned"}: ${clip(card.content, longestData)}`);
    default:
      return "";
  }
}

function stepWords(step: Step, { cards }: Session, alerted: boolean): string {
  const output = pickCards(cards, step.cardIds);
  const opening = sentence(`Step ${step.stepNumber}: ${headline(step.kind, step, output)}`);
  if (step.status !== "done") return step.status === "failed" && !alerted ? `${opening} ${step.error}` : opening;
  if (output.length === 0) return `${opening} The reply was empty.`;
  const rest = `The rest is under Steps, in step ${step.stepNumber}.`;
  return `${opening} ${forSpeech(output.map(cardWords).join("\n"), rest)}`.trim();
}

function questionWords({ kind, cardId, toolName, reason = "", detail }: Question, { cards }: Session): string {
  const opening = "The step is waiting for you.";
  if (kind === "result")
    return `${opening} ${forSpeech(reason || `You are ${toolName}. What does it return?`, "The rest is under Steps.")}`;
  const call = detail || pickCards(cards, [cardId]).map(cardText).join();
  return `${opening} May ${toolName} run? ${reason} ${clip(call, longestData)}`;
}

/**
 * What a screen reader should hear of a change to the session: each take once, when it has ended or is chosen, and each
 * new question. With alerted, a failure's cause is left to the alert among the steps. A cell speaks for itself.
 */
export function spokenNews(before: Session, now: Session, alerted: boolean): string[] {
  const ended = (now.steps === before.steps ? [] : now.steps).filter((step, place) => {
    const was = before.steps[place];
    const news = was?.take !== step.take || was.status !== step.status;
    return news && step.status !== "running" && step.kind !== "message" && step.kind !== "cell";
  });
  const asked = now.questions.filter(
    ({ cardId, reason }) => !before.questions.some((was) => was.cardId === cardId && was.reason === reason),
  );
  return [
    ...ended.slice(-3).map((step) => stepWords(step, now, alerted)),
    ...asked.map((question) => questionWords(question, now)),
  ];
}
