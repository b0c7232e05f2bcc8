import { expect, test } from "vitest";
import type { Trace } from "@/lib/wire.gen";
import { excerpt, momentAt, nextOnLine } from "./moment";

// down(2) calls down(1), which returns. Then the outer n is set to 5, and a timer is queued.
const trace: Trace = {
  variables: [
    { name: "n", value: "2" },
    { name: "n", value: "1" },
    { name: "n", value: "5" },
    { name: "a", value: "[]", object: 1 },
    { name: "b", value: "[]", object: 1 },
  ],
  scopes: [
    { kind: "local", name: "down", variables: [0] },
    { kind: "local", name: "down", variables: [1] },
    { kind: "local", name: "down", variables: [2] },
    { kind: "global", variables: [3, 4] },
  ],
  frames: [{ name: "down", line: 2 }],
  tasks: [{ id: 1, label: "setTimeout: tick" }],
  steps: [
    { event: "line", line: 2, stack: [0], scopes: [0, 3] },
    { event: "call", line: 1, stack: [0, 0], scopes: [1, 3], output: 3 },
    { event: "line", line: 2, stack: [0], scopes: [0, 3], output: 5 },
    { event: "line", line: 3, stack: [0], scopes: [2, 3], output: 5, timers: [0] },
  ],
};
const at = (step: number) => momentAt(trace, "🙂\nb\n", step);
const n = (step: number) => at(step)?.scopes[0]?.variables[0];

test("a variable is compared with itself in the same call, not with a deeper call's", () => {
  expect(n(2)).toMatchObject({ changed: true, was: undefined });
  expect(n(3)).toMatchObject({ changed: false });
  expect(n(4)).toMatchObject({ changed: true, was: "2" });
});

test("a change is put down to the line that ran, and not to the one that is about to", () => {
  expect(at(4)?.change).toEqual({ when: "After line 2,", values: "n = 5" });
  expect([1, 2, 3].map((step) => at(step)?.change)).toEqual([undefined, undefined, undefined]);
});

test("two names for one object say so", () => {
  expect(at(3)?.scopes[1]?.variables.map((v) => v.sameAs)).toEqual([["b"], ["a"]]);
});

test("what is new at a step is marked", () => {
  expect(at(3)?.output).toEqual({ before: "🙂\n", fresh: "b\n" });
  expect(at(2)?.stack.map((frame) => frame.fresh)).toEqual([true, false]);
  expect(at(4)).toMatchObject({ previousLine: 2, timers: [{ fresh: true }] });
});

test("choosing a line goes to its next step, round the end, or nowhere", () => {
  expect([nextOnLine(trace, 1, 2), nextOnLine(trace, 3, 2), nextOnLine(trace, 3, 9)]).toEqual([3, 1, 3]);
});

test("closures over top-level blocks have one heading, which names no function", () => {
  const scopes = [0, 3].map((variable) => ({ kind: "closure", variables: [variable] }));
  const moment = momentAt({ ...trace, scopes, steps: [{ event: "line", line: 1, scopes: [0, 1] }] }, "", 1);
  expect(moment?.scopes).toMatchObject([{ title: "Remembered (closure)", variables: [{ name: "n" }, { name: "a" }] }]);
});

test("a long value is shortened around its change", () => {
  const [was, now] = [`[${"0, ".repeat(200)}0]`, `[${"0, ".repeat(150)}7, ${"0, ".repeat(49)}0]`];
  expect(excerpt(now, was)).toMatch(/^\[0, 0.*….*0, 7, 0.*…$/);
  expect(excerpt(now, was)).toHaveLength(160);
  expect(excerpt(now)).toBe(`${now.slice(0, 159)}…`);
  expect(excerpt("[1]", "[]")).toBe("[1]");
});
