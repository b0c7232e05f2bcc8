import { expect, test } from "vitest";
import { answered, redacted, whyLeftOut } from "./removals";

test("a flagged sentence is not introduced as a personal detail to delete", () => {
  expect(whyLeftOut([{ kind: "name" }, { kind: "flagged" }])).not.toMatch(/privacy|delete/i);
  expect(whyLeftOut([{ kind: "name" }])).toMatch(/privacy/);
});

test("a box whose words are all hidden is not filled in", () => {
  const cut = { field: "f", kind: "flagged", replacement: "[hidden kqzt]", start: 0, end: 4, can_keep: false };
  const last = redacted("Help", [cut]);
  expect([answered("[hidden]."), answered(" "), answered("Help", last)]).toEqual([false, false, false]);
  expect([answered("[hidden] Tides"), answered("[name]"), answered("Tides", last)]).toEqual([true, true, true]);
});
