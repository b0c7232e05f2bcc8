import { checkScreen, expect, test } from "./support/fixtures";
import { pointIn } from "./support/lab-page";
import { Line, notes, seed } from "./support/socket";

test("dragging moves and reorders cards, and the meter moves before the drop", async ({ page, lab, double }) => {
  await lab.add("Apples", "Bread", "Cheese");
  await lab.forecast();
  const full = await lab.tokens();
  await lab.carry(lab.card("Apples"), lab.offstage);
  await expect.poll(lab.tokens).toBeLessThan(full);
  await page.keyboard.press("Escape");
  await lab.drop();
  await expect.poll(lab.tokens).toBe(full);

  await lab.carry(lab.card("Apples"), lab.offstage);
  await lab.drop();
  await lab.holds(lab.offstage, ["Apples"]);
  await lab.carry(lab.card("Cheese"), lab.card("Bread"), 0.2);
  await lab.drop();
  await lab.holds(lab.context, ["Cheese", "Bread"]);
  await lab.carry(lab.card("Apples"), lab.card("Cheese"), 0.9);
  await lab.drop();
  await lab.holds(lab.context, ["Cheese", "Apples", "Bread"]);

  await lab.card("Cheese").click();
  await lab.card("Apples").click({ modifiers: ["Shift"] });
  await lab.carry(lab.card("Apples"), lab.offstage);
  await lab.drop();
  await lab.holds(lab.context, ["Bread"]);
  await lab.press("Continue: call the model");
  expect(await double.lastBody()).toContain("Bread");
  expect(await double.lastBody()).not.toMatch(/Apples|Cheese/);

  await lab.button("Undo move").click();
  await lab.saved();
  await page.reload();
  await lab.holds(lab.context, ["Cheese", "Apples", "Bread", "Hello from the double."]);

  // A press counts however soon it follows a drag: this one comes with the key that cancels it.
  await lab.carry(lab.card("Apples"), lab.offstage);
  await lab.control("Retry step").evaluate((retry: HTMLElement) => addEventListener("keydown", () => retry.click()));
  await page.keyboard.press("Escape");
  await expect(lab.stream).toContainText("take 2 of 2");
});

test("both columns keep up with a burst of steps, and a drag scrolls the context", async ({ page, lab, double }) => {
  const sum = (n: number) => ({ text: `Sum ${n}`, calls: [{ name: "calculator", args: `{"expression":"${n}*7"}` }] });
  await double.queue(...Array.from({ length: 30 }, (_, n) => sum(n)));
  await seed(page, lab.sessionId, [{ type: "settings:update", throughTools: true }]);
  await lab.add("Go");
  const list = lab.context.locator("[data-scroller]");
  const gap = (box: Element) => box.scrollHeight - box.clientHeight - box.scrollTop;
  for (const last of [21, 41, 61]) {
    await lab.control(/^Continue: /).click();
    await expect(lab.step(last)).toContainText("The tool ran");
    await lab.forecast();
    await expect.poll(() => list.evaluate(gap)).toBeLessThan(8);
    await expect.poll(() => lab.stream.evaluate(gap)).toBeLessThan(8);
  }

  const box = await list.boundingBox();
  const [x, y] = await pointIn(lab.cards(lab.context).last());
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x, (box?.y ?? 0) + 2, { steps: 5 });
  await expect.poll(() => list.evaluate((box) => box.scrollTop)).toBe(0);
  await page.mouse.move(x, (box?.y ?? 0) + 100, { steps: 2 });
  await page.mouse.wheel(0, 120);
  await expect.poll(() => list.evaluate((box) => box.scrollTop)).toBeGreaterThan(100);
  await page.mouse.move(x, (box?.y ?? 0) + 2, { steps: 2 });
  await expect.poll(() => list.evaluate((box) => box.scrollTop)).toBe(0);
  await lab.drop();
  await expect(lab.cards(lab.context).first()).toContainText("203");
});

test("the keyboard alone moves cards, faster than the server answers", async ({ page, lab }) => {
  await lab.add("Apples", "Bread", "Cheese", "Dates");
  const line = await Line.under(lab);
  const keys = async (...all: string[]) => {
    for (const key of all) await page.keyboard.press(key);
  };
  await lab.button("Define a tool").focus();
  await keys("Tab");
  await expect(lab.card("Dates")).toBeFocused();

  line.hold();
  await keys("Alt+ArrowUp", "Alt+ArrowUp");
  await lab.holds(lab.context, ["Apples", "Dates", "Bread", "Cheese"]);
  await keys("Escape", "ArrowDown", "Shift+ArrowDown", "m");
  await lab.holds(lab.offstage, ["Bread", "Cheese"]);
  await expect(lab.card("Bread")).toBeFocused();
  await keys("Escape", "ArrowLeft", "Home", "Space", "m", "ControlOrMeta+z");
  await expect(lab.saveState).toHaveText("saving");
  line.letThrough();
  await lab.saved();
  await expect(page.getByRole("alert")).toHaveCount(0);

  await keys("Enter");
  await expect(lab.dialog).toContainText("Apples");
  await keys("Escape");
  await expect(lab.card("Apples")).toBeFocused();
  await page.reload();
  await lab.holds(lab.context, ["Apples", "Dates"]);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("cards move by buttons, and by a long press", async ({ page, lab }) => {
    await lab.add("Apples", "Bread", "Cheese");
    await lab.tab("Cards").tap();
    await lab.card("Cheese").tap();
    await lab.button("Move up").tap();
    await lab.holds(lab.context, ["Apples", "Cheese", "Bread"]);
    await page.getByRole("checkbox", { name: /Apples/ }).tap();
    await lab.button("Move offstage").tap();
    await lab.holds(lab.offstage, ["Apples", "Cheese"]);
    await lab.button("Move into context").tap();
    await lab.holds(lab.context, ["Apples", "Bread", "Cheese"]);
    await lab.button("Clear").tap();

    const screen = await page.context().newCDPSession(page);
    const finger = (type: "touchStart" | "touchMove" | "touchEnd", ...points: [number, number][]) =>
      screen.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y]) => ({ x, y })) });
    await lab.forecast();
    const full = await lab.tokens();
    await finger("touchStart", await pointIn(lab.card("Bread")));
    await expect(page.locator(".cursor-grabbing")).toBeVisible();
    await finger("touchMove", await pointIn(lab.offstage));
    await expect.poll(lab.tokens).toBeLessThan(full);
    await finger("touchEnd");
    await lab.holds(lab.offstage, ["Bread"]);
  });
});

