import { expect, test } from "vitest";
import type { TimelineStep } from "@/lib/wire.gen";
import { layersOf, outlines } from "./layers";

const call = (user: number, rest: number) =>
  ({
    contextTokens: user + rest,
    context: { instructions: 0, tools: 0, cards: { user }, rest },
  }) as unknown as TimelineStep;
const drawn = (calls: TimelineStep[]) => outlines(calls, layersOf(calls)).map(({ name, path }) => `${name} ${path}`);

test("the top of the chart is the provider's count, whether the cards fall short of it or exceed it", () => {
  expect(drawn([call(25, 75), call(80, -30)])).toEqual([
    "You M0 100V0H1V50H2V100Z",
    "In no card M0 100V25H1V100H2V100Z",
  ]);
});

test("a peak of one call shows among thousands", () => {
  const calls = Array.from({ length: 4000 }, (_, i) => call(i === 1234 ? 100 : 10, 0));
  expect(drawn(calls)[0]).toContain("V90H1230V0H1240V90");
});
