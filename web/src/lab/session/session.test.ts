import { expect, test } from "vitest";
import type { State, StatePatch } from "@/lib/wire.gen";
import { foldChunks } from "./live";
import { moveOut } from "./moves";
import { applyPatch, toSession } from "./session";
import { shown, update } from "./store";

const session = toSession({
  messages: [{ id: "a" }],
  steps: [{ stepNumber: 1 }, { stepNumber: 2, status: "running" }],
  contextIds: ["a"],
  instructions: "Be brief.",
} as State);

test("a patch adds cards, replaces steps by number, and keeps the identity of all else", () => {
  const next = applyPatch(session, {
    seq: 9,
    messages: [{ id: "b" }],
    steps: [{ stepNumber: 2, status: "done" }],
  } as StatePatch);
  expect([...next.cards.keys()]).toEqual(["a", "b"]);
  expect(next.steps.map((step) => step.status)).toEqual([undefined, "done"]);
  expect(next.steps[0]).toBe(session.steps[0]);
  expect(next.contextIds).toBe(session.contextIds);
  expect(session.cards.size).toBe(1);
});

test("a move's order keeps its identity while it is saved and confirmed, so that the cards are drawn once", () => {
  const active = { ...session, contextIds: ["a", "b", "c"] };
  update({ active, moves: [moveOut(active.contextIds, ["b"])] });
  const drawn = shown().contextIds;
  expect(drawn).toEqual(["a", "c"]);
  for (const change of [{ saving: 1 }, { active: { ...active, contextIds: ["a", "c"] } }, { moves: [] }]) {
    update(change);
    expect(shown().contextIds).toBe(drawn);
  }
});

test("a brief patch goes on from the ids and takes that it keeps", () => {
  const steps = [{ stepNumber: 1, takes: [{ take: 1 }, { take: 2, status: "running" }] }];
  const next = applyPatch(
    { ...session, steps, contextIds: ["a", "b"] } as typeof session,
    {
      contextKept: 1,
      contextIds: ["c"],
      steps: [{ stepNumber: 1, takesKept: 1, takes: [{ take: 2, status: "done" }] }],
    } as StatePatch,
  );
  expect(next.contextIds).toEqual(["a", "c"]);
  expect(next.steps).toEqual([{ stepNumber: 1, takes: [{ take: 1 }, { take: 2, status: "done" }] }]);
});

test("an empty value in a patch replaces", () => {
  const next = applyPatch(session, { contextIds: [] as string[], instructions: "" } as StatePatch);
  expect([next.contextIds, next.instructions]).toEqual([[], ""]);
});

test("chunks join into parts in the model's order", () => {
  const live = foldChunks({ parts: [{ type: "reasoning", text: "Hm" }], raw: [] }, [
    { type: "reasoning", text: "m." },
    { type: "text-delta", textDelta: "One " },
    { type: "raw", rawValue: { n: 1 } },
    { type: "text-delta", textDelta: "moment." },
    { type: "tool-call", toolName: "calculator", args: "{broken" },
  ]);
  expect(live.parts.map((part) => part.text)).toEqual(["Hmm.", "One moment.", "{broken"]);
  expect(live.raw).toEqual([{ n: 1 }]);
});

test("text that turns out to be reasoning is shown as that", () => {
  const live = foldChunks({ parts: [], raw: [] }, [
    { type: "text-delta", textDelta: "Surely 1789." },
    { type: "reasoning", text: "Surely 1789.", replacesText: true },
    { type: "text-delta", textDelta: "Where could you look?" },
  ]);
  expect(live.parts).toEqual([
    { type: "reasoning", text: "Surely 1789." },
    { type: "assistant", text: "Where could you look?" },
  ]);
});
