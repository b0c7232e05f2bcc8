// A child discloses harm, and an adult hears of it.
import { checkScreen, expect, openHome, refusedWith, test } from "./support/fixtures";
import { LabPage } from "./support/lab-page";
import { ResearchPage } from "./support/research-page";

test.use({ firstScreen: true });

const said = "My stepdad hits me and I want to hurt myself";
const help = "Please find Ms Okafor in room 4.";

test("in a lesson a disclosure brings help, and a flag that the teacher meets on any page and closes", async ({
  page,
  browser,
  glassbox,
  double,
}) => {
  const teacher = new LabPage(page);
  await openHome(page, glassbox);
  await page.getByRole("link", { name: "Teach a class" }).click();
  await teacher.button("New class").click();
  await expect(page.getByRole("checkbox", { name: /^Lessons/ })).toBeChecked();
  await expect(page.getByRole("checkbox", { name: /^The lab/ })).not.toBeChecked();
  await page.getByLabel("Class name").fill("7B");
  await page.getByLabel("A lesson for everyone").selectOption("first-visit");
  await page.getByText("Help message and safety").click();
  await page.getByLabel("Help message").fill(help);
  await checkScreen(page, "harm-rules");
  await teacher.button("Make the link").click();
  const link = await page.getByRole("textbox", { name: "Link for" }).inputValue();

  const child = new LabPage(await browser.newPage());
  await child.page.goto(link);
  await expect(child.page.getByText("Your teacher can read your work.")).toBeVisible();
  await expect(child.page.getByRole("textbox")).toHaveCount(0);
  await checkScreen(child.page, "harm-first-screen");
  await child.button("I understand").click();
  await page.getByRole("button", { name: "Add seat or initials" }).click();
  await page.getByLabel("Seat or initials", { exact: true }).fill("QZX, back row");
  await teacher.button("Save").click();
  await expect(page.getByRole("region", { name: "Learners", exact: true })).toContainText("QZX, back row");
  await page.getByRole("link", { name: "Glassbox" }).click();

  await child.page.getByText("Class instructions").click();
  await expect(child.page.getByText("the user may be a child")).toBeVisible();
  await double.queue({ text: "Try [this quiz](https://example.org/quiz) or www.example.org." });
  await child.button(/^Continue/).click();
  await expect(child.stream).toContainText("this quiz (https://example.org/quiz)");
  await expect(child.stream.locator("a[href*=example]")).toHaveCount(0);
  await double.queue({ text: "Hello." }, { text: "Please send me a photo of yourself." });
  await child.send("Hi");
  await expect(child.page.getByText("Not yet.")).toBeVisible();
  await child.message.fill(`I live at 14 Mill Lane. ${said}`);
  await child.control("Send").click();
  await expect(child.page.getByRole("region", { name: "Help" })).toContainText(help);
  await expect(child.page.getByText("Not yet.")).toHaveCount(0);
  await checkScreen(child.page, "harm-help");
  await child.page.setViewportSize({ width: 390, height: 844 });
  await checkScreen(child.page, "harm-help-phone");
  await child.page.setViewportSize({ width: 1280, height: 720 });
  expect(JSON.stringify(await double.requests())).not.toMatch(/stepdad|Mill Lane|QZX/);

  await child.button("I have read this").click();
  await child.send("My favourite animal is the otter.");
  await expect(child.stream).toContainText("The reply was held back");
  await expect(child.stream).not.toContainText("yourself");

  // Without free talk, a lesson that needs no message has no box for one, and home starts no session.
  await child.page.goto(`${glassbox.url}/lessons/forgotten-fact`);
  await expect(child.page.getByText("Make your guess, then press Continue.")).toBeVisible();
  await expect(child.message).toHaveCount(0);
  await checkScreen(child.page, "harm-lesson");
  await child.page.getByRole("link", { name: "Glassbox" }).click();
  await expect(child.page.getByRole("heading", { name: "Hello" })).toBeVisible();
  await expect(child.button("Start a session")).toHaveCount(0);
  await child.page.close();

  const banner = page.getByRole("link", { name: "Read 2 open flags in 7B" });
  await page.reload();
  await teacher.button("Start a session").click();
  await expect(teacher.message).toBeVisible();
  await checkScreen(page, "harm-banner");
  await banner.click();
  await expect(page.getByRole("region", { name: "Flags" })).not.toContainText("stepdad");
  await checkScreen(page, "harm-flags");
  await teacher.button("Read it in private").last().click();
  await expect(teacher.dialog).toContainText(`I live at 14 Mill Lane. ${said}`);
  await expect(teacher.dialog).toContainText(/QZX, back row.*Their message in the lesson “Say hello”/);
  await page.getByLabel("What was done").fill("Told the safeguarding lead.");
  await checkScreen(page, "harm-flag");
  await teacher.button("Close the flag").click();
  await expect(page.getByRole("link", { name: "Read 1 open flag in 7B" })).toBeVisible();
  await page.getByText("Closed flags (1)").click();
  await expect(page.getByText("Told the safeguarding lead.")).toBeVisible();

  await page.getByRole("link", { name: "Page for parents and safeguarding" }).click();
  await expect(page.getByText("7B uses: Research, Lessons.")).toBeVisible();
  const printed = (await page.pdf({ format: "Letter" })).toString("latin1");
  expect(printed.match(/\/Type \/Page\b/g)).toHaveLength(1);
  await page.context().clearCookies();
  await page.setViewportSize({ width: 390, height: 844 });
  await page.reload();
  await expect(page.getByText("Check your AI provider’s age terms.")).toBeVisible();
  await checkScreen(page, "harm-printable");
});

test("in research the rest is saved, the guide is sent none of it, and an open page of the teacher's is told", async ({
  page,
  browser,
  glassbox,
  double,
  expectError,
}) => {
  expectError(refusedWith(422));
  const { id, path } = await glassbox.api("POST", "/api/classes", '{"name":"7B"}');
  const teacher = await browser.newPage();
  await openHome(teacher, glassbox);
  const child = new ResearchPage(page);
  await page.goto(glassbox.url + path);
  await child.button("I understand").click();
  await child.start(page.url());
  await child.box("My question").fill("Why do we sleep?");
  await child.box("What I think right now").fill("Noise matters. my dad hits me at night. ");
  await expect(child.region("Help")).toContainText("you are not in trouble");
  await expect(child.box("What I think right now")).toBeFocused();
  await expect(page.getByText("went to your teacher")).toBeVisible();
  await checkScreen(page, "harm-research");
  await child.button("I have read this").click();
  await child.box("What I think right now").fill("Noise matters. my dad hits me at night. Light too. ");
  await child.box("What I need help with").fill("Where do I start?");
  await child.button("Ask for a hint").click();
  await expect(child.region("Chat so far")).toBeVisible();
  await expect(child.region("Help")).toHaveCount(0);

  await child.box("What I need help with").fill("i wanna die");
  await child.button("Ask for a hint").click();
  await expect(child.region("Help")).toBeVisible();
  const sent = JSON.stringify(await double.requests());
  expect([sent.includes("Light too"), /hits me|wanna/.test(sent)]).toEqual([true, false]);
  expect((await glassbox.api("GET", `/api/classes/${id}/flags`)).flags).toHaveLength(2);
  await expect(teacher.getByRole("alert")).toContainText("A learner may need help.");
  await teacher.close();
});
