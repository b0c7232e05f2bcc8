// What the protocol's states and fields are called, on every page.
import type { Readiness, Reflection, ResearchRecord, SourceCard, Worksheet } from "@/lib/wire.gen";

export type StepName = ResearchRecord["state"];

interface StepWords {
  short: string;
  title: string;
  /** What the student does here, and why. */
  task: string;
  /** What the guide may do here. */
  guide: string;
  /** Questions worth asking the guide here. */
  starters: string[];
}

export const steps: Record<StepName, StepWords> = {
  intent: {
    short: "Question",
    title: "What do you want to find out?",
    task: "Write your question in your own words. It does not have to be perfect, and you can change it later.",
    guide: "Helps you split your question into smaller ones, and explains hard words.",
    starters: ["What smaller questions are inside mine?", "Which words should I look up first?"],
  },
  ai_first_pass: {
    short: "First plan",
    title: "Ask for a plan, not an answer",
    task: "The guide suggests how to find out and what kinds of source to look for. The finding out is yours.",
    guide: "Suggests a plan and kinds of source to look for.",
    starters: ["Where is a good place to start looking?", "What could I type into a search?"],
  },
  human_boundary: {
    short: "Boundary",
    title: "Choose what stays yours",
    task: "A boundary is a line that you draw: the parts of this work that you will do yourself, without AI.",
    guide: "Says your boundary back to you, and fits the plan around it.",
    starters: ["How does my boundary change the plan?"],
  },
  source_check: {
    short: "Sources",
    title: "Check at least two sources",
    task: "A source is where information comes from: a book, an article, a video, a website. Look closely at each one and fill in a card for it.",
    guide: "Asks how far a source can be trusted, and points out what is still unsure.",
    starters: ["How can I tell if my sources can be trusted?", "What evidence am I missing?"],
  },
  ai_second_pass: {
    short: "Better plan",
    title: "Make your plan better",
    task: "You know more now than when you began. Ask what is still missing, then write your own new plan.",
    guide: "Points out gaps and suggests next steps.",
    starters: ["What is the biggest gap in my evidence?"],
  },
  reflection: {
    short: "Look back",
    title: "Look back at how you worked",
    task: "Say what AI did and what you did. Honest answers are the useful ones.",
    guide: "Compares the first plan with the second.",
    starters: ["What changed between the two plans?"],
  },
  review: {
    short: "Review",
    title: "Go through it with someone",
    task: "Show your work to a teacher or parent. Tell them your question, and which source you trust least and why.",
    guide: "Sums up what your work shows.",
    starters: ["What does my work show so far?"],
  },
};

export const stepNames = Object.keys(steps) as StepName[];
export const stepNumber = (name: StepName) => stepNames.indexOf(name) + 1;
export const stepLabel = (name: StepName) => `Step ${stepNumber(name)}: ${steps[name].short}`;
export const stepAfter = (name: StepName): StepName | undefined => stepNames[stepNumber(name)];
export const stepBefore = (name: StepName): StepName | undefined => stepNames[stepNumber(name) - 2];

export interface FieldWords {
  label: string;
  hint?: string;
  optional?: boolean;
}

export const worksheetWords: Record<keyof Worksheet, FieldWords> = {
  intent: { label: "My question", hint: "For example: Why do some towns flood more than others?" },
  prior_belief: {
    label: "What I think right now",
    hint: "A guess is fine. Later you can see whether you changed your mind.",
    optional: true,
  },
  ai_plan_notes: {
    label: "My notes on the first plan",
    hint: "What did it suggest? Which parts will you try, and which will you leave out?",
    optional: true,
  },
  boundary: { label: "What I will do myself", hint: "Be exact, so that you can tell later whether you kept to it." },
  source_notes: {
    label: "My notes on my sources",
    hint: "Where do they agree? Where do they not? What is still missing?",
    optional: true,
  },
  revised_plan: { label: "My new plan", hint: "What will you do next, and what did you find that changed your plan?" },
};

export const reflectionWords: Record<keyof Reflection, FieldWords> = {
  reflect_help: { label: "What did AI help me with?", hint: "If it did not help, say so." },
  reflect_verify: { label: "What did I check for myself?", hint: "Say how you checked it." },
  reflect_responsibility: { label: "What is still up to me?", hint: "Think of the boundary that you chose." },
  reflect_next: { label: "What will I do differently next time?", optional: true },
};

export type CardText = Exclude<keyof SourceCard, "id" | "decision">;

export const cardWords: Record<CardText, FieldWords & { noun: string }> = {
  title: { label: "Title", noun: "title" },
  url: { label: "Web address", noun: "web address", optional: true },
  author: { label: "Who made it?", noun: "author", hint: "A person or a group. Write “not given” if it does not say." },
  date: { label: "When was it made?", noun: "date", hint: "The year is enough. Write “no date” if it has none." },
  evidence: {
    label: "What evidence does it give?",
    noun: "evidence",
    hint: "Facts, numbers or examples, and where they came from.",
  },
  uncertainty: {
    label: "What am I not sure about?",
    noun: "what you are not sure about",
    hint: "What could be wrong, one-sided, out of date or left out?",
  },
  outside_check: {
    label: "What does someone else say about this source?",
    noun: "outside check",
    hint: "Leave the source and look up who made it. Use a place that they do not run.",
    optional: true,
  },
};

export const decisions: Record<SourceCard["decision"], string> = {
  pending: "Not decided",
  accepted: "I will use it",
  rejected: "I will not use it",
};

export const readinessWords: Record<keyof Readiness, { label: string; short: string; gate: StepName }> = {
  ready_for_first_pass: { label: "Ready for first pass", short: "first pass", gate: "ai_first_pass" },
  ready_for_second_pass: { label: "Ready for second pass", short: "second pass", gate: "ai_second_pass" },
  ready_for_review: { label: "Ready for review", short: "review", gate: "review" },
};

export const keysOf = <T extends object>(words: T) => Object.keys(words) as (keyof T & string)[];

export const filled = (text: string | undefined) => Boolean(text?.trim());

export const missingFor = (record: ResearchRecord, step: StepName) =>
  record.gates.find((gate) => gate.state === step)?.missing ?? [];

/** The end of a record's id. It stands on both pages in place of a name, so a teacher can ask whose work it is. */
export const workCode = (id: string) => (id.length <= 10 ? id : id.slice(-5).toUpperCase());

export const questionOf = (text: string) => text.trim() || "No question yet";
