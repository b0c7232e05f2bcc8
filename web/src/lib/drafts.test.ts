import { beforeEach, expect, test, vi } from "vitest";

let stored: Record<string, string>;
let full: boolean;
let page: EventTarget;

/** Loads the module as a new page in the same tab would. */
async function open(visitor?: string) {
  page?.dispatchEvent(new Event("pagehide"));
  page = new EventTarget();
  const sessionStorage = Object.setPrototypeOf(stored, {
    getItem: (key: string) => stored[key] ?? null,
    removeItem: (key: string) => delete stored[key],
    setItem(key: string, value: string) {
      if (full) throw new Error("QuotaExceededError");
      stored[key] = value;
    },
  });
  vi.stubGlobal("window", { sessionStorage });
  vi.stubGlobal("document", { documentElement: { dataset: { visitor } } });
  vi.stubGlobal("addEventListener", page.addEventListener.bind(page));
  vi.resetModules();
  return import("./drafts");
}

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal(
    "BroadcastChannel",
    class {
      postMessage() {}
    },
  );
  [stored, full, page] = [{}, false, new EventTarget()];
});

test("a draft outlasts a reload, and clashes with newer text until the person chooses", async () => {
  (await open()).readDraft("box", "old").set("mine");
  const { readDraft } = await open();
  expect(readDraft("box", "old")).toMatchObject({ value: "mine", unsaved: true, clash: false });
  readDraft("box", "newer").set("mine, and more");
  expect(readDraft("box", "newer")).toMatchObject({ value: "mine, and more", clash: true });
  readDraft("box", "newer").overrule();
  expect(["newer", "newest"].map((saved) => readDraft("box", saved).clash)).toEqual([false, true]);
  readDraft("box", "newer").discard();
  expect(stored).toEqual({});
});

test("a form's fields are compared by value, and one that makes something new never clashes", async () => {
  const { readDraft } = await open();
  readDraft("edit", { name: "a" }).set({ name: "b" });
  readDraft("new", { name: "a" }, { fresh: true }).set({ name: "b" });
  expect(readDraft("edit", { name: "a" }).clash).toBe(false);
  expect(["edit", "new"].map((key) => readDraft(key, { name: "c" }).clash)).toEqual([true, false]);
});

test("going back to the saved text is kept while another text is being saved", async () => {
  const { readDraft } = await open();
  readDraft("box", "A").set("B");
  readDraft("box", "A").overrule("B");
  readDraft("box", "A").set("A");
  expect(readDraft("box", "B")).toMatchObject({ value: "A", unsaved: true, clash: false });
});

test("a learner's drafts wait through the join page for them, and for nobody else", async () => {
  (await open("ann")).readDraft("box", "").set("Ann's");
  expect((await open()).readDraft("box", "").value).toBe("");
  expect((await open("ann")).readDraft("box", "").value).toBe("Ann's");
  expect((await open("bo")).readDraft("box", "").value).toBe("");
  expect(stored).toEqual({});
});

test("leaving is questioned only when storage could not take a draft", async () => {
  const { readDraft } = await open();
  const leavesFreely = () => page.dispatchEvent(new Event("beforeunload", { cancelable: true }));
  readDraft("box", "").set("fits");
  expect(leavesFreely()).toBe(true);
  full = true;
  readDraft("box", "").set("does not fit");
  expect(leavesFreely()).toBe(false);
  readDraft("box", "").discard();
  expect(leavesFreely()).toBe(true);
});