test("an edit makes a new card, and a summary is previewed before it replaces its cards", async ({
  page,
  lab,
  double,
}) => {
  await lab.add("My name is Ada.", "A long story. ".repeat(60), "What is my name?");
  await lab.card("Ada").click();
  await lab.button("Edit").click();
  await lab.dialog.getByRole("textbox").fill("My name is Grace.");
  await lab.button("Save as a new card").click();
  await lab.holds(lab.context, ["Grace", "A long story", "What is"]);
  await lab.holds(lab.offstage, ["Ada"]);
  await lab.card("A long story").dblclick();
  await expect(lab.dialog).toContainText("A long story. ".repeat(60).trim());
  await page.keyboard.press("Escape");

  await double.queue(
    { text: "Grace told a story." },
    { text: "The person would very much like to be told what their own name is." },
  );
  await lab.card("Grace").click();
  await lab.card("A long story").click({ modifiers: ["ControlOrMeta"] });
  await lab.button("Summarize").click();
  await expect(lab.step(4)).toContainText(/saves ~\d+ tokens/);
  await lab.holds(lab.context, ["Grace", "A long story", "What is"]);
  await checkScreen(page, "summary");
  await lab.forecast();
  const promised = Number(/saves ~(\d+)/.exec(await lab.step(4).innerText())?.[1]);
  const before = await lab.tokens();
  await lab.button("Replace the 2 cards with it").click();
  await lab.holds(lab.context, ["Grace told a story.", "What is"]);
  await lab.forecast();
  // The three cards' sizes and the two totals are each rounded.
  expect(Math.abs(before - promised - (await lab.tokens()))).toBeLessThanOrEqual(2);

  await lab.card("What is").click();
  await lab.button("Summarize").click();
  await expect(lab.step(5)).toContainText("it is no shorter");
});

test("old cards fold into groups and old steps into a line", async ({ page, lab }) => {
  await seed(page, lab.sessionId, notes(45));
  await expect(lab.card("Note 45.")).toBeInViewport();
  await expect(lab.step(45)).toBeInViewport();
  await expect(lab.step(1)).toHaveCount(0);
  await lab.button(/^started just now · 33 earlier steps · 0 tool calls/).click();
  await expect(lab.step(4)).toContainText("Note 4.");

  await lab.card("Note 45.").focus();
  await page.keyboard.press("Home");
  await expect(lab.card("Note 1.")).toBeFocused();
  await lab.button(/^Cards 1–10/).click();
  await expect(lab.card("Note 1.")).toHaveCount(0);
  await checkScreen(page, "folded");
  await page.getByRole("checkbox", { name: "Select Cards 11–20" }).check();
  await lab.button("Move offstage").click();
  await lab.holds(
    lab.offstage,
    Array.from({ length: 10 }, (_, i) => `Note ${11 + i}.`),
  );
});

test("the meter turns yellow, then red, and warns before a request is over the window", async ({
  page,
  lab,
  double,
}) => {
  await double.configure({ window: 1000, open: true, llama: true });
  await lab.button(/^Model: anthropic/).click();
  await lab.button("Set up a model").click();
  await lab.dialog.getByRole("combobox", { name: "Provider" }).selectOption("llamacpp");
  await lab.dialog.getByLabel("Server address").fill(`${double.url}/v1`);
  await lab.button("Check and save").click();
  const share = lab.status.getByText(/^context ~?\d+%/);
  await expect(share).toHaveAttribute("data-level", "green");
  await lab.add("word ".repeat(320));
  await expect(share).toHaveAttribute("data-level", "yellow");
  await lab.message.fill("more ".repeat(400));
  await expect(lab.controls.getByRole("alert")).toContainText(/Over the window.*with your message.*1,000/);
  await lab.control("Add to context").click();
  await expect(share).toHaveAttribute("data-level", "red");
  await checkScreen(page, "over-the-window");

  await lab.chooseModel("anthropic/claude-sonnet-5-5");
  await expect(lab.controls.getByRole("alert")).toHaveCount(0);
  await expect(lab.meter).toContainText("in a window of 1,000,000");
});
