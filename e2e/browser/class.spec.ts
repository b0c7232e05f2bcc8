import type { Browser, Page } from "@playwright/test";
import jsQR from "jsqr";
import { checkScreen, expect, openHome, test } from "./support/fixtures";
import { LabPage } from "./support/lab-page";
import { inClassroom } from "./support/research-page";

// macOS has no second loopback address to stand for the LAN.
const lan = process.platform === "darwin" ? undefined : "127.0.0.2";
test.use({ env: { GLASSBOX_LAN_ADDRESS: lan } });

const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

const devices: Page[] = [];
test.afterEach(() => Promise.all(devices.splice(0).map((page) => page.close())));

async function device(browser: Browser, url: string, options = {}): Promise<LabPage> {
  const page = await browser.newPage(options);
  devices.push(page);
  await page.goto(url);
  return new LabPage(page);
}

/** Reads the QR code from its pixels, as a camera would. */
async function scan(page: Page): Promise<string | undefined> {
  const side = 200;
  const pixels = await page.getByRole("img", { name: "QR code" }).evaluate(async (svg, side) => {
    const image = new Image(side, side);
    image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
    await image.decode();
    const canvas = new OffscreenCanvas(side, side).getContext("2d");
    canvas?.drawImage(image, 0, 0, side, side);
    return [...(canvas?.getImageData(0, 0, side, side).data ?? [])].join();
  }, side);
  return jsQR(Uint8ClampedArray.from(pixels.split(","), Number), side, side)?.data;
}

async function typeCode(lab: LabPage, code: string): Promise<void> {
  await lab.page.getByLabel("Code").fill(code);
  await lab.button("Come in").click();
}

test("a teacher shares a class; learners join, take turns, meet a cap, leave and come back", async ({
  page,
  browser,
  glassbox,
  double,
}) => {
  test.skip(!lan, "this system has only one loopback address");
  const teacher = new LabPage(page);
  await openHome(page, glassbox);
  await page.getByRole("link", { name: "Teach a class" }).click();
  await expect(page.getByText("deleted after 90 days")).toBeVisible();
  await teacher.button("New class").click();
  await page.getByLabel("Class name").fill("Year 7 <b>science</b>");
  await page.getByLabel("The lab").check();
  await page.getByLabel("A question for everyone").fill("Why is the sea salty?");
  await page.getByText("Models and limits").click();
  await page.getByLabel("Calls at once").fill("1");
  await page.getByLabel("Class name").focus();
  await expect(teacher.button("Make the link")).toBeInViewport({ ratio: 1 });
  await checkScreen(page, "class-rules");
  await teacher.button("Make the link").click();
  await teacher.button("Share on this network").click();
  const code = await page.getByLabel("Join code").innerText();
  const link = await page.getByRole("textbox", { name: "Link for" }).inputValue();
  expect([new URL(link).hostname, await scan(page)]).toEqual([lan, link]);

  // One scans. The other types, on a page that is no secure context.
  const first = await device(browser, link);
  await first.button("Start with this question").click();
  await expect(first.page.getByRole("textbox", { name: "My question" })).toHaveValue("Why is the sea salty?");
  const second = await device(browser, `${inClassroom(glassbox)}/join`, phone);
  await typeCode(second, "2222-2222");
  await expect(second.page.getByRole("alert")).toContainText("does not work");
  await typeCode(second, code.toLowerCase());
  await second.button("Start with this question").waitFor();
  for (const learner of [first, second]) {
    await learner.page.getByRole("link", { name: "Glassbox" }).click();
    await learner.button("Start a session").waitFor();
  }
  const label = (await second.page.getByRole("heading", { name: "Hello" }).innerText()).replace("Hello, ", "");
  await checkScreen(second.page, "class-home");

  await double.queue(
    { text: "Rivers carry salt down.\n\n```js\nconsole.log(35)\n```", hold: true },
    { text: "Rocks dissolve." },
  );
  for (const learner of [first, second]) {
    await learner.button("Start a session").click();
    await learner.send("Why is the sea salty? Can I try that?");
    await expect(learner.stream).toContainText(learner === first ? "Rivers" : "You are number 1 in line");
  }
  const rows = page.getByRole("region", { name: "Learners" }).getByRole("listitem");
  await expect(rows.filter({ hasText: label })).toContainText("asking the model");
  await expect(rows.filter({ hasNotText: label })).toContainText("Step 1");
  await double.release();
  await expect(second.stream).toContainText("Rocks dissolve.");
  await expect(first.button(/Share|Code cell|Run this/)).toHaveCount(0);

  await teacher.button("Change the rules").click();
  await page.getByLabel("The class, in dollars").fill("0.01");
  await teacher.button("Save").click();
  await expect(teacher.dialog).toHaveCount(0);
  await expect(page.getByText("A cap is too small for even one call.")).toBeVisible();
  await first.control("Retry step").click();
  await expect(first.stream).toContainText("ask your teacher to raise the cap");

  await second.message.fill("An unsent thought");
  await second.button(label).click();
  await second.button("Leave this computer").click();
  const own = await second.page.getByLabel("Private code").innerText();
  await checkScreen(second.page, "class-leave");
  await second.button("Leave").click();
  await second.button("Come in").waitFor();
  expect(await second.page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain("unsent");
  expect(await second.page.context().cookies()).toEqual([]);
  await teacher.button("Change the rules").click();
  await page.getByLabel("A lesson for everyone").selectOption("forgotten-fact");
  await teacher.button("Save").click();
  await expect(teacher.dialog).toHaveCount(0);
  await typeCode(second, own);
  await expect(second.page.getByRole("heading", { name: "The forgotten fact" }).first()).toBeVisible();
  await expect(second.button(label)).toBeVisible();
  await expect(rows.filter({ hasText: label })).toContainText("Task 1 of 3");
  await checkScreen(page, "class-live");

  await teacher.button("Revoke the link").click();
  await teacher.button("Revoke it for good").click();
  await expect(first.page.getByRole("heading", { name: "You are signed out" })).toBeVisible();
});

test("a session is watched and worked in through links, until they are switched off", async ({
  lab,
  browser,
  double,
}) => {
  const linkTo = async (name: string) => {
    await lab.page.getByRole("switch", { name }).click();
    return lab.page.getByRole("textbox", { name }).inputValue();
  };
  await lab.button("Share").click();
  const watcher = await device(browser, await linkTo("Link to watch"), { colorScheme: "dark" });
  const partner = await device(browser, await linkTo("Link to work together"));
  await checkScreen(lab.page, "share-links");

  await double.queue({ text: "Slowly does it.", hold: true });
  await partner.send("Hello from a guest");
  await expect(watcher.stream).toContainText("Slowly");
  await double.release();
  await expect(watcher.stream).toContainText("Slowly does it.");
  await expect(watcher.controls).toContainText("You are watching");
  await expect(watcher.message).toHaveCount(0);
  await checkScreen(watcher.page, "share-watching");

  await lab.page.getByRole("switch", { name: "Link to watch" }).click();
  await expect(watcher.page.getByRole("heading", { name: "This session cannot be opened" })).toBeVisible();
  await partner.ask("Still here");
  await lab.page.keyboard.press("Escape");
  await expect(lab.stream).toContainText("Still here");
});
