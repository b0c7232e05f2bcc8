import { expect, test } from "vitest";
import { parseSlash, suggestSlash, typoIn } from "./slash";

const [retry, branch] = [{ slash: "retry" }, { slash: "branch", argument: "name" }];
const commands = [{}, retry, branch];

test("a known name is a command, with its argument if it takes one", () => {
  expect(parseSlash("/retry ", commands)).toEqual({ command: retry });
  expect(parseSlash("/branch no note", commands)).toEqual({ command: branch, argument: "no note" });
});

test.each(["/etc/hosts", "/tmp", "/retry/logs is full", "/branch a\nb", " /retry", "retry", ""])(
  "%j is a message",
  (draft) => expect(parseSlash(draft, commands) ?? typoIn(draft, commands, commands)).toBeUndefined(),
);

test.each([
  ["/retyr", "/retry"],
  ["/Retry", "/retry"],
  ["/rtry ", "/retry"],
  ["/reetryy", "/retry"],
  ["/brnach no note", "/branch"],
])("%j is a typo for %s", (draft, meant) => {
  expect(typoIn(draft, commands, commands)).toContain(`Did you mean ${meant}?`);
});

test("a typo names no command that is not on offer, and a space or a path makes it a message", () => {
  const all = [...commands, { slash: "diff" }, { slash: "tool" }];
  expect(typoIn("/diff", commands, all)).toContain("There is no command /diff here. Type / to list them.");
  for (const draft of [" /retyr", "/retyr/logs", "/retyr.txt", "/root is full"]) {
    expect(typoIn(draft, all, all), draft).toBeUndefined();
  }
});

test("words after a command that takes none are not sent to the model", () => {
  expect(typoIn("/retry 2", commands, commands)).toContain("/retry takes nothing after it");
  expect(typoIn("/branch two", commands, commands)).toBeUndefined();
});

test("only the start of a name gets suggestions", () => {
  expect(suggestSlash("/", commands)).toEqual([retry, branch]);
  expect(suggestSlash("/br", commands)).toEqual([branch]);
  expect(suggestSlash("/br/", commands)).toEqual([]);
});
