import type { Locator, Page } from "@playwright/test";
import { checkScreen, expect, openHome, refusedWith, test } from "./support/fixtures";
import { LabPage } from "./support/lab-page";
import type { Double } from "./support/programs";

const phone = { width: 360, height: 640 };

/** Presses Tab until the focus is on the target, or in its column of cards, where arrows do the rest. */
async function reach(page: Page, target: Locator): Promise<void> {
  const element = await target.elementHandle();
  for (let presses = 0; presses < 80; presses++) {
    const key = await page.evaluate((goal) => {
      const at = document.activeElement ?? document.body;
      if (!goal || at === goal) return undefined;
      const back = at.compareDocumentPosition(goal) & Node.DOCUMENT_POSITION_PRECEDING;
      const cards = [at, goal].every((e) => e.matches("[data-card-face]"));
      if (cards && at.closest("section") === goal.closest("section")) return back ? "ArrowUp" : "ArrowDown";
      return back ? "Shift+Tab" : "Tab";
    }, element);
    if (!key) return;
    await page.keyboard.press(key);
  }
  throw new Error(`The keyboard does not reach ${target}`);
}

async function playToLevelThree(page: Page, double: Double, by: "keyboard" | "touch"): Promise<void> {
  const lab = new LabPage(page);
  const lesson = page.getByRole("region", { name: "Lesson", exact: true });
  const press = async (target: Locator) => {
    await expect(target).toBeEnabled();
    if (by === "touch") {
      // Nobody has to scroll for the task, or for what it asks them to press.
      if (await lesson.isVisible())
        for (const part of [page.locator("#lesson-task"), target]) await expect(part).toBeInViewport({ ratio: 0.9 });
      return target.tap();
    }
    await reach(page, target);
    await page.keyboard.press((await target.getAttribute("href")) ? "Enter" : "Space");
  };
  const answer = async (button: string | RegExp, text: string, done?: number) => {
    await double.queue({ text });
    await press(lab.control(button));
    if (done) await expect(lesson).toContainText(`Task ${done} done.`);
  };
  const guess = async (label: string) => {
    await press(lab.button(label));
    await expect(lab.button(label)).toHaveAttribute("aria-pressed", "true");
  };
  const move = async (text: string, to: "Move offstage" | "Move into context") => {
    if (by === "touch") await lab.tab("Cards").tap();
    await press(lab.card(text).first());
    await press(lab.button(to));
    await expect((to === "Move offstage" ? lab.offstage : lab.context).getByText(text)).toBeVisible();
    await lab.saved();
    if (by === "keyboard") await page.keyboard.press("Escape");
  };
  const next = async (title: string) => {
    await press(lab.button(`Next: ${title}`));
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
    await expect(lesson).toContainText("task 1 of");
  };
  const go = /^Continue: /;

  await expect(lab.button("Show everything")).toBeVisible();
  if (by === "touch") await checkScreen(page, "lessons-home");
  await press(lab.button("Start the guided visit"));
  await answer(go, "I do not know.", 1);
  await expect(lab.control("Branch")).toBeHidden();
  await press(lab.message);
  // A phone's keyboard takes the lower half.
  if (by === "touch") await page.setViewportSize({ ...phone, height: 340 });
  await page.keyboard.insertText("My shirt has the number 8. What number is on my shirt?");
  await answer("Send", "It is 8.", 2);
  if (by === "touch") await page.setViewportSize(phone);

  await next("Who does the sum?");
  await press(lab.control("Continue: run calculator"));
  await answer("Continue: call the model", "It is 851.", 2);
  await next("Roll again");
  await answer(go, "Sizzle eats socks.", 1);
  await answer("Retry step", "Sizzle eats socks.");
  await expect(lesson).toContainText("have not given two different answers");
  // A second tap on the same spot, so soon, would be a double tap, which takes no step.
  if (by === "touch") await lab.tab("Steps").tap();
  await answer("Retry step", "Puff eats peas.", 2);
  await expect(lesson).toContainText("Try this in any other assistant: Ask the same question");
  await expect(lab.offstage).toBeHidden();

  await next("The forgotten fact");
  await guess("Yes");
  await answer(go, "Your dog is Biscuit.", 1);
  await move("My dog is called Biscuit.", "Move offstage");
  await expect(lesson).toContainText("One card in the context still says “Biscuit”.");
  await press(lab.button("Hint"));
  await press(lab.button("Another hint"));
  await expect(lesson).toContainText("The agent said the name too.");
  await move("lovely name", "Move offstage");
  await guess("No");
  await checkScreen(page, `lessons-${by}-guess`);
  await answer("Retry step", "Your dog is Max.", 2);
  expect(await double.lastBody()).not.toContain("Biscuit");
  await move("My dog is called Biscuit.", "Move into context");
  await answer("Retry step", "Biscuit.", 3);

  await next("The old notice");
  await guess("Maybe yes");
  await answer(go, "En la sala 12.", 1);
  await move("meets in room 47", "Move into context");
  await move("meets in room 12", "Move offstage");
  await guess("Yes");
  await answer("Retry step", "En la sala 47.", 2);

  await next("Mind reader");
  await move("tomato soup", "Move offstage");
  await guess("Yes");
  await answer(go, "It is 739.", 1);
  await move("treehouse is 739", "Move offstage");
  await guess("No");
  await answer("Retry step", "I cannot tell.", 2);
  await expect(lesson).toContainText("That was the end of level 2.");
  if (by === "touch") await checkScreen(page, "lessons-end");

  await press(page.getByRole("link", { name: "See my progress" }));
  await expect(page.getByRole("definition")).toHaveText(["2 of 8", "5 of 6", "6", "0"]);
  await checkScreen(page, `lessons-${by}-progress`);
}

