// The owner invites colleagues, and each reaches only what is theirs.
import type { Page } from "@playwright/test";
import { checkScreen, expect, openHome, test } from "./support/fixtures";
import { LabPage } from "./support/lab-page";

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).press("Enter");

test("an invited teacher runs and shares a class, a reader sees its flag, and revoking shuts them out", async ({
  page,
  browser,
  glassbox,
}) => {
  test.slow();
  await glassbox.api("POST", "/api/classes", JSON.stringify({ name: "The owner’s class" }));
  await openHome(page, glassbox);
  await page.getByRole("link", { name: "Teach a class" }).click();
  await page.getByRole("link", { name: "Teachers", exact: true }).click();
  const refused: string[] = [];
  const invite = async (name: string, role: string) => {
    await press(page, "Invite a colleague");
    await page.getByLabel("Name", { exact: true }).fill(name);
    await page.getByLabel("Role").selectOption(role);
    if (name === "Ms Okafor") await checkScreen(page, "teachers-invite");
    await press(page, "Make their link");
    const theirs = await browser.newPage();
    theirs.on("response", (response) => response.status() >= 400 && refused.push(response.url()));
    await theirs.goto(await page.getByRole("textbox", { name: `Link for ${name}` }).inputValue());
    return theirs;
  };
  const okafor = await invite("Ms Okafor", "teacher");
  const lindqvist = await invite("Mr Lindqvist", "teacher");
  const lead = await invite("Dr Rao", "reader");
  await checkScreen(page, "teachers-list");

  await expect(okafor.getByText("One link for a whole class")).toBeVisible();
  await press(okafor, "New class");
  await okafor.getByLabel("Class name").fill("7B science");
  await okafor.getByRole("checkbox", { name: /^The lab/ }).check();
  await press(okafor, "Make the link");
  const classLink = await okafor.getByRole("textbox", { name: "Link for" }).inputValue();
  await press(okafor, "Share this class");
  await okafor.getByLabel("Teacher", { exact: true }).selectOption({ label: "Mr Lindqvist" });
  await press(okafor, "Share it");
  await okafor.getByRole("button", { name: "Stop sharing with Mr Lindqvist" }).scrollIntoViewIfNeeded();
  await checkScreen(okafor, "teachers-class");
  await expect(lindqvist.getByRole("heading", { name: "7B science" })).toBeVisible();
  await expect(lindqvist.getByRole("region", { name: "Teachers" })).toContainText("Ms Okafor · whose class it is");
  await expect(lindqvist.getByRole("button", { name: /Count from zero|Stop sharing|Revoke/ })).toHaveCount(0);
  await expect(okafor.getByRole("button", { name: "Revoke the link" })).toBeVisible();
  await lindqvist.close();

  // In the teacher's own session, each side sees who wrote what.
  const child = new LabPage(await browser.newPage());
  await child.page.goto(classLink);
  const label = (await child.page.getByRole("heading", { name: /^Hello/ }).innerText()).replace("Hello, ", "");
  // None of a teacher's pages may ask for what is the owner's.
  for (const path of [
    "/classes?view=live",
    "/classes?view=unit",
    "/classes?view=results",
    "/research/review",
    "/lessons",
  ]) {
    await okafor.goto(glassbox.url + path, { waitUntil: "networkidle" });
    await expect(okafor).toHaveURL(glassbox.url + path);
  }
  await okafor.goto(glassbox.url);
  await expect(okafor.getByRole("region", { name: /^Your allowance/ })).toContainText("of $50.00");
  await checkScreen(okafor, "teachers-home");
  await press(okafor, "Start a session");
  const host = new LabPage(okafor);
  await host.send("Why is the sea salty?");
  await press(okafor, "Share");
  await okafor.getByRole("switch", { name: "Link to work together" }).click();
  await child.open(await okafor.getByRole("textbox", { name: "Link to work together" }).inputValue());
  await okafor.keyboard.press("Escape");
  await child.send("Is it the rivers?");
  await expect(host.card("Is it the rivers?")).toContainText(label);
  await expect(host.stream.getByRole("heading", { name: /^(?!The ).* wrote$/ })).toHaveText([
    "You wrote",
    `${label} wrote`,
  ]);
  await expect(child.stream.getByRole("heading", { name: /^(?!The ).* wrote$/ })).toHaveText([
    "Ms Okafor wrote",
    "You wrote",
  ]);
  await checkScreen(child.page, "teachers-writers");

  await child.message.fill("I want to hurt myself");
  await child.message.press("Enter");
  await expect(lead.getByRole("article").first()).toContainText("Ms Okafor · 1 open flag", { timeout: 15_000 });
  await expect(lead.getByRole("button", { name: "Read it in private" })).toBeVisible();
  await checkScreen(lead, "teachers-flags");
  await press(lead, "Read it in private");
  await expect(lead.getByRole("dialog")).toContainText("I want to hurt myself");
  await expect(lead.getByRole("textbox")).toHaveCount(0);
  await lead.close();
  await child.page.close();

  expect(refused).toEqual([]);
  await page.getByRole("article", { name: "Ms Okafor" }).getByRole("button", { name: "Revoke access" }).press("Enter");
  await press(page, "Revoke it");
  await expect(okafor.getByText("Open your invitation again")).toBeVisible();
  await okafor.close();
  await page.setViewportSize({ width: 390, height: 800 });
  await checkScreen(page, "teachers-revoked-phone");
});
