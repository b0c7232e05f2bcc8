import { test as base, checkScreen, expect, openHome, refusedWith } from "./support/fixtures";
import { LabPage } from "./support/lab-page";
import { looks } from "./support/looks";
import { Agent, Recorder } from "./support/recorder";

const test = base.extend<{ recorder: Recorder }>({
  recorder: async ({ glassbox, double }, provide) => {
    const recorder = await Recorder.start(glassbox, double);
    await provide(recorder);
    await recorder.kill();
  },
});

// The agent has a key, and Glassbox has none.
test.use({ env: { ANTHROPIC_API_KEY: "" } });

const tool = (name: string, description: string) => ({
  name,
  description,
  input_schema: { type: "object", properties: { order: { type: "number" }, amount: { type: "number" } } },
});
const setup = {
  system: `You handle refunds for a shop.\n${"Be brief, be kind, and check each order before you act on it.\n".repeat(500)}`,
  tools: [
    ...Array.from({ length: 147 }, (_, n) => tool(`report_${n}`, "Writes one of the shop's reports.")),
    tool("search_stock", "Searches the stock. ".repeat(200)),
    tool("read_policy", "Reads the refund policy."),
    tool("refund", "Pays money back."),
  ],
};
const call = (name: string, args: object) => ({ calls: [{ name, args: JSON.stringify(args) }] });

