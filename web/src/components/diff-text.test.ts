import { expect, test } from "vitest";
import { diffLines, spelledOut } from "./diff-text";

test("a removed comment is no header, and the next file's header is no removal", () => {
  const diff =
    "--- a/q.sql\n+++ b/q.sql\n@@ -1,2 +1,2 @@\n--- old\n+++ new\n same\n--- a/b\n+++ b/b\n@@ -0,0 +1 @@\n+x\n";
  expect(
    diffLines(diff)
      .map((line) => line.kind)
      .join(" "),
  ).toBe("file file hunk removed added same file file hunk added");
});

test("a diff with Windows line ends shows none of them", () => {
  expect(diffLines("@@ -1 +1 @@\n-a\r\n+b\r\n").map((line) => line.text)).toEqual(["@@ -1 +1 @@", "-a", "+b"]);
});

test("characters that hide or reorder a command are written out", () => {
  expect(spelledOut("ls\r\u202erm\n\t名")).toBe("ls\\u000d\\u202erm\n\t名");
});
