// Whose work a browser opens, and that no class's end, second tab or look back loses any.
import type { Browser, Page } from "@playwright/test";
import { checkScreen, expect, refusedWith, serverDown, test } from "./support/fixtures";
import { type Glassbox, token } from "./support/programs";
import { inClassroom, ResearchPage, records, sources } from "./support/research-page";

const lan = process.platform === "darwin" ? undefined : "127.0.0.2";
test.use({ env: { GLASSBOX_LAN_ADDRESS: lan } });

const others: Page[] = [];
test.afterEach(() => Promise.all(others.splice(0).map((page) => page.close())));

async function another(browser: Browser, url: string): Promise<ResearchPage> {
  const page = await browser.newPage();
  others.push(page);
  await page.goto(url);
  return new ResearchPage(page);
}

const newClass = (glassbox: Glassbox, rules: object) => glassbox.api("POST", "/api/classes", JSON.stringify(rules));
const classPage = (glassbox: Glassbox, id: string) => `${glassbox.url}/classes?class=${id}&token=${token}`;
const heading = ({ page }: ResearchPage, name: string) => expect(page.getByRole("heading", { name })).toBeVisible();
const labelOf = ({ page }: ResearchPage) =>
  page.evaluate(async () => (await (await fetch("/api/me")).json()).seat.label);

async function typeCode(child: ResearchPage, code: string): Promise<void> {
  await child.page.getByLabel("Code").fill(code);
  await child.button("Come in").click();
}

async function begin(child: ResearchPage, question: string): Promise<void> {
  await child.button("Start a new question").click();
  await child.box("My question").fill(question);
  await child.next(2);
}

test("work follows its learner to a new class and a second device, until the teacher removes them", async ({
  page,
  browser,
  glassbox,
  expectError,
}) => {
  expectError(refusedWith(401));
  const [old, next] = [await newClass(glassbox, { name: "Old" }), await newClass(glassbox, { name: "New" })];
  const child = new ResearchPage(page);
  await page.goto(inClassroom(glassbox) + old.path);
  await begin(child, "Why do towns flood?");
  const was = await labelOf(child);
  await glassbox.api("DELETE", `/api/classes/${old.id}`);
  await page.goto(`${inClassroom(glassbox)}/join`);
  await typeCode(child, next.code);
  await child.button(`Yes, I am ${was}`).click();
  await page.getByRole("link", { name: "Why do towns flood?" }).click();
  await child.next(3);
  const label = await labelOf(child);

  const teacher = await another(browser, classPage(glassbox, old.id));
  await teacher.button("Delete the class and its work").click();
  await teacher.button("Delete everything").click();
  await expect(teacher.page.getByRole("dialog")).toHaveCount(0);
  await child.button("My private link").click();
  const home = await another(browser, await child.box("Private link").inputValue());
  await home.atStep(3);
  await expect(home.button(label)).toBeVisible();
  await teacher.page.goto(classPage(glassbox, next.id));
  await expect(teacher.region("Learners").getByRole("listitem")).toHaveText([new RegExp(`${label}.*Step 3`)]);

  await teacher.button(`Remove ${label}`).click();
  await checkScreen(teacher.page, "class-remove");
  await teacher.button("Remove for good").click();
  await heading(teacher, "Nobody has joined yet");
  expect((await glassbox.api("GET", `${records}?list=1`)).total).toBe(0);
  await page.keyboard.press("Escape");
  await child.box("What I will do myself").fill("Too late.");
  await child.choose("Leave this computer");
  await child.button("Leave").click();
  await heading(child, "Join your class");

  if (!lan) return;
  const { origin } = await glassbox.api("POST", "/api/network");
  await teacher.page.goto(`${origin}/classes?token=${token}`);
  await expect(teacher.page.getByText("the teacher cannot sign in here")).toBeVisible();
});

