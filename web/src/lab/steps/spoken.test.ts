import { expect, test } from "vitest";
import type { Session } from "@/lab/session/session";
import type { Card, Question, Step } from "@/lib/wire.gen";
import { spokenNews } from "./spoken";

function session(step: Partial<Step>, content = "", questions: Partial<Question>[] = []): Session {
  const card = { id: "a", type: "assistant", content, metadata: {} } as Card;
  const steps = [{ stepNumber: 1, take: 1, kind: "model", status: "done", cardIds: content ? ["a"] : [], ...step }];
  return { steps, questions, cards: new Map([["a", card]]) } as unknown as Session;
}

const running = session({ status: "running" });

test("an answer is heard when it ends and when its take is chosen, and at no other change", () => {
  const done = session({}, "# Sum\n\n- **2*3** is [six](https://example.com), and 4 * 5 * 6 is more");
  expect(spokenNews(running, running, true)).toEqual([]);
  expect(spokenNews(running, done, true)).toEqual([
    "Step 1: The model answered. Sum 2*3 is six, and 4 * 5 * 6 is more",
  ]);
  expect(spokenNews(running, session({}, "Try:\n```js\nf();\ng();\n```\nOr:\n```\nh("), true)).toEqual([
    "Step 1: The model answered. Try: (A block of code.) Or: (A block of code.)",
  ]);
  expect(spokenNews(done, done, true)).toEqual([]);
  expect(spokenNews(done, session({ take: 2 }, "Six."), true)).toEqual(["Step 1: The model answered. Six."]);
  expect(spokenNews(running, session({}), true)).toEqual(["Step 1: The model answered. The reply was empty."]);
});

test("a long answer is cut between words, and says where the rest is", () => {
  const [line = ""] = spokenNews(running, session({}, "marmalade ".repeat(100_000)), true);
  expect(line).toMatch(
    /^Step 1: The model answered\. (marmalade ){59}marmalade… The rest is under Steps, in step 1\.$/,
  );
});

test("a failure's cause is heard unless an alert has it", () => {
  const failed = session({ status: "failed", errorCode: "provider_auth", error: "Check the key." });
  expect(spokenNews(running, failed, false)).toEqual(["Step 1: The provider refused the key. Check the key."]);
  expect(spokenNews(running, failed, true)).toEqual(["Step 1: The provider refused the key."]);
});

test("a question is heard once", () => {
  const question = { kind: "permission", cardId: "a", toolName: "bash", reason: "It writes.", detail: "rm x" } as const;
  const asking = session({ status: "running" }, "", [question]);
  expect(spokenNews(running, asking, true)).toEqual(["The step is waiting for you. May bash run? It writes. rm x"]);
  expect(spokenNews(asking, asking, true)).toEqual([]);
});

test("a result that ends with a full stop gets no second one", () => {
  const ran = session({ kind: "tools" }, "It is 86.");
  Object.assign(ran.cards.get("a") as Card, { type: "tool-result", metadata: { toolName: "find" } });
  expect(spokenNews(running, ran, false)[0]).toMatch(/find returned: It is 86\.$/);
});
