import type { Page } from "@playwright/test";
import { checkScreen, expect, openHome, refusedWith, test } from "./support/fixtures";
import { LabPage, pointIn } from "./support/lab-page";
import { Line } from "./support/socket";

/** All that the browser holds for this tab, once the page has been told that it is going. */
const storage = (page: Page) =>
  page.evaluate(() => {
    dispatchEvent(new Event("pagehide"));
    return JSON.stringify([sessionStorage, localStorage]);
  });

test("instructions are saved during a step and on Back, and a stale tab overwrites nothing", async ({
  page,
  lab,
  double,
  glassbox,
}) => {
  const address = page.url();
  const route = `/api/sessions/${lab.sessionId}`;
  const stored = async () => (await glassbox.api("GET", route)).instructions;
  await double.queue({ text: "Half said.", hold: true });
  await lab.send("Go");
  await expect(lab.step(2)).toContainText("Half");
  await lab.instructions.fill("Typed during a step.");
  await expect.poll(stored).toBe("Typed during a step.");
  await expect(page.getByText("Your edit applies from the next step")).toBeVisible();
  await double.release();
  await lab.saved();

  await openHome(page, glassbox);
  await page.getByRole("link", { name: /^Go / }).click();
  await lab.instructions.fill("Typed just before Back.");
  await page.goBack();
  await expect.poll(stored).toBe("Typed just before Back.");

  await lab.open(address);
  const other = await lab.newTab();
  const line = await Line.under(lab);
  await line.cut();
  await lab.instructions.fill("Stale.");
  await lab.instructions.blur();
  await other.instructions.fill("Newer.");
  await other.saved();
  line.mend();
  const savedVersion = page.getByRole("region", { name: "Saved version" });
  await expect(savedVersion).toHaveText("Newer.");
  await page.reload();
  await expect(savedVersion).toHaveText("Newer.");
  await expect(lab.instructions).toHaveValue("Stale.");
  await expect(lab.saveState).toHaveText("not saved");
  await checkScreen(page, "draft-clash");
  await lab.control("Retry step").click();
  await expect(page.getByRole("alert")).toContainText("two versions of the instructions");
  expect([await stored(), (await double.requests()).length]).toEqual(["Newer.", 1]);
  await lab.button("Keep both").click();
  await expect(other.instructions).toHaveValue("Newer.\n\nStale.");
});

test("every box outlasts Escape, another tab and a reload, but not its session", async ({
  page,
  lab,
  double,
  glassbox,
}) => {
  const field = (name: string) => lab.dialog.getByRole("textbox", { name, exact: true });
  const escapeAndReload = async () => {
    await page.keyboard.press("Escape");
    await page.reload();
    await lab.saved();
  };
  await lab.button("Define a tool").click();
  await field("Name").fill("oracle");
  await field("Description").fill("Knows all.");
  await escapeAndReload();
  await lab.button("Define a tool").click();
  await expect(lab.dialog).toContainText("what you typed earlier");
  await checkScreen(page, "draft-resumed");
  await lab.button("Save and switch on").click();

  await double.queue({ calls: [{ name: "oracle", args: '{"query":"why"}' }] });
  await lab.ask("Ask it");
  await lab.control("Continue: run oracle").click();
  await page.getByLabel("You are oracle").fill("Because.");
  await lab.tab("Next request").click();
  await lab.tab("Steps").click();
  await expect(page.getByLabel("You are oracle")).toHaveValue("Because.");
  await page.reload();
  await lab.button("Return this result").click();
  await lab.saved();

  await lab.card("Because.").press("e");
  await field("Text").fill("A private edit");
  await escapeAndReload();
  await lab.card("Because.").press("e");
  await expect(field("Text")).toHaveValue("A private edit");
  await page.keyboard.press("Escape");

  await lab.slash("import");
  await lab.dialog.getByRole("textbox").fill("curl -H 'x-api-key: sk-secret'");
  await page.keyboard.press("Escape");
  await lab.slash("import");
  await expect(lab.dialog.getByRole("textbox")).toHaveValue(/sk-secret/);
  await page.keyboard.press("Escape");
  await lab.message.fill("A private message");
  expect(await storage(page)).toMatch(/^(?!.*sk-secret)(?=.*private edit).*private message/);

  await glassbox.api("DELETE", `/api/sessions/${lab.sessionId}`);
  await expect(page.getByText("This session was deleted")).toBeVisible();
  expect(await storage(page)).not.toContain("private");
});

test("names and the budget are drafts", async ({ page, lab }) => {
  const box = lab.dialog.locator("input").first();
  for (const [command, typed, afterSaving] of [
    ["branch", "Half a branch", /^branch-/],
    ["snapshot", "Half a snapshot", /^snapshot-/],
    ["rename", "Half a title", "Half a title"],
    ["budget", "2.50", "2.5"],
  ] as const) {
    const open = () => lab.slash(command);
    await open();
    await box.fill(typed);
    await page.keyboard.press("Escape");
    await page.reload();
    await open();
    await expect(box).toHaveValue(typed);
    await expect(lab.button("Discard it")).toBeVisible();
    await box.press("Enter");
    await expect(lab.dialog).toBeHidden();
    await open();
    await expect(box).toHaveValue(afterSaving);
    await expect(lab.button("Discard it")).toBeHidden();
    await page.keyboard.press("Escape");
  }
});

