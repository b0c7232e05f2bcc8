import { expect, test } from "vitest";
import type { Transcript } from "@/lib/wire.gen";
import { type Order, search } from "./search";

const row = (id: string, project: string, firstMessage: string, day: number, bytes: number): Transcript => ({
  id,
  agent: id === "c" ? "Codex" : "Claude Code",
  project,
  firstMessage,
  updatedAt: new Date(2026, 11, day, 23, 30).getTime(),
  bytes,
});
const rows = [
  row("a", "/work/shop", "Mend the café menu (again)", 26, 10),
  row("b", "/work/blog", "Mend the feed", 12, 30),
  row("c", "/work/shop", "Add a test", 2, 20),
];

test.each<[string, Order, string]>([
  ["", "newest", "abc"],
  ["", "largest", "bca"],
  ["", "project", "bac"],
  ["  SHOP mend ", "newest", "a"],
  ["cafe\u0301 (again", "newest", "a"],
  ["codex", "newest", "c"],
  ["2026-12-12", "newest", "b"],
  ["26", "newest", "a"],
  ["2", "newest", "c"],
  ["shop feed", "newest", ""],
])("“%s”, %s", (words, order, ids) => {
  expect(
    search(rows, words, order)
      .map(({ id }) => id)
      .join(""),
  ).toBe(ids);
});
