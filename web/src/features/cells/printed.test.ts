import { expect, test } from "vitest";
import type { Drawing, TurtlePose } from "@/lib/wire.gen";
import { posesAt, showsAt, whereabouts } from "./picture";
import { onlyCapitalsDiffer, piecesOf } from "./printed";

test("a typed line stands after its question", () => {
  const reads = [
    { text: "Ada", output: 6 },
    { text: "", output: 6 },
  ];
  const shown = piecesOf("Name? Hi\n", reads).map(({ text, read }) => (read ? `<${text}>` : text));
  expect(shown).toEqual(["Name? ", "<Ada>", "<>", "Hi\n"]);
  expect(piecesOf("Name? Hi\n", [], 6, 8)).toEqual([{ text: "Hi" }]);
});

test("a step shows what had been drawn and not yet cleared, and where each turtle was", () => {
  const mark = { kind: "line", color: "#000000", from: 2, until: 4 } as const;
  expect([1, 2, 3, 4].map((at) => showsAt(mark, at))).toEqual([false, true, true, false]);
  const pose = (step: number, x: number) => ({ step, turtle: 1, x, y: 0, heading: 90 }) as TurtlePose;
  const drawing = { poses: [pose(2, 0), pose(3, 50), pose(5, 80)] } as Drawing;
  expect(whereabouts(posesAt(drawing, 4))).toBe("The turtle is at (50, 0), heading 90° (up).");
  expect(posesAt(drawing, 1)).toEqual([]);
});

test("a prediction that misses only by its capitals is told from any other", () => {
  const said = ["true hello", "True, Hello", "false hello"];
  expect(said.map((prediction) => onlyCapitalsDiffer(prediction, "True\nHello\n"))).toEqual([true, false, false]);
});
