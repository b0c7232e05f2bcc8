import { useNavigate } from "@tanstack/react-router";
import { api } from "./api";
import { useTask } from "./hooks";
import { report } from "./notify";
import type { SessionRef } from "./wire.gen";

export function useGoToSession() {
  const navigate = useNavigate();
  return (params: SessionRef) => navigate({ to: "/session/$sessionId", params });
}

/** Makes a session with the default model and opens it. */
export function useStartSession() {
  const open = useGoToSession();
  const task = useTask();
  const start = () => task.run(() => api.createSession().then(open, report));
  return { start, starting: task.working };
}
