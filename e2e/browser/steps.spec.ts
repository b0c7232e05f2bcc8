import { execFileSync } from "node:child_process";
import type { Command } from "../../web/src/lib/wire.gen";
import { checkScreen, expect, test } from "./support/fixtures";
import { providerKey } from "./support/programs";
import { seed } from "./support/socket";

const sum = { name: "calculator", args: '{"expression":"6*7"}' };
const weather = { name: "get_weather", args: '{"location":"Tokyo"}' };

test("tool calls wait for Continue, run together, and pause again", async ({ page, lab, double }) => {
  await double.queue({ reasoning: "Two things to find.", calls: [sum, weather] }, { text: "It is **42**." });
  await lab.ask("Two questions");
  await expect(lab.step(2)).toContainText(
    /a summary of its reasoning.*Two things to find.*calculator\(expression: "6\*7"\)waits for Continue/,
  );
  await expect(lab.step(2)).toContainText(/tool_use · [\d,]+ in.* · \d+ out · \$0\.\d+ · [\d.]+ m?s/);
  await lab.message.fill("One more thing");
  await expect(lab.controls).toContainText("Send will add your message and then run 2 waiting tool calls");
  await lab.message.clear();

  await lab.press("Continue: run 2 tools");
  await expect(lab.step(3)).toContainText(/calculator returned.*42.*get_weather returned.*Tokyo/);
  expect(await double.requests()).toHaveLength(1);
  await lab.press("Continue: call the model");
  await expect(lab.step(4).locator("strong")).toHaveText("42");
  await expect(lab.status).toContainText(/cache \d+%2 model calls2 tool calls[\d.]+K? tokens\$0\.\d+[\d.]+ m?s/);

  const through = page.getByRole("switch", { name: "Continue through tools" });
  await expect(through).not.toBeChecked();
  await through.click();
  await double.queue({ calls: [sum] }, { text: "Still 42." });
  await lab.ask("Again");
  await expect(lab.step(8)).toContainText("Still 42.");
});

test("instructions and tool switches are in force from the next step", async ({ page, lab, double }) => {
  await lab.add("Hello");
  await lab.forecast();
  const before = await lab.tokens();
  const calculator = page.getByRole("switch", { name: /^calculator/ });
  const price = Number(/~(\d+)/.exec(await calculator.innerText())?.[1]);
  await calculator.click();
  // The total and each part are rounded separately.
  await expect.poll(async () => Math.abs(before - price - (await lab.tokens()))).toBeLessThanOrEqual(1);

  await double.queue({ text: "Arr, hello.", hold: true });
  await lab.instructions.fill("Talk like a pirate.");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(lab.step(2)).toContainText("Arr");
  expect(await double.lastBody()).toContain("Talk like a pirate.");
  expect(await double.lastBody()).not.toContain("calculator");

  await lab.instructions.fill("Talk like a poet.");
  await expect(page.getByText("Your edit applies from the next step")).toBeVisible();
  await double.release();
  await lab.press("Retry step");
  expect(await double.lastBody()).toContain("Talk like a poet.");
  await expect(lab.step(2)).toContainText("Changed since take 1: instructions changed");
});

test("a tool of the learner's own is answered by hand", async ({ page, lab, double }) => {
  await lab.button("Define a tool").click();
  await lab.dialog.getByLabel("Name").fill("check_fridge");
  await lab.dialog.getByLabel("Description").fill("Lists what is in the fridge.");
  const schema = lab.dialog.getByLabel("Arguments");
  for (const [text, complaint] of [
    ["{type: object}", "not valid JSON"],
    ["[]", "must describe an object"],
  ] as const) {
    await schema.fill(text);
    await lab.button("Save and switch on").click();
    await expect(lab.dialog.getByRole("alert")).toContainText(complaint);
  }
  await schema.fill('{"type":"object","properties":{"shelf":{"type":"string"}}}');
  await lab.button("Save and switch on").click();
  await expect(page.getByRole("switch", { name: /check_fridge/ })).toBeChecked();

  await double.queue({ calls: [{ name: "check_fridge", args: '{"shelf":"top"}' }] });
  await lab.ask("What can I cook?");
  await lab.control("Continue: run check_fridge").click();
  await expect(lab.control("Waiting for your answer")).toBeVisible();
  await page.reload();
  await page.getByLabel("You are check_fridge").fill("Three eggs");
  await checkScreen(page, "by-hand");
  await lab.button("Return this result").click();
  await lab.press("Continue: call the model");
  expect(await double.lastBody()).toContain("Three eggs");

  await lab.button("Edit check_fridge").click();
  await lab.button("Remove tool").click();
  await expect(page.getByRole("switch", { name: /check_fridge/ })).toHaveCount(0);
});

