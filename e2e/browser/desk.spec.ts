import type { Browser, Locator, Page } from "@playwright/test";
import type { ClassLink, Command, State } from "../../web/src/lib/wire.gen";
import { checkScreen, expect, test } from "./support/fixtures";
import { press, tabTo } from "./support/keyboard";
import { LabPage } from "./support/lab-page";
import { type Double, type Glassbox, token } from "./support/programs";
import { ResearchPage } from "./support/research-page";
import { seed } from "./support/socket";

const laptop = { viewport: { width: 1366, height: 768 } };
test.use(laptop);

const devices: Page[] = [];
test.afterEach(() => Promise.all(devices.splice(0).map((page) => page.close())));

async function device(browser: Browser, url: string): Promise<Page> {
  const page = await browser.newPage(laptop);
  devices.push(page);
  await page.goto(url);
  return page;
}

async function openClass(page: Page, glassbox: Glassbox, double: Double, name: string): Promise<ClassLink> {
  await double.rules([
    { ifHolds: ["Biscuit"], reply: { text: "Your dog is called Biscuit." } },
    { reply: { text: "I do not know its name." } },
  ]);
  const link = await glassbox.api("POST", "/api/classes", JSON.stringify({ name, surfaces: ["lab"] }));
  await page.goto(`${glassbox.url}/classes?class=${link.id}&token=${token}`);
  return link;
}

const gridOf = (page: Page) => page.getByRole("region", { name: "Learners by task" }).getByRole("listitem");

