import type { SessionSummary } from "@/lib/wire.gen";

export interface Group {
  session: SessionSummary;
  /** A recording's other sessions, oldest first. */
  linked: SessionSummary[];
}

/**
 * Puts linked sessions under their recording, which stands where the first of them did. One whose recording is not
 * in the list, as after a search, stands by itself. A coding agent's sub-agents are reached from its steps.
 */
export function group(sessions: SessionSummary[]): Group[] {
  const byId = new Map(sessions.map((session) => [session.sessionId, session]));
  const groups = new Map<SessionSummary, SessionSummary[]>();
  for (const session of sessions) {
    if (session.parentId && session.kind !== "recording") continue;
    const main = byId.get(session.parentId ?? "") ?? session;
    if (!groups.has(main)) groups.set(main, []);
    if (main !== session) groups.get(main)?.push(session);
  }
  return [...groups].map(([session, linked]) => ({
    session,
    linked: linked.sort((a, b) => a.createdAt - b.createdAt),
  }));
}