test("an agent's calls are held, changed and let go, and a change stands until it is withdrawn", async ({
  page,
  glassbox,
  double,
  recorder,
  expectError,
}) => {
  test.slow();
  expectError(refusedWith(422));
  const lab = new LabPage(page);
  const bar = page.getByRole("region", { name: "Recording" });
  const changes = page.getByRole("region", { name: "Standing changes" });
  const hold = bar.getByRole("switch", { name: "Hold" });
  const agent = new Agent(recorder.url, setup);
  const save = async (text: string) => {
    await lab.dialog.getByRole("textbox").fill(text);
    await lab.button("Save as a new card").click();
    await expect(lab.dialog).toBeHidden();
  };

  await openHome(page, glassbox);
  const listed = page.getByRole("region", { name: "Your sessions" }).getByRole("link", { name: /recording/ });
  await expect(listed).toBeInViewport();
  await listed.click();
  await expect(bar).toContainText("Recording live");
  await expect(lab.stream).toContainText("Waiting for the agent's first call");
  await expect(lab.controls).not.toContainText("Set up a model");
  await checkScreen(page, "recording-empty");

  await double.queue(call("read_policy", { order: 7 }));
  await agent.say("Refund order 7, which cost $49.");
  await expect(lab.step(1)).toContainText("sent through Glassbox");
  await expect(page.getByTestId("before-step-1")).toContainText("Refund order 7");
  await expect(lab.control("Waiting for the agent")).toBeDisabled();
  await expect(lab.controls).toContainText("need a key of Glassbox’s own");
  await lab.forecast();
  await expect(lab.meter).toContainText("in a window of 1,000,000");

  // Held before the request: a card is edited and a tool is switched off.
  await hold.click();
  await expect(hold).toBeChecked();
  await double.queue({ text: "I can refund up to $80." }, { text: "Still $80." }, { text: "It is $20." });
  let reply = agent.answer("Never refund over $20.");
  await expect(bar).toContainText("Held before the request");
  await expect(page).toHaveTitle(/^Held: /);
  await lab.card("Never refund over $20.").click();
  await lab.button("Edit").click();
  await save("Never refund over $80.");
  await expect(lab.card("Never refund over $80.")).toContainText("Standing change: edited");
  // The instructions grow while they have the focus, and the click that takes it away still lands.
  await page.getByRole("textbox", { name: "Instructions" }).click();
  await lab.button(/^150 tools/).click({ delay: 50 });
  const tools = page.getByRole("list", { name: "Tools, largest first" });
  await expect(tools.getByRole("listitem").first()).toHaveText(/^search_stock~[\d,]+ \d+%/);
  await tools.getByRole("checkbox", { name: "search_stock" }).click();
  await expect(changes.getByRole("listitem")).toHaveCount(2);
  await expect(lab.card("Never refund over $80.")).toBeInViewport();
  await checkScreen(page, "recording-held");
  await lab.button(/^149 tools/).click();
  await lab.button("See what will be sent").click();
  await expect(page.getByTestId("request-body")).toContainText("over $80");
  expect(await double.requests()).toHaveLength(1);
  await lab.tab("Steps").click();
  const shown = await glassbox.api("GET", `/api/sessions/${lab.sessionId}/request/details?for=continue`);
  await lab.control("Let it go").click();
  expect(await reply).toMatchObject([{ text: "I can refund up to $80." }]);
  expect(await double.lastBody()).toBe(shown.body);

  // The agent resends $20, and the provider gets $80 until the edit is withdrawn. Switching Hold off lets a call go.
  reply = agent.say("Are you sure?");
  await expect(page.getByTestId("before-step-3")).toContainText("Step 3 is held here");
  await hold.click();
  await reply;
  expect(await double.lastBody()).toContain("over $80");
  expect(await double.lastBody()).not.toMatch(/over \$20|search_stock/);
  await expect(lab.step(3)).toContainText("Still $80.");
  await changes.getByRole("button", { name: /^Withdraw: Edited/ }).click();
  await expect(changes.getByRole("listitem")).toHaveCount(1);
  await agent.say("Look again.");
  expect(await double.lastBody()).toContain("over $20");
  expect(await double.lastBody()).not.toMatch(/Never refund over \$80|search_stock/);

  // Held before the reply, and only for one tool.
  await bar.getByRole("button", { name: "every call, before the request" }).click();
  await lab.dialog.getByRole("radio", { name: "Before the reply" }).check();
  await lab.dialog.getByRole("radio", { name: "On a tool, words or a cost" }).check();
  await lab.button("Hold these calls").click();
  await expect(lab.dialog).toContainText("Give a tool, some words or a cost.");
  await lab.dialog.getByRole("combobox", { name: "Tool" }).fill("refund");
  await checkScreen(page, "recording-hold-dialog");
  await lab.button("Hold these calls").click();
  await expect(hold).toBeChecked();
  await double.queue({ text: "Shall I?" }, { text: "Refunding it.", ...call("refund", { order: 7, amount: 49 }) });
  await agent.say("What now?");
  reply = agent.say("Go on.");
  await expect(bar).toContainText("Held before the reply");
  await lab.button("Edit the arguments of refund").click();
  await save('{"order":7,"amount":20}');
  await lab.button("Edit the reply").click();
  await save("Refunding $20.");
  await expect(lab.step(6)).toContainText(/Your version.*Refunding \$20.*amount: 20/);
  await page.emulateMedia(looks.dark);
  await checkScreen(page, "recording-held-reply-dark");
  await page.emulateMedia(looks.light);
  const wide = page.viewportSize() ?? looks.phone.viewport;
  await page.setViewportSize(looks.phone.viewport);
  await checkScreen(page, "recording-held-reply-phone");
  await lab.control("Let it go").click();
  expect(await reply).toMatchObject([{ text: "Refunding $20." }, { name: "refund", input: { order: 7, amount: 20 } }]);
  await page.setViewportSize(wide);

  // A sub-agent's call is held in a session of its own, where the hold of the whole recording can be switched off.
  await double.queue(call("refund", { order: 8, amount: 5 }));
  const audit = new Agent(recorder.url, { system: "You audit refunds.", tools: setup.tools.slice(-1) });
  reply = audit.say("Audit order 8.");
  await bar.getByRole("link", { name: /^Held in/ }).click();
  await expect(lab.context).toContainText("Audit order 8.");
  await expect(bar).toContainText("Held before the reply");
  await hold.click();
  expect(await reply).toMatchObject([{ input: { order: 8 } }]);
  await bar.getByRole("link", { name: "Main session" }).click();
  await expect(bar.getByRole("button", { name: "1 linked session" })).toBeVisible();

  await recorder.interrupt();
  await expect(bar).toContainText("Recording ended");
  await expect(hold).toBeHidden();
  await expect(lab.message).toBeVisible();
  await expect(lab.control("Continue: answer the tool by hand")).toBeEnabled();
  await checkScreen(page, "recording-ended");
  await page.goto(glassbox.url);
  await expect(listed).toHaveCount(1);
  await page.getByText("1 linked session").click();
  await expect(page.getByRole("link", { name: /Audit order 8/ })).toBeVisible();
  await checkScreen(page, "recording-home");
});
