// Typing is never lost or moved, and what redaction does is in the student's hands.
import type { Route } from "@playwright/test";
import { test as base, checkScreen, expect, refusedWith, serverDown } from "./support/fixtures";
import { inClassroom, ResearchPage, records } from "./support/research-page";

const test = base.extend<{ student: ResearchPage; stored: () => Promise<string> }>({
  student: async ({ page, glassbox }, provide) => {
    const { path } = await glassbox.api("POST", "/api/classes", JSON.stringify({ name: "Year 7" }));
    const student = new ResearchPage(page);
    await student.start(inClassroom(glassbox) + path);
    await provide(student);
  },
  stored: async ({ student, glassbox }, provide) => {
    const { id } = student;
    await provide(async () => (await glassbox.api("GET", `${records}?session_id=${id}`)).worksheet.intent);
  },
});

test("a slow save and its redaction arrive mid-composition and move nothing", async ({ page, student, stored }) => {
  const box = student.box("My question");
  const held = new Promise<Route>((resolve) => page.route(`**${records}`, resolve, { times: 1 }));
  await box.fill("Why floods? My name is Maya.");
  const save = await held;
  await box.press("Home");
  const ime = await page.context().newCDPSession(page);
  await ime.send("Input.imeSetComposition", { text: "こうずい", selectionStart: 4, selectionEnd: 4 });
  await save.continue();
  await expect(page.getByText("“Maya” looks like a name.")).toBeVisible();
  await expect(page.getByText("Saving…")).toBeVisible();
  await ime.send("Input.insertText", { text: "洪水" });
  await page.keyboard.type("! ");
  await student.saved();
  await expect(box).toHaveValue("洪水! Why floods? My name is Maya.");
  expect(await stored()).toBe("洪水! Why floods? My name is [name].");
  expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage, history.state]))).not.toContain(
    "Maya",
  );
  await page.reload();
  await expect(box).toHaveValue("洪水! Why floods? My name is [name].");
});

test("the student sees a removal before going on, undoes a guess and hides more", async ({ page, student, stored }) => {
  await student.box("My question").fill("My name is Rosa Parks in our play. Why did Biscuit Lane flood");
  await student.button(/^Next: /).click();
  await student.button("Dismiss").click();
  await student.atStep(1);
  await student.button("I am studying this: Rosa Parks").click();
  await expect.poll(stored).toContain("Rosa Parks");

  await student.button("Hide more").click();
  await page.getByLabel("A word or name to hide").fill("Biscuit Lane");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("is now hidden");
  await checkScreen(page, "light-research-privacy");
  await page.keyboard.press("Escape");
  await student.box("My question").press("End");
  await page.keyboard.type("?");
  await student.next(2);
  expect(await stored()).toBe("My name is Rosa Parks in our play. Why did [hidden] flood?");
});

test("typing outlasts the server, and leaving asks first", async ({ page, student, glassbox, stored, expectError }) => {
  expectError(serverDown);
  await glassbox.kill();
  await student.box("My question").fill("Why floods?");
  await expect(page.getByRole("alert")).toContainText("Not saved, but your words are still here.");
  await checkScreen(page, "light-research-not-saved");
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await page.getByRole("link", { name: "Research", exact: true }).click();
  await asked;
  await glassbox.start();
  await student.saved();
  expect(await stored()).toBe("Why floods?");

  await student.box("My question").fill("Why do towns flo");
  await page.getByRole("link", { name: "Research", exact: true }).click();
  await page.getByRole("link", { name: "Why do towns flo" }).click();
  await student.box("My question").fill("Why do towns flood");
  page.once("dialog", (dialog) => dialog.accept());
  await page.goto("about:blank");
  await expect.poll(stored).toBe("Why do towns flood");
});

test("a private link opens the work elsewhere, and two windows lose nothing", async ({
  page,
  browser,
  student,
  stored,
  expectError,
}) => {
  expectError(refusedWith(409));
  await student.button("My private link").click();
  const link = await student.box("Private link").inputValue();
  await page.keyboard.press("Escape");
  const home = new ResearchPage(await (await browser.newContext()).newPage());
  await home.page.goto(link);
  await home.box("My question").fill("Written at home.");
  await home.box("What I think right now").fill("Rain.");
  await home.next(2);
  await home.page.context().close();

  await student.box("My question").fill("Written at school.");
  await expect(student.box("What I think right now")).toHaveValue("Rain.");
  await expect(student.box("My question")).toBeFocused();
  await student.button("Add it to mine").click();
  await expect.poll(stored).toBe("Written at school.\nWritten at home.");
  await student.atStep(1);
});

test("a revoked link leaves the words on screen", async ({ page, student, glassbox, expectError }) => {
  expectError(refusedWith(401));
  const { classes } = await glassbox.api("GET", "/api/classes");
  await glassbox.api("DELETE", `/api/classes/${classes[0].id}`);
  await student.box("My question").fill("Why floods?");
  await expect(page.getByRole("alert")).toContainText("You were signed out.");
  await student.button("Copy my words").click();
  await student.box("What I think right now").press("ControlOrMeta+v");
  await expect(student.box("What I think right now")).toHaveValue("My question\nWhy floods?");
});

test("the guide can be stopped, and its markup and addresses stay text", async ({ student, double }) => {
  await student.box("My question").fill("Why floods?");
  await student.next(2);
  await double.queue(
    { text: "Which town will you pick?", hold: true },
    { text: "Could <b>maps</b> help? What about [these](https://example.org/maps)?" },
  );
  await student.box("What I need help with").fill("Where do I start?");
  await student.button("Ask for a hint").click();
  await expect.poll(double.lastBody).toContain("Where do I start?");
  await student.button("Stop").click();
  await expect.poll(async () => (await double.requests()).at(-1)?.hungUp).toBe(true);
  await expect(student.box("What I need help with")).toHaveValue("Where do I start?");
  await student.button("Ask for a hint").click();
  await expect(student.region("Chat so far")).toContainText("Could <b>maps</b> help?");
  await expect(student.region("Chat so far").getByRole("link")).toHaveCount(0);
  await expect(student.box("What I need help with")).toHaveValue("");
});

test("a student deletes their work and signs out", async ({ page, student, glassbox, expectError }) => {
  expectError(refusedWith(401));
  await student.box("My question").fill("Why flo");
  await student.choose("Delete this work");
  await student.button("Delete for good").click();
  await expect(student.button("Start a new question")).toBeVisible();
  await student.choose("Leave this computer");
  await student.button("Leave").click();
  await expect(page.getByRole("heading", { name: "Join your class" })).toBeVisible();
  expect((await glassbox.api("GET", `${records}?list=1`)).total).toBe(0);
});
