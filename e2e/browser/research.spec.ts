// A student through all seven steps, and a teacher through review and export.
import { readFile } from "node:fs/promises";
import type { Browser, Page } from "@playwright/test";
import { checkScreen, expect, refusedWith, test } from "./support/fixtures";
import { type Glassbox, token } from "./support/programs";
import { inClassroom, ResearchPage, records, sources } from "./support/research-page";

const question = "Why do some towns flood more than others?";
const firstPlan =
  "1. Find out what a flood plain is.\n2. Look for a **river agency's** records.\n\nWhich town will you start with?";
const secondPlan = "One source sells what it praises. What would an independent test of barriers show?";

/** A phone is checked in light and a wide screen in dark, which covers both layouts and both palettes. */
async function check(page: Page, name: string): Promise<void> {
  const phone = page.viewportSize()?.width === 390;
  if (!phone && process.env.SCREENSHOTS) {
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/light-research-${name}.png` });
  }
  await page.emulateMedia({ colorScheme: phone ? "light" : "dark" });
  await checkScreen(page, `${phone ? "phone" : "dark"}-research-${name}`);
  await page.emulateMedia({ colorScheme: "light" });
}

async function download(page: Page, button: string): Promise<string> {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: button }).click()]);
  return readFile(await file.path(), "utf8");
}

/** The owner, in a browser of their own, having made a class link from the home page. */
async function teacherWithClass(browser: Browser, glassbox: Glassbox) {
  const teacher = await (await browser.newContext()).newPage();
  await teacher.goto(`${inClassroom(glassbox)}/?token=${token}`);
  await teacher.getByRole("link", { name: "Review a class" }).click();
  await expect(teacher.getByText("Nobody has started yet")).toBeVisible();
  await teacher.getByRole("link", { name: "Class links" }).click();
  await teacher.getByRole("button", { name: "New class" }).click();
  await teacher.getByRole("checkbox", { name: /^Lessons/ }).uncheck();
  await teacher.getByLabel("Class name").fill("Year 7 science");
  await teacher.keyboard.press("Enter");
  const link = await teacher.getByRole("textbox", { name: "Link for Year 7 science" }).inputValue();
  await teacher.goto(`${inClassroom(glassbox)}/research/review`);
  return { teacher, link };
}

/** Steps 1 to 7. guided does whatever the test wants of the guide at a step. */
async function doResearch(student: ResearchPage, guided: (step: number) => Promise<void>): Promise<void> {
  const { page } = student;
  const todo = student.region("Still to do");
  const checkpoints = student.region("Checkpoints");
  const finish = async (step: number) => {
    await guided(step);
    await check(page, `step-${step}`);
    if (step < 7) await student.next(step + 1);
  };

  await student.button(/^Next: /).click();
  await expect(todo).toContainText("Write your question");
  await expect(student.box("My question")).toBeFocused();
  await student.button("Dismiss").click();
  await student.box("My question").fill(question);
  await student.box("What I think right now").fill("My name is Maya. I think it is the rain.");
  await expect(page.getByText("“Maya” looks like a name.")).toBeVisible();
  await expect(checkpoints).toContainText("Ready for first pass");
  await student.atStep(1);
  await finish(1);

  await student.box("My notes on the first plan").fill("Start with flood plains.");
  await finish(2);

  await expect(student.box("What I will do myself")).toHaveValue("");
  await student.button("I will write every sentence myself.").click();
  await finish(3);

  await student.button("Add a source").click();
  await student.fillCard(student.card(1), { ...sources[0] });
  await student.card(1).getByLabel("I will use it").check();
  await student.button("Add another source").click();
  await student.fillCard(student.card(2), { ...sources[1], date: "" });
  await student.card(2).getByLabel("I will not use it").check();
  await student.button(/^Next: /).click();
  await expect(todo).toContainText("Source 2 still needs its date.");
  await expect(student.card(2).getByLabel("When was it made?")).toBeFocused();
  await expect(page.getByRole("navigation", { name: "Steps" })).toBeInViewport();
  await page.keyboard.insertText("no date");
  await student.button("Dismiss").click();
  await expect(checkpoints).toContainText("Ready for second pass");
  await finish(4);

  await student.box("My new plan").fill("Compare two towns, and find a test of barriers by someone who sells none.");
  await finish(5);

  await student.box("What did AI help me with?").fill("Making a plan.");
  await student.box("What did I check for myself?").fill("Who wrote each source.");
  await student.box("What is still up to me?").fill("Writing the answer.");
  await finish(6);

  await expect(checkpoints).toContainText("Ready for review");
  await expect(page.getByText("My name is [name].")).toBeVisible();
  await finish(7);
}

test("a student goes through with the guide, and the teacher reviews and exports", async ({
  page,
  browser,
  glassbox,
  double,
}) => {
  test.slow();
  const { teacher, link } = await teacherWithClass(browser, glassbox);
  const student = new ResearchPage(page);
  const calls = async () => (await double.requests()).filter(({ body }) => body.includes('"messages"')).length;
  let asked = 0;
  const ask = async (on: Page, button: string, text: string) => {
    await double.queue({ text });
    await on.getByRole("button", { name: button }).click();
    await expect(on.getByRole("main").getByText(text.slice(-25))).toBeVisible();
    asked++;
  };
  await student.start(link);
  await doResearch(student, async (step) => {
    expect(await calls(), "the guide is called only when asked").toBe(asked);
    if (step === 2) {
      await ask(page, "Ask the guide for a plan", firstPlan);
      await student.button("What the guide saw").click();
      await expect(page.getByRole("dialog")).toContainText("My name is [name].");
      await check(page, "what-it-saw");
      await page.keyboard.press("Escape");
    }
    if (step === 3) await ask(page, "Help me say it more clearly", "Could you say which parts you will write?");
    if (step === 4) {
      await student
        .box("What I need help with")
        .fill("Maya here. Is a shop a good source? Mail me at maya@example.org");
      await student.button("Ask for a hint").click();
      await expect(page.getByText("[name] here. Is a shop a good source? Mail me at [email]")).toBeVisible();
      await ask(page, "Send it like this", "What does the shop gain if you believe it?");
      await ask(page, "Look for weak spots", "Who paid for the second source to be written?");
    }
    if (step === 5) await ask(page, "Ask the guide what is missing", secondPlan);
  });
  expect(JSON.stringify(await double.requests())).not.toMatch(/maya/i);

  await teacher.reload();
  const code = await page.getByTitle("Your teacher finds this piece of work").locator("span").last().innerText();
  await teacher.getByRole("listitem", { name: "Review" }).getByRole("link", { name: code }).click();
  await expect(teacher.getByRole("region", { name: "Before", exact: true })).toContainText("what a flood plain is");
  await expect(teacher.getByRole("region", { name: "After", exact: true })).toContainText("Compare two towns");
  const cards = teacher.getByRole("region", { name: "Sources", exact: true });
  await expect(cards.getByRole("link")).toHaveText(["https://example.org/floods"]);
  await expect(cards).toContainText("Flood barriers <b>work</b>");
  const { sessions } = await glassbox.api("GET", `${records}?list=1`);
  await expect(teacher.getByText(`${code} · ${sessions[0].label} · saved`)).toBeVisible();
  await check(teacher, "review-one");
  await teacher.getByRole("button", { name: "Accepted sources" }).click();
  await expect(teacher.locator("[data-shown]")).toHaveText([/Why rivers flood/]);
  await expect(teacher.locator("[data-shown]")).toBeInViewport();
  await ask(teacher, "Sum up this work", "Two sources were checked. Could a third settle it?");

  // Both write at once, and neither overwrites the other.
  await teacher.getByRole("group", { name: "Named a problem with a source" }).getByLabel("Yes").check();
  await teacher.getByLabel("Your note").fill("Saw the sales pitch unprompted");
  await student.button("Back").click();
  await student.box("next time").fill("Look up authors first.");
  await student.next(7);
  await expect(page.getByText("sales pitch")).toHaveCount(0);
  const markdown = await download(teacher, "Markdown");
  for (const text of [question, "Saw the sales pitch unprompted", "Look up authors first"])
    expect(markdown).toContain(text);
  expect(markdown).not.toMatch(/maya|Is a shop/i);
  expect(JSON.parse(await download(teacher, "JSON")).research_signals).toMatchObject({
    source_cards_complete: 2,
    reflection_fields_complete: 4,
    observer_check_count: 1,
  });
  const [packet] = await Promise.all([
    teacher.context().waitForEvent("page"),
    teacher.getByRole("button", { name: "Page to print" }).click(),
  ]);
  await expect(packet.getByText("Saw the sales pitch unprompted")).toBeVisible();
  await packet.close();
  await teacher.getByRole("link", { name: "All research" }).click();
  expect(await download(teacher, "Download as CSV")).toContain(question);

  await page.getByRole("link", { name: "Print my work" }).click();
  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  await expect(page.getByRole("heading", { name: "My research" })).toHaveCSS("color", "rgb(31, 36, 33)");
  await expect(page.getByRole("button")).toHaveCount(0);
  await expect(student.region("Looking back")).toContainText("Look up authors first.");
  await teacher.context().close();
});

test.describe("on a phone, with no model", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true, env: { ANTHROPIC_API_KEY: "" } });

  test("prompt cards stand in for the guide @long", async ({ page, browser, glassbox, double }) => {
    test.slow();
    const { teacher, link } = await teacherWithClass(browser, glassbox);
    const student = new ResearchPage(page);
    await page.goto(link);
    await expect(page.getByText("Year 7 science")).toBeVisible();
    await check(page, "start");
    await student.start(link);
    await doResearch(student, async (step) => {
      if (step !== 2 && step !== 5) return;
      await expect(student.region("Prompt card")).toContainText(step === 2 ? "My name is [name]." : "DryHome Ltd");
      await student.button("Copy the prompt card").click();
      const notes = student.box(step === 2 ? "My notes on the first plan" : "My notes on my sources");
      const before = await notes.inputValue();
      await notes.press("ControlOrMeta+v");
      await expect(notes).toHaveValue(/Why do some towns flood/);
      await notes.fill(before);
    });
    await student.button("Sum up how I worked").click();
    await expect(student.region("Prompt card")).toContainText("Who wrote each source.");
    expect((await double.requests()).filter(({ body }) => body)).toEqual([]);

    await teacher.reload();
    await expect(teacher.getByText("No model is set up")).toBeVisible();
    await expect(teacher.getByRole("link", { name: question })).toBeVisible();
    await check(teacher, "review");
    await teacher.getByRole("link", { name: question }).click();
    await expect(teacher.getByRole("region", { name: "Before", exact: true })).toContainText(
      "Start with flood plains.",
    );
    await check(teacher, "review-one");
    await teacher.context().close();
  });
});

test("the teacher sees who is stuck where, and can filter, page and delete", async ({ page, glassbox }) => {
  const post = (path: string, body: object) => glassbox.api("POST", records + path, JSON.stringify(body));
  const states = ["ai_first_pass", "human_boundary", "source_check"];
  for (let n = 0; n < 23; n++) {
    const moves = [0, 1, 2, 3, 3, 3][n % 6] ?? 0;
    const { session_id } = await post("", {
      worksheet: { intent: `How do bees find flower number ${n}?`, boundary: moves === 3 ? "I will write it." : "" },
      source_cards: sources.slice(0, moves === 3 ? 1 : 0),
    });
    for (const to of states.slice(0, moves)) await post("/advance", { session_id, to });
  }
  await page.clock.install();
  await page.goto(`${glassbox.url}/research/review?token=${token}`);
  const glance = page.getByRole("region", { name: "At a glance" });
  const rows = page.getByRole("region", { name: "Recent work" }).getByRole("link");
  await expect(glance.getByRole("listitem", { name: "Sources" })).toContainText("11 need two complete sources");
  await expect(glance.getByRole("listitem", { name: "Boundary" })).toContainText("4 need a boundary");
  await expect(glance).toContainText("0 quiet");
  await page.clock.fastForward("07:00");
  await expect(glance).toContainText("23 quiet");
  await check(page, "review");

  await expect(rows).toHaveCount(20);
  await page.getByRole("button", { name: "Older" }).click();
  await expect(rows).toHaveCount(3);
  await glance.getByRole("button", { name: "Boundary" }).click();
  await expect(rows).toHaveCount(4);
  await page.getByRole("searchbox").pressSequentially("number 14");
  await expect(rows).toHaveText([/number 14.*Needs a boundary/]);
  await rows.click();
  await page.getByRole("button", { name: "Hide a detail" }).click();
  await page.getByLabel("A word or name to hide").fill("bees");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("How do [hidden] find flower number 14?");
  await page.getByRole("button", { name: "Delete this work" }).click();
  await page.getByRole("button", { name: "Delete for good" }).click();
  await expect(page.getByText("Nothing matches.")).toBeVisible();
  await expect(glance).toContainText("3 need a boundary");
});

test("a parent reads the guide page with no link", async ({ page, glassbox, expectError }) => {
  expectError(refusedWith(401));
  await page.goto(`${inClassroom(glassbox)}/research/guide`);
  await expect(page.getByText("This does not make your work anonymous.")).toBeVisible();
  await expect(page.getByText("This connection is not encrypted")).toBeVisible();
  await check(page, "guide");

  // The page's example is what a save really does.
  const [typed, saved] = await page.getByText("What did Marie Curie find").allInnerTexts();
  const { record } = await glassbox.api("POST", records, JSON.stringify({ question: typed, preview: true }));
  expect(record.worksheet.intent).toBe(saved);
});