test("library drafts are kept, and yield to another tab's save; a session deleted unseen takes its drafts", async ({
  page,
  lab,
  glassbox,
  expectError,
}) => {
  expectError(refusedWith(404));
  const field = (name: string) => lab.dialog.getByRole("textbox", { name, exact: true });
  const template = await glassbox.api("POST", "/api/library/templates", '{"name":"Voice","text":"First."}');
  await lab.button("Library").click();
  await lab.button("New kit").click();
  await lab.button("Add a card: Document").click();
  await page.keyboard.type("Half a kit");
  await page.reload();
  await lab.button("Library").click();
  await lab.button("New kit").click();
  await expect(field("Text of card 1")).toHaveValue("Half a kit");
  await lab.button("Discard it").click();
  await expect(field("Text of card 1")).toBeHidden();
  await page.keyboard.press("Escape");

  await lab.tab("Instruction templates").click();
  await page.getByRole("listitem", { name: "Voice", exact: true }).getByRole("button", { name: "Edit" }).click();
  await field("Instructions").fill("Mine.");
  await glassbox.api("PUT", `/api/library/templates/${template.id}`, '{"name":"Voice","text":"Theirs."}');
  await lab.button("Save to the library").click();
  await expect(page.getByRole("region", { name: "Saved version" })).toContainText("Theirs.");
  await checkScreen(page, "draft-clash-dialog");
  await lab.button("Keep mine").click();
  await lab.button("Save to the library").click();
  await page.getByRole("listitem", { name: "Voice", exact: true }).getByRole("button", { name: "Use" }).click();
  await lab.button("Replace the instructions").click();
  await expect(lab.instructions).toHaveValue("Mine.");
  await lab.button("Undo").click();
  await expect(lab.instructions).not.toHaveValue("Mine.");

  await lab.message.fill("A private message");
  const { sessionId } = lab;
  await openHome(page, glassbox);
  expect(await storage(page)).toContain("private");
  await glassbox.api("DELETE", `/api/sessions/${sessionId}`);
  await page.reload();
  await expect.poll(() => storage(page)).not.toContain("private");
});

test("the next learner finds nothing, in any tab, and research text is never in storage", async ({
  page,
  context,
  glassbox,
}) => {
  const { path, code } = await glassbox.api("POST", "/api/classes", '{"name":"7B","surfaces":["research","lab"]}');
  const lab = new LabPage(page);
  await page.goto(glassbox.url + path);
  await page.goto(`${glassbox.url}/research`);
  await page
    .getByRole("button", { name: /^Start/ })
    .first()
    .click();
  await page.getByRole("textbox", { name: "My question" }).fill("Why does Ann Smith sneeze? ");
  await page.getByRole("textbox").last().fill("I am Ann Smith");
  expect(await storage(page)).not.toContain("Ann");
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.accept().then(() => dialog.type()));
  await page.goto(glassbox.url);
  expect(await asked).toBe("beforeunload");

  await page.getByRole("button", { name: /^Start from a kit/ }).click();
  await lab.button("New kit").click();
  await lab.dialog.getByRole("textbox", { name: "Name" }).fill("Ann's secret");
  expect(await storage(page)).toContain("Ann's secret");
  // One cookie replaces the other, so that the open page never asks with none and finds itself signed out.
  await expect(await context.request.post(`${glassbox.url}/api/join`, { data: { code, as: "new" } })).toBeOK();
  await (await context.newPage()).goto(glassbox.url);
  await expect(lab.dialog.getByRole("textbox", { name: "Name" })).toHaveValue("");
  expect(await storage(page)).not.toContain("Ann");
});

test("a restore is undone, a double click stops nothing, and notices and previews are true", async ({
  page,
  lab,
  double,
}) => {
  await lab.ask("Hello");
  await lab.slash("snapshot early");
  await lab.instructions.fill("An hour's work.");
  await lab.control("Restore").click();
  await lab.button("Restore early").click();
  await expect(lab.instructions).not.toHaveValue("An hour's work.");
  await lab.button("Undo").click();
  await expect(lab.instructions).toHaveValue("An hour's work.");
  await lab.control("Restore").click();
  await expect(lab.button("Restore Before restoring “early”")).toBeVisible();
  await checkScreen(page, "restore-points");
  await page.keyboard.press("Escape");

  await lab.tab("Next request").click();
  await expect(page.getByText("if you retry the last step")).toBeVisible();
  await lab.button("Copy body").click();
  await lab.message.press("ControlOrMeta+v");
  const previewed = await lab.message.inputValue();
  await lab.message.fill("");

  // The second click of each pair lands on Stop, wherever that has appeared.
  const again = async (clickCount: number) => {
    await page.mouse.move(...(await pointIn(lab.control("Stop"))));
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
  };
  await double.queue({ text: "Second take.", hold: true });
  await lab.control("Retry step").dblclick();
  await expect(lab.control("Stop")).toBeEnabled();
  await again(2);
  await double.release();
  await lab.saved();
  await lab.holds(lab.context, ["Hello", "Second take."]);
  expect((await double.requests()).map(({ body }) => body).slice(1)).toEqual([previewed]);

  // A touch screen may count each tap as a first.
  await double.queue({ text: "Third take.", hold: true });
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await lab.control("Retry step").click();
  await again(1);
  await page.clock.resume();
  await expect(lab.step(2)).toContainText("Third");
  await double.release();
  await lab.saved();
  await lab.holds(lab.context, ["Hello", "Third take."]);

  await lab.moveOffstage("Third take.");
  await lab.tab("Next request").click();
  await lab.button("What Retry sends").click();
  await expect(lab.button("Copy body")).toBeVisible();
  await checkScreen(page, "retry-request");

  await double.queue({ text: "Half a", cut: true }, { text: "A greeting." });
  await lab.card("Hello").first().click();
  await lab.button("Summarize").click();
  await expect(lab.step(3).getByRole("alert")).toContainText("ended before it was finished");
  await expect(lab.step(3)).not.toContainText("Retry");
  await checkScreen(page, "summary-failed");
  await lab.button("Summarize again").click();
  await expect(lab.step(4)).toContainText("A greeting.");
});
