import { useNavigate } from "@tanstack/react-router";
import { api } from "./api";
import { useTask } from "./hooks";
import { report } from "./notify";

/** Makes a session with the default model and opens it. */
export function useStartSession() {
  const navigate = useNavigate();
  const task = useTask();
  const start = () =>
    task.run(() => api.createSession().then((params) => navigate({ to: "/session/$sessionId", params }), report));
  return { start, starting: task.working };
}