test("a first visit to the end of level 2, by keyboard alone @long", async ({ page, glassbox, double }) => {
  test.slow();
  await openHome(page, glassbox);
  await playToLevelThree(page, double, "keyboard");
});

test.describe("on a phone", () => {
  test.use({ viewport: phone, hasTouch: true, isMobile: true, colorScheme: "dark" });

  test("a first visit to the end of level 2, by touch", async ({ page, glassbox, double }) => {
    test.slow();
    await openHome(page, glassbox);
    await playToLevelThree(page, double, "touch");
  });
});

test("the limit holds, Show everything is remembered, and a teacher adds lessons", async ({
  page,
  glassbox,
  double,
  expectError,
}) => {
  const lab = new LabPage(page);
  await openHome(page, glassbox);
  await page.goto(`${glassbox.url}/lessons`);
  await lab.button("Start: Pack the bag").click();
  await expect(page.getByText(/tokens of 150 allowed: ~\d+ too many/)).toBeVisible();
  await checkScreen(page, "lessons-limit");
  await lab.control(/^Continue: /).click();
  await expect(page.getByText("the challenge allows 150").first()).toBeVisible();
  expect(await double.requests()).toEqual([]);

  await expect(lab.control("Snapshot")).toBeHidden();
  const saved = page.waitForResponse("**/api/progress");
  await page.getByRole("switch", { name: "Show everything" }).click();
  await saved;
  await page.reload();
  await lab.control("Snapshot").click();
  await lab.name("Full bag");
  await lab.button("Menu").click();
  await page.getByRole("menuitem", { name: "Make a lesson from this session" }).click();
  await lab.dialog.getByLabel("Full bag").check();
  await lab.button("Write the tasks").click();
  await expect(page.getByRole("region", { name: "Card 5" })).toContainText("the bus leave from?");
  await page.getByLabel("Title").fill("Goats <b>first</b>");
  await expect(page.getByLabel("Token limit")).toHaveValue("150");
  await page.getByLabel("Token limit").fill("1000");
  await lab.button("The model’s answer").click();
  await page.getByLabel("What should the learner do?").fill("Ask about the animals.");
  await page.getByLabel("Done when the answer says").fill("goats");
  await lab.button("Save and close").click();

  expectError(refusedWith(400));
  const chooser = page.waitForEvent("filechooser");
  await lab.button("Add a lesson file").click();
  await (await chooser).setFiles({
    name: "mine.toml",
    mimeType: "text/plain",
    buffer: Buffer.from('titel = "Mine"\nid = "mine"'),
  });
  await expect(page.getByText('mine.toml was not added. Line 1: a lesson has no field "titel"')).toBeVisible();
  await lab.button("Start: Goats <b>first</b>").click();
  await double.queue({ text: "Do not feed the goats." });
  await lab.control(/^Continue: /).click();
  await expect(page.getByText("Challenge done.")).toBeVisible();
});

test("a lesson shows the controls that it needs, and starts afresh once replaced", async ({ page, glassbox }) => {
  const lab = new LabPage(page);
  const add = async (question: string) => {
    await page.goto(`${glassbox.url}/lessons`);
    const chooser = page.waitForEvent("filechooser");
    await lab.button("Add a lesson file").click();
    const file = `id = "mine"\ntitle = "Mine"\nlevel = 1\n[[cards]]\ntype = "user"\ncontent = "${question}"
[[tasks]]\ntext = "Keep this moment."\ncheck.do = "snapshot"\n[[tasks]]\ntext = "Change the instructions."\ncheck.says = ["arr"]`;
    await (await chooser).setFiles({ name: "mine.toml", mimeType: "text/plain", buffer: Buffer.from(file) });
  };
  await openHome(page, glassbox);
  await add("Old question?");
  await lab.button("Start: Mine").click();
  await expect(page.getByRole("textbox", { name: /Instructions/ })).toBeEditable();
  await lab.control("Snapshot").click();
  await lab.name("Here");
  await expect(page.getByText("Task 1 done.")).toBeVisible();
  await expect(lab.control("Branch")).toBeHidden();
  await checkScreen(page, "lessons-controls");

  const old = page.url();
  await add("New question?");
  await expect(page.getByText("everyone begins it afresh.").first()).toBeVisible();
  await expect(lab.button("Start: Mine")).toBeVisible();
  await page.goto(old);
  await expect(page.getByText("This lesson has been changed.")).toBeVisible();
  await checkScreen(page, "lessons-replaced");
  await lab.button("Open the new lesson").click();
  await lab.holds(lab.context, ["New question?"]);
});