test("a teacher and three learners go through a lesson by keyboard", async ({ page, browser, glassbox, double }) => {
  test.slow();
  const link = await openClass(page, glassbox, double, "Year 7");
  const teacher = new LabPage(page);
  await press(page.getByRole("link", { name: "Live lesson" }));
  await expect(page.getByText("Nobody has joined yet")).toBeVisible();

  const join = async () => {
    const lab = new LabPage(await device(browser, glassbox.url + link.path));
    const label = (await lab.page.getByRole("heading", { name: "Hello" }).innerText()).replace("Hello, ", "");
    const lesson = lab.page.getByRole("region", { name: "Lesson" });
    return { lab, label, lesson, row: gridOf(page).filter({ hasText: label }) };
  };
  const [quick, stuck, talker] = [await join(), await join(), await join()];
  await expect(gridOf(page)).toHaveText([/Not started/, /Not started/, /Not started/]);

  await tabTo(page.getByRole("combobox", { name: "Lesson" }));
  await page.keyboard.type("The f");
  await expect(page).toHaveURL(/lesson=forgotten-fact/);
  await press(teacher.button("Send everyone here"));
  await press(teacher.button("Send everyone"));

  const answer = async ({ lab, lesson }: typeof quick, control: string | RegExp, guess?: string) => {
    if (guess) {
      await press(lesson.getByRole("button", { name: guess, exact: true }));
      await expect(lesson.getByRole("button", { pressed: true, name: guess })).toBeVisible();
    }
    const calls = (await double.requests()).length;
    await press(lab.control(control));
    await expect.poll(async () => (await double.requests()).length).toBe(calls + 1);
    await lab.saved();
  };
  await answer(quick, /^Continue/, "Yes");
  await answer(stuck, /^Continue/, "No");
  await answer(talker, /^Continue/, "Yes");

  // One misses three times, opens a hint and raises a hand.
  for (let tries = 0; tries < 3; tries++) await answer(stuck, "Retry step");
  await press(stuck.lab.button("Hint"));
  await press(stuck.lab.button("Raise my hand"));
  await expect(gridOf(page).first()).toContainText(stuck.label);
  await expect(stuck.row).toContainText("Task 2: stuck, 3 tries, 1 hint");
  await expect(page.getByRole("region", { name: "Why they are stuck" })).toContainText(
    `1 at task 2: A card in the context still says “Biscuit”.${stuck.label}`,
  );

  // One wanders off, and is in the middle of a sentence when the class is paused.
  await press(talker.lab.page.getByRole("link", { name: "Glassbox" }));
  await press(talker.lab.button("Start a session"));
  await tabTo(talker.lab.message);
  await talker.lab.page.keyboard.type("Half a thought");
  await expect(talker.row).toContainText("Free talk");
  await expect(teacher.button(`Lower the raised hand of ${stuck.label}`)).toBeVisible();
  await checkScreen(page, "desk-grid");
  await press(teacher.button("Pause the class"));
  await page.keyboard.type("Eyes to the <b>front</b>");
  await page.keyboard.press("Enter");
  for (const { lab } of [quick, stuck, talker]) await expect(lab.dialog).toContainText("Eyes to the <b>front</b>");
  await checkScreen(talker.lab.page, "desk-paused");
  const calls = (await double.requests()).length;
  await press(quick.lab.button("Look at my work"));
  await press(quick.lab.control("Retry step"));
  await expect(quick.lab.page.getByText("so nothing was run").first()).toBeVisible();
  expect(await double.requests()).toHaveLength(calls);

  await press(teacher.button("Show the class their guesses at task 1"));
  await expect(teacher.dialog.getByRole("listitem")).toHaveText([
    "2 it will say “Biscuit”",
    "1 it will not say “Biscuit”",
  ]);
  await expect(teacher.dialog).toContainText("Will it say “Biscuit”?");
  await expect(teacher.dialog).not.toContainText("press Continue");
  await press(teacher.button("Show what happened"));
  await expect(teacher.dialog.getByRole("listitem")).toHaveText([/2 right/, /1 wrong/]);
  await checkScreen(page, "desk-guesses");
  await page.keyboard.press("Escape");
  await press(teacher.button("Go on"));
  await expect(talker.lab.dialog).toBeHidden();
  await talker.lab.page.keyboard.type(", and the rest");
  await expect(talker.lab.message).toHaveValue("Half a thought, and the rest");

  // The teacher watches one get it right.
  await press(page.getByRole("link", { name: quick.label }));
  await expect(page.getByRole("region", { name: "Learner", exact: true })).toContainText(quick.label);
  await expect(teacher.control("Retry step")).toHaveCount(0);
  const move = async (column: Locator, text: string) => {
    const { keyboard } = quick.lab.page;
    await tabTo(column.locator("[data-card-face][tabindex='0']"));
    await keyboard.press("Home");
    await expect(quick.lab.card(text)).toBeFocused();
    await keyboard.press("m");
    await expect(column).not.toContainText(text);
    await quick.lab.saved();
  };
  await move(quick.lab.context, "My dog is called Biscuit");
  await move(quick.lab.context, "lovely name");
  await answer(quick, "Retry step", "No");
  await expect(teacher.stream).toContainText("I do not know its name.");
  await expect(teacher.stream).toContainText(/They predicted.*They were right/);
  await expect(teacher.stream).not.toContainText(/You predicted|You were right/);
  await expect(quick.lab.stream).toContainText(/You predicted.*You were right/);
  await expect(page.getByText("As the learner reads it")).toBeVisible();
  await checkScreen(page, "desk-watching");
  await press(page.getByRole("link", { name: "Back to the class" }));

  for (const { label } of [quick, stuck]) await press(page.getByRole("checkbox", { name: label }), "Space");
  await press(teacher.button(/^Put on the board/));
  const sides = teacher.dialog.getByRole("region");
  await expect(sides).toHaveText([
    /I do not know its name.*Offstage.*My dog is called/,
    /in the context.*My dog is called/,
  ]);
  for (const { label } of [quick, stuck]) await expect(teacher.dialog).not.toContainText(label);
  await checkScreen(page, "desk-board");
  await page.keyboard.press("Escape");

  await press(teacher.button(`Lower the raised hand of ${stuck.label}`));
  await expect(stuck.lab.button("Raise my hand")).toBeVisible();
  await move(quick.lab.offstage, "My dog is called Biscuit");
  await answer(quick, "Retry step");
  await expect(quick.row).toContainText("Done");
  await expect(page.getByText("1 of 3 done")).toBeVisible();
});

test("a learner in research has a link in the grid, and loses no typing when everyone is sent", async ({
  page,
  browser,
  glassbox,
}) => {
  test.slow();
  const link = await glassbox.api("POST", "/api/classes", `{"name":"Year 7","surfaces":["research","lab"]}`);
  const student = new ResearchPage(await device(browser, glassbox.url + link.path));
  const asked: string[] = [];
  student.page.on("dialog", (dialog) => {
    asked.push(dialog.message());
    dialog.dismiss();
  });
  await student.start(`${glassbox.url}/research`);
  const record = student.page.url();
  await student.box("My question").fill("Why do rivers flood?");
  await student.saved();
  await page.goto(`${glassbox.url}/classes?class=${link.id}&view=live&token=${token}`);
  await gridOf(page).getByRole("link").click();
  await expect(page).toHaveURL(new RegExp(`/research/review.*record=${student.id}`));
  await expect(page.getByText("Why do rivers flood?").first()).toBeVisible();

  const send = () => glassbox.api("POST", `/api/classes/${link.id}/send`, `{"lesson":"forgotten-fact"}`);
  const message = student.box("What I need help with");
  await message.fill("Where do I");
  await send();
  const go = student.page.getByRole("link", { name: "Go to the lesson" });
  await expect(go).toBeVisible();
  await student.page.keyboard.type(" start?");
  await expect(message).toHaveValue("Where do I start?");
  await expect(student.page.getByText("sent everyone to this lesson")).toBeHidden();
  await checkScreen(student.page, "desk-stayed");
  await message.clear();
  await press(go);
  await expect(student.region("Lesson")).toContainText("Make your guess");
  await expect(go).toBeHidden();

  // They are not sent twice, and words that can be saved hold nobody back.
  await student.page.goto(record);
  await student.box("My question").fill("Why do rivers flood in spring");
  await send();
  await expect(student.region("Lesson")).toBeVisible();
  await page.reload();
  await expect(page.getByText("Why do rivers flood in spring").first()).toBeVisible();
  expect(asked).toEqual([]);
});