test("on a shared computer nobody lands in the last child's work, and Leave always works", async ({
  page,
  browser,
  glassbox,
  expectError,
}) => {
  test.slow();
  for (const error of [refusedWith(401), refusedWith(404), serverDown]) expectError(error);
  const { id, code, path } = await newClass(glassbox, { name: "Year 7" });
  const teacher = await another(browser, classPage(glassbox, id));
  await teacher.button("Change the rules").click();
  await teacher.page.getByLabel("The computers are shared").check();
  await teacher.button("Save").click();
  await expect(teacher.region("Rules")).toContainText("a seat ends with the lesson");

  const [child, room] = [new ResearchPage(page), inClassroom(glassbox)];
  await page.clock.install();
  await page.goto(room + path);
  await begin(child, "Why is the sea salty?");
  await page.setViewportSize({ width: 390, height: 844 });
  await checkScreen(page, "class-shared");
  await child.button("Get my private code").click();
  const [first, own] = [await labelOf(child), await page.getByLabel("Private code").innerText()];
  const earlier = page.getByRole("link", { name: "Why is the sea salty?" });

  const forgotten = new ResearchPage(await page.context().newPage());
  await forgotten.page.goto(page.url());
  await forgotten.button(first).waitFor();
  await page.goto(`${room}/join`);
  await typeCode(child, code);
  await heading(child, `Are you ${first}?`);
  await checkScreen(page, "class-who");
  await child.button("No, I am new here").click();
  await child.button("Start a new question").waitFor();
  await page.clock.fastForward("00:11");
  await heading(forgotten, "Join your class");
  await forgotten.page.close();
  const second = await labelOf(child);
  expect(second).not.toBe(first);
  await expect(earlier).toHaveCount(0);
  await begin(child, "Why is the sky blue?");
  await glassbox.api("DELETE", `${records}?session_id=${child.id}`);
  await child.box("My notes on the first plan").fill("Typed into work that is gone.");
  await child.choose("Leave this computer");
  await child.button("Leave").click();
  await heading(child, "Join your class");

  const comeBack = async () => {
    await typeCode(child, own);
    await earlier.click();
    await child.atStep(2);
    await child.button(first).waitFor();
  };
  await comeBack();
  await page.goto(room + path);
  await child.button("No, I have my own private code").click();
  await comeBack();
  await teacher.button("End the lesson").click();
  await teacher.button("Sign everyone out").click();
  await expect(teacher.page.getByText("Everyone is signed out.")).toBeVisible();
  await page.clock.fastForward("00:11");
  await heading(child, "Join your class");

  await comeBack();
  await page.clock.fastForward("31:00");
  await heading(child, "Join your class");
  expect(await page.context().cookies()).toEqual([]);

  await comeBack();
  await glassbox.kill();
  await child.box("My notes on the first plan").fill("Never saved.");
  await child.choose("Leave this computer");
  await child.button("Leave").click();
  await expect(page.getByRole("dialog")).toContainText("leaving loses them");
  await child.button("Leave anyway").click();
  await expect(child.button("Leave anyway")).toHaveCount(0);
  await glassbox.start();
  await expect(() => page.goto(`${room}/research`)).toPass();
  await heading(child, "Open your link");
  await page.getByRole("link", { name: "Type a class code" }).click();
  await comeBack();
});

test("looking back leaves work finished, and two tabs keep both of the teacher's notes", async ({
  page,
  context,
  glassbox,
  expectError,
}) => {
  expectError(refusedWith(409));
  const post = (path: string, body: object) => glassbox.api("POST", records + path, JSON.stringify(body));
  const { session_id, record } = await post("", {
    worksheet: { intent: "Why floods?", boundary: "I write it.", revised_plan: "Compare towns." },
    source_cards: sources,
    reflection: { reflect_help: "A plan.", reflect_verify: "Dates.", reflect_responsibility: "The answer." },
  });
  for (const { state } of record.gates) await post("/advance", { session_id, to: state });
  const stored = () => glassbox.api("GET", `${records}?session_id=${session_id}`);
  const student = new ResearchPage(page);
  const look = async (step: number) => {
    await page
      .getByRole("navigation", { name: "Steps" })
      .getByRole("button")
      .nth(step - 1)
      .click();
    await student.atStep(step);
  };
  await page.goto(`${glassbox.url}/research?record=${session_id}&token=${token}`);
  await look(1);
  expect((await stored()).state).toBe("review");
  await student.box("My question").fill("");
  await expect.poll(async () => (await stored()).state).toBe("intent");
  await student.box("My question").fill("Why do towns flood?");
  await student.saved();
  await page.reload();
  await student.atStep(7);

  // Finished work that is stored at an early step opens there, with none of the later ones locked.
  await post("/advance", { session_id, to: "intent" });
  await page.reload();
  await look(5);
  expect((await stored()).state).toBe("review");

  const [one, two] = [student, new ResearchPage(await context.newPage())];
  await context.clock.install();
  for (const tab of [one, two]) await tab.page.goto(`${glassbox.url}/research/review?record=${session_id}`);
  const write = async (tab: ResearchPage, note: string) => tab.page.getByLabel("Your note").fill(note);
  await two.saved();
  await write(one, "Checked the dates.");
  await one.saved();
  await two.page.getByRole("group", { name: "Named a problem with a source" }).getByLabel("Yes").check();
  await expect(two.page.getByLabel("Your note")).toHaveValue("Checked the dates.");
  await two.saved();
  await write(two, "Asked good questions.");
  await two.saved();
  await write(one, "Checked the dates twice.");
  await expect(one.region("Saved version")).toHaveText("Asked good questions.");
  await checkScreen(page, "review-note-clash");
  expect((await stored()).observer.note).toBe("Asked good questions.");
  await one.button("Keep both").click();
  await one.saved();
  const note = "Asked good questions.\n\nChecked the dates twice.";
  expect((await stored()).observer).toMatchObject({ note, named_source_issue: "yes" });
  await context.clock.fastForward("00:11");
  await expect(two.page.getByLabel("Your note")).toHaveValue(note);
});
