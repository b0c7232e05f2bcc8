import { get, json } from "@/lib/api";
import type { CheckAnswer, CheckStart, CourseCheck } from "@/lib/wire.gen";

export type When = CheckStart["when"];

export const checks = {
  own: () => get<CourseCheck>("/api/check"),
  start: (when: When) => json<CourseCheck>("POST", "/api/check/start", { when } satisfies CheckStart),
  answer: (answer: CheckAnswer) => json<CourseCheck>("POST", "/api/check/answers", answer),
  exportUrl: "/api/check/answers.csv",
};

export const titles: Record<When, string> = { before: "Before the lessons", after: "After the lessons" };