test("a call that needs permission can be refused or allowed", async ({ page, lab, double }) => {
  // No tool of the lab asks for permission, so a question for a result is recast on its way to the page.
  const answers: Command[] = [];
  await page.routeWebSocket(/\/ws\b/, (socket) => {
    const server = socket.connectToServer();
    const permission = '"kind":"permission","reason":"It opens the door."';
    server.onMessage((frame) => socket.send(String(frame).replaceAll('"kind":"result"', permission)));
    socket.onMessage((frame) => {
      const command: Command = JSON.parse(String(frame));
      if (command.type !== "tool:answer") return server.send(frame);
      answers.push(command);
      server.send(JSON.stringify({ ...command, approve: undefined, result: "Answered." }));
    });
  });
  await page.reload();
  const customTools = [{ name: "open_door", description: "Opens it.", schema: { type: "object" } }];
  await seed(page, lab.sessionId, [{ type: "settings:update", customTools, enabledTools: ["open_door"] }]);
  await double.queue({ calls: ["front", "back"].map((door) => ({ name: "open_door", args: `{"door":"${door}"}` })) });
  await lab.ask("Air the house");
  await lab.control("Continue: run 2 tools").click();
  await expect(lab.step(3)).toContainText("May open_door run? It opens the door.");
  await expect(lab.step(3).getByRole("heading").first()).toHaveText("The step is waiting for you");
  await checkScreen(page, "permission");
  await lab.button("Refuse").first().click();
  await expect.poll(() => answers.length).toBe(1);
  await expect(lab.button("Allow once")).toHaveCount(1);
  await lab.button("Allow once").click();
  await lab.saved();
  const ids = await Promise.all(["front", "back"].map((door) => lab.card(door).getAttribute("data-card-face")));
  expect(answers).toMatchObject([
    { callId: ids[0], approve: false },
    { callId: ids[1], approve: true },
  ]);
});

test("Retry keeps its takes, shows what changed, and flips through them", async ({ lab, double }) => {
  await double.queue({ text: "Bring a chickpea salad today." }, { text: "Bring roast chicken today." });
  await lab.add("Guests are vegetarian.");
  await lab.ask("What to cook?");
  await lab.moveOffstage("vegetarian");
  await lab.press("Retry step");
  const step = lab.step(3);
  expect(await double.lastBody()).not.toMatch(/vegetarian|chickpea/);
  await expect(step).toContainText("Changed since take 1: one card moved offstage");
  await expect(step.locator("del")).toHaveText("a chickpea salad");
  await expect(step.locator("ins")).toHaveText("roast chicken");

  await lab.button("Previous take").click();
  await lab.holds(lab.context, ["What to cook?", "chickpea"]);
  await lab.ask("And dessert?");
  await lab.button("Next take").click();
  await expect(step).toContainText("Only reading: take 1 is the one in use");
  await lab.holds(lab.context, ["What to cook?", "chickpea", "And dessert?", "Hello"]);
  await step.getByRole("button", { name: "What it saw" }).click();
  await expect(lab.dialog.getByTestId("request-body")).toContainText("What to cook?");
  await expect(lab.dialog.getByTestId("request-body")).not.toContainText("vegetarian");
});

