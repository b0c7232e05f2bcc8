import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { checkScreen, expect, serverDown, test } from "./support/fixtures";
import { token } from "./support/programs";
import { Line } from "./support/socket";

test("a reload in mid-stream keeps the start of the reply, the settings and the draft", async ({
  page,
  lab,
  double,
}) => {
  await page.getByRole("switch", { name: /^calculator/ }).click();
  await double.queue({ reasoning: "Think first.", text: "Beginning middle end.", hold: true });
  await lab.send("Go");
  await expect(lab.step(2)).toContainText("Beginning");
  await lab.message.fill("Half a thought");
  await page.reload();
  await expect(lab.step(2)).toContainText(/Think first\.Beginning/);
  await expect(lab.step(2)).not.toContainText("end.");
  await expect(lab.message).toHaveValue("Half a thought");
  await expect(page.getByRole("switch", { name: /^calculator/ })).not.toBeChecked();
  await double.release();
  await expect(lab.step(2)).toContainText("Beginning middle end.");
  expect(await double.requests()).toHaveLength(1);
});

test("a dropped socket misses nothing and repeats nothing", async ({ page, lab, double, glassbox }) => {
  const line = await Line.under(lab);
  const stored = () => glassbox.api("GET", `/api/sessions/${lab.sessionId}`);
  await double.queue({ text: "Beginning middle end.", hold: true });

  // The message arrives, and its acknowledgement is lost.
  line.deaf = true;
  await lab.message.fill("Only once");
  await lab.control("Send").click();
  await expect.poll(async () => (await stored()).messages).toHaveLength(1);
  await line.cut();
  await expect(lab.saveState).toHaveText("disconnected");
  await expect(lab.message).toHaveValue("Only once");
  await checkScreen(page, "disconnected");
  line.mend();
  await expect(lab.step(2)).toContainText("Beginning");
  await expect(lab.message).toHaveValue("");

  // The reply ends while nobody is listening.
  await line.cut();
  await double.release();
  await expect.poll(async () => (await stored()).running).toBe(false);
  line.mend();
  await lab.saved();
  await lab.holds(lab.context, ["Only once", "Beginning middle end."]);
  expect(await double.requests()).toHaveLength(1);

  // The page is reloaded before the acknowledgement, and the person sends the kept draft again.
  line.deaf = true;
  await lab.message.fill("Also once");
  await lab.control("Add to context").click();
  await expect.poll(async () => (await stored()).messages).toHaveLength(3);
  await line.cut();
  await page.reload();
  line.mend();
  await expect(lab.message).toHaveValue("Also once");
  await lab.press("Add to context");
  await expect(lab.message).toHaveValue("");
  await lab.holds(lab.context, ["Only once", "Beginning", "Also once"]);

  // The device sleeps, and its socket still looks open when it wakes.
  line.deaf = true;
  await lab.message.fill("While asleep");
  await lab.control("Add to context").click();
  await expect.poll(async () => (await stored()).messages).toHaveLength(4);
  line.mend();
  await page.clock.setSystemTime(Date.now() + 600_000);
  await expect(lab.message).toHaveValue("");
  await lab.holds(lab.context, ["Only once", "Beginning", "Also once", "While asleep"]);
});

test("a message sent while the server is down goes when it is back", async ({ page, lab, glassbox, expectError }) => {
  expectError(serverDown);
  await lab.add("Before");
  await glassbox.kill();
  await expect(page.getByRole("alert")).toContainText("Disconnected");
  await lab.message.fill("While down");
  await lab.control("Send").click();
  await expect(lab.controls).toContainText("Not sent yet");
  await glassbox.start();
  await lab.holds(lab.context, ["Before", "While down", "Hello from the double."]);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("two tabs stay in step, and so do eight", async ({ page, lab, double }) => {
  const second = await lab.newTab();
  await lab.add("Apples");
  await second.moveOffstage("Apples");
  await lab.holds(lab.offstage, ["Apples"]);
  await second.instructions.fill("From the second tab.");
  await expect(lab.instructions).toHaveValue("From the second tab.");

  const tabs = [lab, second, ...(await Promise.all(Array.from({ length: 6 }, () => lab.newTab())))];
  await double.queue({ text: "Everyone sees this.", hold: true });
  await lab.send("Go");
  for (const tab of tabs) await expect(tab.step(3)).toContainText("Everyone");
  expect(await page.evaluate(async () => (await fetch("/api/sessions")).ok)).toBe(true);
  await double.release();
  for (const tab of tabs) await tab.holds(tab.context, ["Go", "Everyone sees this."]);
});

test("sending and copying work on plain HTTP under another name", async ({ page, lab, glassbox, double }) => {
  await lab.open(`${glassbox.url.replace("127.0.0.1", "classroom.test")}/session/${lab.sessionId}?token=${token}`);
  expect(await page.evaluate(() => [isSecureContext, "clipboard" in navigator])).toEqual([false, false]);
  await lab.ask("Hello");
  await lab.button("What it saw").click();
  await lab.button("Copy body").click();
  await page.keyboard.press("Escape");
  await lab.message.press("ControlOrMeta+v");
  await expect(lab.message).toHaveValue(await double.lastBody());
});

test("when the disk refuses a step, the lab says not saved and offers an export", async ({
  page,
  lab,
  double,
  glassbox,
}) => {
  test.skip(spawnSync("prlimit", ["--version"]).status !== 0, "needs prlimit, which only Linux has");
  const limitFiles = (size: string) => execFileSync("prlimit", [`--pid=${glassbox.child?.pid}`, `--fsize=${size}:`]);
  await double.queue({ text: "Precious answer.", hold: true });
  await lab.send("Hello");
  await expect(lab.step(2)).toContainText("Precious");
  limitFiles("0");
  await double.release();
  await expect(lab.saveState).toHaveText("not saved");
  await expect(page.getByRole("alert")).toContainText(/^Not saved: .*free some disk space/);
  await checkScreen(page, "not-saved");
  const download = page.waitForEvent("download");
  await lab.button("Export").last().click();
  expect(readFileSync(await (await download).path(), "utf8")).toContain("Precious answer.");
  limitFiles("unlimited");
  await lab.saved();

  limitFiles("0");
  await lab.message.fill("Kept in the box");
  await lab.control("Add to context").click();
  await expect(lab.saveState).toHaveText("not saved");
  await expect(lab.message).toHaveValue("Kept in the box");
  limitFiles("unlimited");
  await lab.press("Add to context");
  await lab.holds(lab.context, ["Hello", "Precious answer.", "Kept in the box"]);
});
