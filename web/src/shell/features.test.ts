import { expect, test, vi } from "vitest";

test("no two features give a command the same id or the same keys", async () => {
  vi.stubGlobal("CSS", { supports: () => true });
  const { features } = await import("./features");
  const commands = features.flatMap((feature) => Object.entries(feature.commands ?? {}));
  const names = commands.flatMap(([id, { keys }]) => (keys ? [id, `key ${keys}`] : id));
  expect(names).toContain("key Mod+Enter");
  expect(names).toEqual([...new Set(names)]);
}, 60_000);
