import { expect, test } from "vitest";
import type { Card, Step } from "@/lib/wire.gen";
import { arrivals, versionsInContext } from "./arrivals";
import { holdText, waitText } from "./words";

const cardsOf = (...rows: [id: string, timestamp: number, editOf?: string][]) =>
  new Map(rows.map(([id, timestamp, editOf]) => [id, { id, timestamp, metadata: { editOf } } as Card]));

test("each card that the agent brought comes before its own call, past a failure, an edit and a tied clock", () => {
  const calls: [number, string[]][] = [
    [10, ["call"]],
    [10, []],
    [30, ["answer"]],
  ];
  const steps = calls.map(([timestamp, cardIds], at) => ({ stepNumber: at + 1, takes: [{ timestamp, cardIds }] }));
  const cards = cardsOf(
    ["task", 10],
    ["call", 10],
    ["result", 10],
    ["mine", 20, "result"],
    ["again", 25],
    ["answer", 31],
    ["held", 40],
  );
  const found = [...arrivals({ cards, steps: steps as Step[] })].map(([n, all]) => [n, ...all.map((card) => card.id)]);
  expect(found).toEqual([
    [1, "task"],
    [2, "result"],
    [3, "again"],
    [4, "held"],
  ]);
});

test("a reply is followed through its edits, and loses what was moved offstage", () => {
  const cards = cardsOf(["task", 1], ["text", 2], ["call", 2], ["once", 3, "call"], ["twice", 4, "once"]);
  const versions = versionsInContext({ cards, contextIds: ["task", "twice"] }, ["text", "call"]);
  expect(versions.map((card) => card.id)).toEqual(["twice"]);
});

test("a hold and the time left are put in words", () => {
  expect(holdText({ on: true })).toBe("every call, before the request");
  expect(holdText({ on: true, before: "reply", tool: "Bash", costUsd: 0.5 })).toBe(
    "on the tool Bash or a cost over $0.5, before the reply",
  );
  expect([0, 900, 66_999, 36e6].map((until) => waitText(until, 1000))).toEqual([
    "no time limit known",
    "the agent may give up now",
    "the agent waits 1:05 more",
    "the agent waits 9 h more",
  ]);
});