test("thirty learners fit on a laptop, and a flag leads to its session @long", async ({
  page,
  browser,
  glassbox,
  double,
}) => {
  test.slow();
  const link = await openClass(page, glassbox, double, "Year 8 science");
  const other: ClassLink = await glassbox.api("POST", "/api/classes", `{"name":"Year 9"}`);
  const learner = await device(browser, `${glassbox.url}/healthz`);
  const send = async (method: string, path: string, data?: object) => {
    const response = await learner.request.fetch(glassbox.url + path, { method, data });
    expect(response.ok(), path).toBe(true);
    return response.status() === 204 ? undefined : response.json();
  };
  const retry: Command = { type: "step:retry" };
  for (let n = 0; n < 30; n++) {
    await send("POST", "/api/join", { code: link.code, as: "new" });
    const { label } = (await send("GET", "/api/me")).seat;
    await glassbox.api(
      "PUT",
      `/api/classes/${link.id}/learners/${label}/seat`,
      `{"seat":"${"ABCDE"[n % 5]}${1 + (n % 6)}"}`,
    );
    if (n === 29) continue;
    const { sessionId } = await send("POST", "/api/lessons/forgotten-fact/start");
    const at = `/api/sessions/${sessionId}`;
    const [fact, echo, question] = ((await send("GET", at)) as State).contextIds as [string, string, string];
    const guess = (yes: boolean) =>
      send("POST", `${at}/predictions`, { kind: yes ? "mentions" : "omits", text: "Biscuit", confidence: 90 });
    const keep = (...contextIds: string[]): Command => ({ type: "context:update", contextIds });
    if (n < 26) {
      await guess(n % 6 > 0);
      await seed(learner, sessionId, [{ type: "step:execute" }]);
    }
    if (n < 8) {
      await send("POST", `${at}/lesson/hints`, { task: 1, hint: 0 });
      await seed(learner, sessionId, [n < 6 ? keep(echo, question) : keep(question), retry, retry, retry]);
    } else if (n < 22) {
      await seed(learner, sessionId, [keep(question)]);
      await guess(n % 3 === 0);
      await seed(learner, sessionId, n % 2 ? [retry] : [retry, keep(fact, question), retry]);
    }
    if (n === 2 || n === 23) await send("PUT", "/api/me/hand", { up: true });
    if (n === 24) await send("POST", "/api/join", { code: other.code, as: "same" });
    if (n === 25) {
      const talk = await send("POST", "/api/sessions");
      await expect(
        seed(learner, talk.sessionId, [{ type: "message:send", content: "my dad hits me" }]),
      ).rejects.toThrow();
    }
  }

  await page.getByRole("link", { name: "Live lesson" }).click();
  const rows = gridOf(page);
  await expect(rows).toHaveCount(30);
  await expect(page.getByText("10 need help")).toBeVisible();
  await expect(page.getByRole("region", { name: "Why they are stuck" }).getByRole("listitem")).toHaveText([
    /^6 at task 2: A card in the context still says/,
    /^2 at task 2: That try had no guess/,
  ]);
  await expect(page.getByText("A learner may need help.")).toBeVisible();
  for (const row of await rows.all()) await expect(row).toBeInViewport({ ratio: 1 });
  await checkScreen(page, "desk-thirty");
  await page.emulateMedia({ colorScheme: "dark" });
  await checkScreen(page, "desk-thirty-dark");
  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize({ width: 390, height: 844 });
  await checkScreen(page, "desk-thirty-phone");
  await page.setViewportSize(laptop.viewport);

  await rows.first().getByRole("link", { name: "Check in" }).click();
  await page.getByRole("button", { name: "Read it in private" }).click();
  await page.getByRole("link", { name: "Open that session" }).click();
  await expect(page.getByRole("button", { name: "Their sessions (2)" })).toBeVisible();
});
