import { expect, test } from "vitest";
import type { SessionSummary } from "@/lib/wire.gen";
import { group } from "./group";

test("linked sessions go under their recording, or stand alone when it is not listed", () => {
  const rows: [string, SessionSummary["kind"], string?][] = [
    ["late", "recording", "main"],
    ["lab", "lab"],
    ["sub-agent", "coding", "elsewhere"],
    ["early", "recording", "main"],
    ["main", "recording"],
    ["found", "recording", "unlisted"],
  ];
  const sessions = rows.map(([sessionId, kind, parentId], at) => ({ sessionId, kind, parentId, createdAt: -at }));
  const groups = group(sessions as SessionSummary[]);
  expect(groups.map(({ session, linked }) => [session, ...linked].map((s) => s.sessionId))).toEqual([
    ["main", "early", "late"],
    ["lab"],
    ["found"],
  ]);
});
