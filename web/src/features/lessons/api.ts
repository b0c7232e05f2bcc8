import { get, json, query, request, session } from "@/lib/api";
import { useGoToSession } from "@/lib/go-to-session";
import { useTask } from "@/lib/hooks";
import { report } from "@/lib/notify";
import type * as wire from "@/lib/wire.gen";

const one = (id: string) => `/api/lessons/${encodeURIComponent(id)}`;

export const lessons = {
  progress: () => get<wire.Progress>("/api/progress"),
  choose: (choices: wire.LessonChoices) => request("PUT", "/api/progress", choices),
  status: (sessionId: string) => get<wire.LessonStatus>(`${session(sessionId)}/lesson`),
  noteHint: (sessionId: string, hint: wire.HintOpened) => request("POST", `${session(sessionId)}/lesson/hints`, hint),
  add: (file: File, afresh: boolean) => json<wire.SavedLesson>("POST", `/api/lessons${afresh ? "" : "?ask"}`, file),
  start: (id: string, how: "resume" | "afresh") =>
    json<wire.SessionRef>("POST", `${one(id)}/start${how === "resume" ? "?resume" : ""}`),
  remove: (id: string) => request("DELETE", one(id)),
  file: async (id: string) => (await request("GET", `${one(id)}/file`)).blob(),
  answer: (sessionId: string, answer: wire.TaskAnswered) =>
    json<wire.LessonStatus>("POST", `${session(sessionId)}/lesson/answers`, answer),
  form: (from: { lesson?: string; session?: string; snapshot?: string }) =>
    get<wire.LessonEditor>(
      from.session
        ? `${session(from.session)}/lesson-form${query({ snapshot: from.snapshot })}`
        : `/api/lesson-form${query({ lesson: from.lesson })}`,
    ),
  save: (save: wire.LessonSave) => json<wire.SavedLesson>("POST", "/api/lesson-form", save),
};

/** Opens a lesson where the person left it, or afresh. */
export function usePlay() {
  const open = useGoToSession();
  const task = useTask();
  return (id: string, how: "resume" | "afresh") => task.run(() => lessons.start(id, how).then(open, report));
}

export const levelName = ({ number, name }: wire.Level) => (number > 0 ? `Level ${number}: ${name}` : name);
