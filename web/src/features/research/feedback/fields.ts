import type { ResearchVersion, Worksheet } from "@/lib/wire.gen";
import { cardWords, keysOf, reflectionWords, type StepName, worksheetWords } from "../words";
import { cardKey, type Parts } from "../work/draft";

export interface NamedField {
  /** As in a draft, and in a comment. */
  key: string;
  label: string;
  /** Where the student writes it. */
  step: StepName;
}

const sheetSteps: Record<keyof Worksheet, StepName> = {
  intent: "intent",
  prior_belief: "intent",
  ai_plan_notes: "ai_first_pass",
  boundary: "human_boundary",
  source_notes: "source_check",
  revised_plan: "ai_second_pass",
};

const fieldsOfCard = (id: string, name: string): NamedField[] => [
  ...keysOf(cardWords).map((part) => ({
    key: cardKey(id, part),
    label: `${name}: ${cardWords[part].label}`,
    step: "source_check" as const,
  })),
  { key: cardKey(id, "decision"), label: `${name}: Will I use it?`, step: "source_check" },
];

/** The work's fields, with those of any card that only an earlier version has. */
export function namedFields({ source_cards }: Parts, earlier?: ResearchVersion): NamedField[] {
  const removed = earlier?.source_cards.filter(({ id }) => !source_cards.some((card) => card.id === id)) ?? [];
  return [
    ...keysOf(worksheetWords).map((name) => ({
      key: `worksheet.${name}`,
      label: worksheetWords[name].label,
      step: sheetSteps[name],
    })),
    ...source_cards.flatMap(({ id }, place) => fieldsOfCard(id, `Source ${place + 1}`)),
    ...removed.flatMap(({ id }) => fieldsOfCard(id, "A removed source").slice(0, 1)),
    ...keysOf(reflectionWords).map((name) => ({
      key: `reflection.${name}`,
      label: reflectionWords[name].label,
      step: "reflection" as const,
    })),
  ];
}
