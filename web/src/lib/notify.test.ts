import { expect, test, vi } from "vitest";
import { moveOn, notify, useNotices } from "./notify";

test("an error waits to be read, and goes when the person moves on", () => {
  vi.useFakeTimers();
  const shown = () => useNotices.getState().toasts.map((toast) => toast.text);
  notify("Old", "danger");
  vi.advanceTimersByTime(60_000);
  notify("New", "danger");
  expect(shown()).toEqual(["Old", "New"]);
  moveOn();
  expect(shown()).toEqual(["New"]);
  vi.useRealTimers();
});