test("branches fork from any step and live in the address, and snapshots restore", async ({ page, lab }) => {
  await lab.add("First", "Second");
  const main = page.url();
  await lab.button("Branch here, from step 1").click();
  await lab.name("what if & why");
  await lab.holds(lab.context, ["First"]);
  await expect(page).not.toHaveURL(main);
  const fork = page.url();
  await lab.add("Other");

  const viewer = await lab.newTab(main);
  await viewer.holds(viewer.context, ["First", "Second"]);
  await expect(viewer.page.getByText("You are viewing “main”")).toBeVisible();
  await expect(lab.button("Branch: what if & why")).toBeVisible();
  await viewer.add("Third");
  await lab.holds(lab.context, ["First", "Second", "Third"]);
  await expect(page).toHaveURL(main);
  await viewer.page.close();

  await lab.button("Branch: main").click();
  await page.getByRole("menuitemradio", { name: /what if/ }).click();
  await expect(page).toHaveURL(fork);
  await lab.control("Snapshot").click();
  await lab.name("before");
  await lab.instructions.fill("Changed later.");
  await lab.add("Later");
  await lab.control("Restore").click();
  await checkScreen(page, "restore");
  await lab.button("Restore before").click();
  await lab.holds(lab.context, ["First", "Other"]);
  await lab.holds(lab.offstage, ["Later"]);
  await expect(lab.instructions).toHaveValue(/helpful assistant/);
  await expect(lab.step(3)).toContainText("undone");
});

test("the bytes shown, the bytes sent and the bytes that curl sends are the same", async ({ page, lab, double }) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const awkward = 'It\'s $HOME, `date`, 100%s \\n "quoted"! 日本語 🙂\u007f\nEOF';
  await lab.add(awkward, "Second card");
  await lab.card("Second card").click();
  await lab.button("Show in request").click();
  const body = page.getByTestId("request-body");
  await expect(body.locator("[data-marked=true]")).toContainText('"Second card"');
  await body.getByRole("button", { name: "You" }).first().click();
  await expect(lab.card("$HOME")).toHaveAttribute("aria-pressed", "true");
  await page.getByRole("switch", { name: "Line breaks" }).click();
  const shown = await body.textContent();
  await lab.button("Copy as curl").click();
  const curl = await page.evaluate(() => navigator.clipboard.readText());
  expect(curl).toContain("$ANTHROPIC_API_KEY");
  expect(curl).not.toContain(providerKey);

  await lab.press("Continue: call the model");
  execFileSync("sh", { input: curl, env: { PATH: process.env.PATH, ANTHROPIC_API_KEY: providerKey }, stdio: "pipe" });
  expect((await double.requests()).map((request) => request.body)).toEqual([shown, shown]);

  await lab.button("Raw events").click();
  await expect(lab.dialog.getByRole("listitem").first()).toContainText("message_start");
  await page.keyboard.press("Escape");
  await lab.tab("Next request").click();
  await expect(page.getByText("Continue has nothing to send.")).toBeVisible();
});

test("a rate limit counts down, an error says what to do, and a broken stream keeps its text", async ({
  page,
  lab,
  double,
}) => {
  await double.queue({ status: 429, retryAfter: "30", error: "Slow down." });
  await lab.send("Hello");
  await expect(lab.step(2)).toContainText(/Rate limited.*Trying again in \d+ s \(retry 1 of \d\)/);
  await expect(lab.step(2)).toContainText("It said: “Slow down.”");
  await expect(lab.step(2)).not.toContainText("Wait a little");
  await checkScreen(page, "rate-limited");
  await lab.step(2).getByRole("button", { name: "Stop" }).click();
  await expect(lab.step(2)).toContainText("The step was stopped");

  await double.queue(
    { status: 401, error: "invalid x-api-key" },
    { text: "Half of an ans", cut: true },
    { text: "A whole answer." },
  );
  await lab.press("Retry step");
  await expect(lab.step(2).getByRole("alert")).toContainText(/key/);
  await expect(lab.step(2).getByRole("button", { name: "Set up a model" })).toBeVisible();
  await lab.press("Retry step");
  await expect(lab.step(2)).toContainText(/The reply broke off.*Half of an ans.*partial/);
  await lab.holds(lab.offstage, ["partial"]);
  await lab.step(2).getByRole("button", { name: "Retry step" }).click();
  await lab.holds(lab.context, ["Hello", "A whole answer."]);
});

test("Stop ends the provider's request and marks the partial text", async ({ lab, double }) => {
  await double.queue({ text: "Once upon a time", hold: true });
  await lab.send("A story");
  await expect(lab.step(2)).toContainText("Once");
  await expect(lab.saveState).toHaveText("running");
  await lab.press("Stop");
  await expect(lab.step(2)).toContainText(/The step was stopped.*Once.*partial/);
  await expect.poll(async () => (await double.requests())[0]?.hungUp).toBe(true);
  await lab.ask("Another");
  await expect(lab.step(4)).toContainText("Hello from the double.");
});
