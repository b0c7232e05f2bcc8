import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { checkScreen, expect, test } from "./support/fixtures";
import { press } from "./support/keyboard";
import { LabPage } from "./support/lab-page";
import { token } from "./support/programs";
import { ResearchPage, records, sources } from "./support/research-page";

const laptop = { viewport: { width: 1366, height: 768 } };
test.use(laptop);

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });

/** Types in the dialog that a button opens, and submits it. */
async function write(opener: Locator, text: string): Promise<void> {
  const page = opener.page();
  await press(opener);
  await expect(page.getByRole("dialog").getByRole("textbox")).toBeFocused();
  await page.keyboard.insertText(text);
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(page.getByRole("dialog")).toBeHidden();
}

const question = "Why do some towns flood more than others?";
const lesson = `id = "greet"\ntitle = "Get a greeting"\nlevel = 1\n[[cards]]\ntype = "user"\ncontent = "Hi"
[[tasks]]\ntext = "Make it say hello."\ncheck.says = ["hello"]`;

test("by keyboard, a teacher assigns a unit, comments, sends research back and marks", async ({
  page,
  browser,
  glassbox,
  double,
}) => {
  test.slow();
  const post = (path: string, body: object) => glassbox.api("POST", path, JSON.stringify(body));
  const group = await post("/api/classes", { name: "Year 8", surfaces: ["research", "lab"] });
  await glassbox.api("POST", "/api/lessons", lesson);
  const items = [{ lesson: "forgotten-fact" }, { question: "Should school start later?" }];
  await glassbox.api("PUT", `/api/classes/${group.id}/unit`, JSON.stringify({ items }));
  const tab = (view: string) => `${glassbox.url}/classes?class=${group.id}&view=${view}`;

  await page.goto(`${tab("unit")}&token=${token}`);
  await press(button(page, "Add a lesson"));
  await expect(page.getByRole("dialog").getByRole("combobox")).toHaveValue("greet");
  await checkScreen(page, "unit-add");
  await press(button(page, "Add it"));
  await expect(page.getByRole("dialog")).toBeHidden();
  await write(button(page, "Add a research question"), question);
  for (const title of ["Get a greeting", question]) {
    await press(page.getByRole("switch", { name: `Open: ${title}` }), "Space");
    await press(button(page, `Move up: ${title}`));
    await page.keyboard.press("Enter");
    await expect(
      page
        .getByRole("main")
        .getByRole("listitem")
        .nth(title === question ? 1 : 0),
    ).toContainText(title);
    await expect(button(page, `Move up: ${title}`)).toBeFocused();
  }
  await checkScreen(page, "unit");
  await press(button(page, "Take out: Should school start later?"));
  await expect(page.getByRole("main").getByRole("listitem")).toHaveCount(3);
  await press(button(page, "Undo"));
  await expect(page.getByRole("main").getByRole("listitem")).toHaveCount(4);

  const pupil = await (await browser.newContext(laptop)).newPage();
  await pupil.goto(glassbox.url + group.path);
  const home = pupil.url();
  await expect(pupil.getByRole("region", { name: "Your class’s unit" }).getByRole("listitem")).toHaveText([
    /Get a greeting.*Not started/,
    /towns flood.*Not started/,
    /Not open yet$/,
    /A research question.*Not open yet$/,
  ]);
  await checkScreen(pupil, "unit-learner");
  await press(link(pupil, "Start: Get a greeting"));
  const lab = new LabPage(pupil);
  await double.queue({ text: "Good day." }, { text: "Start with a map." }, { text: "Start with the river." });
  await press(lab.control(/^Continue: /));
  await expect(lab.step(1)).toContainText("Good day.");

  await page.goto(tab("results"));
  await press(link(page, "Task 1 of 1"));
  await write(button(page, "Comment on step 1"), "Which <b>word</b> does the task ask for?");
  await expect(page.getByText("so you cannot change it"), "Ctrl+Enter also reached the lab").toBeHidden();
  await checkScreen(page, "unit-step-teacher");
  await pupil.goto(home);
  await press(pupil.getByRole("region", { name: "Your teacher’s comments" }).getByRole("link"));
  await expect(lab.step(1)).toContainText("Which <b>word</b> does the task ask for?");
  await expect(button(pupil, "Comment on step 1")).toBeHidden();
  await checkScreen(pupil, "unit-step-learner");

  await pupil.goto(home);
  await press(button(pupil, `Start: ${question}`));
  const student = new ResearchPage(pupil);
  await expect(student.box("My question")).toHaveValue(question);
  const session_id = student.id;
  await post(records, {
    session_id,
    worksheet: { intent: question, boundary: "I choose the sources.", revised_plan: "Look at some towns." },
    source_cards: sources,
    reflection: { reflect_help: "Words.", reflect_verify: "Dates.", reflect_responsibility: "The answer." },
    observer: { note: "Rushed the plan." },
  });
  for (const _ of [1, 2]) await post(`${records}/guide`, { session_id, pass: "first" });
  await pupil.reload();
  await student.atStep(1);

  await page.goto(`${glassbox.url}/research/review?record=${session_id}`);
  await write(button(page, "Comment on “My new plan”"), "Which towns, and why those?");
  await write(button(page, "Send it back"), "Good sources. Make the plan exact.");
  await expect(page.getByRole("heading", { name: "Sent back" })).toBeVisible();

  // It arrives in the open page.
  const feedback = student.region("From your teacher");
  await expect(feedback).toContainText("Make the plan exact.", { timeout: 25_000 });
  await press(feedback.getByRole("button", { name: "My new plan" }));
  await expect(student.box("My new plan")).toBeFocused();
  await expect(student.box("My new plan")).toHaveAccessibleDescription(/Which towns, and why those\?/);
  await pupil.keyboard.press("ControlOrMeta+A");
  await pupil.keyboard.insertText("Look at two river towns, one paved and one green.");
  await student.saved();
  await pupil.evaluate(() => scrollTo(0, 0));
  await checkScreen(pupil, "research-sent-back");
  await press(button(pupil, "Hand it in again"));
  await expect(feedback).toContainText("You have handed it in again");
  await expect(pupil.locator("body")).not.toContainText("Rushed");

  await page.reload();
  const changes = page.getByRole("region", { name: "What changed since your review" });
  await expect(changes.getByRole("cell")).toHaveText(["Look at some towns.", /^Look at two river towns/]);
  await checkScreen(page, "research-changes");
  await press(page.getByText("Earlier replies (1)"));
  await expect(page.getByText("Start with a map.")).toBeVisible();

  await press(feedback.getByText("What I have changed"));
  await press(button(pupil, "Delete the old words: My new plan"));
  await press(button(pupil, "Delete them"));
  await expect(feedback.getByRole("cell").first()).toHaveText("Deleted by the student");

  for (let more = 0; more < 29; more++) await fetch(glassbox.url + group.path, { redirect: "manual" });
  await page.goto(tab("results"));
  const marks = page.getByRole("textbox", { name: "Mark for" });
  await expect(marks).toHaveCount(30);
  await press(marks.first(), "A");
  await page.keyboard.press("Enter");
  await page.keyboard.type("=B+");
  await checkScreen(page, "results");
  const saving = page.waitForEvent("download");
  await press(button(page, "Download the sheet"));
  const sheet = readFileSync(await (await saving).path(), "utf8");
  expect(sheet.split("\r\n").filter((row) => /,(A|'=B\+)$/.test(row))).toHaveLength(2);
  expect(sheet).toContain("New plan: Look at two river towns");
  await page.reload();
  await expect(marks.nth(1)).toHaveValue("=B+");
  await pupil.context().close();
});

test("a shut question says so and takes no words, but saves those already typed", async ({ browser, glassbox }) => {
  test.slow();
  const group = await glassbox.api("POST", "/api/classes", `{"name":"Year 8","surfaces":["research"]}`);
  const route = `/api/classes/${group.id}/unit`;
  let unit = await glassbox.api("PUT", route, JSON.stringify({ items: [{ question, open: true }] }));
  const setOpen = async (open: boolean) => {
    const items = [{ id: unit.items[0].id, question, open }];
    unit = await glassbox.api("PUT", route, JSON.stringify({ revision: unit.revision, items }));
  };
  const pupil = await (await browser.newContext(laptop)).newPage();
  await pupil.clock.install();
  await pupil.goto(glassbox.url + group.path);
  await press(button(pupil, `Start: ${question}`));
  const student = new ResearchPage(pupil);
  const box = student.box("My question");
  const notice = pupil.getByRole("status").filter({ hasText: "Your teacher has shut this question" });
  const typed = `${question} And when?`;

  await expect(box).toBeEditable();
  await setOpen(false);
  await box.fill(typed);
  await expect(notice).toBeVisible();
  await student.saved();
  await expect(box).not.toBeEditable();
  await expect(box).toHaveValue(typed);
  await checkScreen(pupil, "research-shut");
  await setOpen(true);
  await pupil.clock.fastForward(10_000);
  await expect(notice).toBeHidden();
  await expect(box).toBeEditable();

  await setOpen(false);
  await pupil.reload();
  await expect(notice).toBeInViewport();
  await expect(box).toHaveValue(typed);
  await expect(pupil.locator("textarea:read-write")).toHaveCount(0);
  await student.next(2);
  await expect(button(pupil, "Ask the guide for a plan")).toBeDisabled();
  await expect(pupil.locator("textarea:read-write")).toHaveCount(0);
  await pupil.context().close();
});
