import { checkScreen, expect, test } from "./support/fixtures";
import { providerKey } from "./support/programs";

const [claude, chat] = ["anthropic/claude-sonnet-5-5", "compatible/double-chat"];
const sum = { name: "calculator", args: '{"expression":"6*7"}' };

test.use({ env: { COMPATIBLE_API_KEY: providerKey, LLAMACPP_API_KEY: providerKey, GROQ_API_KEY: providerKey } });

test("the picker searches hundreds of models, and mends a mistyped name", async ({ page, lab, expectError }) => {
  expectError(/status of 4\d\d/);
  await page.route("**/api/models", async (route) => {
    const list = await (await route.fetch()).json();
    const many = Array.from({ length: 600 }, (_, n) => ({ name: `openrouter/lab/model-${n}`, window: 0 }));
    many.unshift({ name: "openrouter/lab/old", window: 8000, notice: "It retires soon." } as (typeof many)[0]);
    await route.fulfill({ json: { ...list, models: [...list.models, ...many] } });
  });
  const search = lab.dialog.getByRole("combobox");
  const group = (name: string) => lab.dialog.getByRole("group", { name }).getByRole("option");
  await lab.button(/^Model: /).click();
  await expect(group("Anthropic").first()).toHaveText(
    /sonnet-5-5 \(in use\) sees pictures, effort setting 1M window · \$2 in, \$10 out/,
  );
  await expect(group("Any Chat Completions server").first()).toContainText("price unknown");
  await expect(group("llama.cpp").first()).toContainText("free");
  await expect(group("OpenRouter").first()).toContainText("It retires soon.");
  await expect(group("OpenRouter")).toHaveCount(7);
  await checkScreen(page, "many-models");
  await group("OpenRouter").getByText("Show more (595 left)").click();
  await expect(group("OpenRouter")).toHaveCount(57);
  await search.fill("router 599");
  await expect(lab.dialog.getByRole("option")).toHaveText([/model-599.*window unknown/]);

  await search.fill("anthropic/claude-opsu-5-5");
  await search.press("Enter");
  await expect(lab.dialog.getByRole("alert")).toContainText("claude-opsu-5-5");
  await expect(group("Nearest names").first()).toContainText("anthropic/claude-opus-5-5");
  await checkScreen(page, "mistyped-model");
  await search.press("Enter");
  await expect(lab.button("Model: anthropic/claude-opus-5-5")).toBeFocused();
});

test("a switch says what is dropped, and settings follow what the model takes", async ({ page, lab, double }) => {
  const field = (name: string) => lab.dialog.getByLabel(name, { exact: true });
  await lab.slash("settings");
  await field("Effort").selectOption("low");
  await field("Output limit").fill("2000");
  await expect(field("Temperature")).toHaveCount(0);
  await lab.button("Save settings").click();
  await double.queue({ reasoning: "Let me think.", text: "Hello." });
  await lab.ask("Hi");
  expect(await double.lastBody()).toMatch(/"effort":"low"/);
  expect(JSON.parse(await double.lastBody()).max_tokens).toBe(2000);

  await lab.chooseModel(chat);
  const notice = lab.controls.getByRole("status").filter({ hasText: `Switched to ${chat}` });
  await expect(notice.getByText("The cache starts cold")).toBeVisible();
  await expect(notice).toContainText(/reasoning/);
  await expect(lab.card("Let me think.")).toContainText("not sent");
  await expect(notice).toContainText('"low" was not sent');
  await expect(lab.button("Count exactly")).toHaveCount(0);
  await checkScreen(page, "switched");

  await lab.button(/^Model: /).click();
  await expect(lab.dialog).toContainText("effort low, output limit 2,000");
  await lab.button("Model settings").click();
  await field("Temperature").fill("0");
  await expect(field("Effort")).toHaveCount(0);
  await checkScreen(page, "model-settings");
  await lab.button("Clear the effort").click();
  await lab.button("Save settings").click();
  await expect(notice).not.toContainText("was not sent");
  await lab.ask("Again");
  expect(JSON.parse(await double.lastBody())).toMatchObject({ model: "double-chat", temperature: 0 });
  await expect(notice).toHaveCount(0);
});

test("a budget stops a call, also in mid-run, and is raised with nothing lost", async ({ page, lab, double }) => {
  const refusal = lab.controls.getByRole("alert");
  const raise = async (label: string, value: string) => {
    await lab.control("Raise the budget").click();
    await lab.dialog.getByLabel(label).fill(value);
    await page.keyboard.press("Enter");
    await expect(lab.dialog).toBeHidden();
    await expect(refusal).toHaveCount(0);
  };
  await lab.button("no budget").click();
  await lab.dialog.getByLabel("Tokens").fill("10");
  await lab.button("Save budget").click();
  await page.getByRole("switch", { name: "Continue through tools" }).click();
  await double.queue({ calls: [sum] });
  await lab.ask("Six sevens?");
  await expect(refusal).toContainText("of its budget of 10,");
  await expect(lab.button(/^budget [\d.]+K? of 10 tokens$/)).toHaveAttribute("data-level", "red");
  await page.reload();
  await expect(refusal).toContainText("of its budget of 10,");
  await lab.message.fill("A draft");
  await checkScreen(page, "over-budget");
  await raise("Tokens", "");
  await expect(lab.message).toHaveValue("A draft");

  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("budget\n");
  await lab.dialog.getByLabel("US dollars").fill("0.0001");
  await lab.button("Save budget").click();
  await lab.ask("A draft");
  await expect(refusal).toContainText("of its budget of $0.0001");
  await expect(lab.card("A draft")).toBeVisible();
  expect(await double.requests()).toHaveLength(1);
  await raise("US dollars", "0.5");
  await lab.press("Continue: call the model");
  await expect(lab.step(5)).toContainText("Hello from the double.");
  await lab.button(/^budget \$0\.\d+ of \$0\.50$/).click();
  await lab.button("Remove budget").click();
  await expect(lab.button("no budget")).toBeVisible();
});

test("a failed step offers what fits its cause", async ({ page, lab, double }) => {
  const step = lab.step(3);
  const offer = (name: string) => step.getByRole("button", { name });
  await double.queue(
    { status: 400, error: "prompt is too long" },
    { status: 402, error: "No credit." },
    { status: 404, error: "No such model." },
    { status: 401, error: "Bad key." },
  );
  await lab.add("A long story. ".repeat(30));
  await lab.ask("Short");
  await expect(step).toContainText("The context is too big");
  await checkScreen(page, "overflow");
  await offer("Find the largest card").click();
  await expect(lab.card("A long story")).toBeFocused();

  for (const headline of ["credit is used up", "has no such model"]) {
    await lab.press("Retry step");
    await expect(step.getByRole("heading")).toContainText(headline);
    await offer("Choose a model").click();
    await expect(lab.dialog.getByRole("listbox", { name: "Models" })).toBeVisible();
    await page.keyboard.press("Escape");
  }

  await lab.chooseModel("anthropic/claude-opus-5-5");
  await lab.press("Retry step");
  await offer("Set up a model").click();
  await lab.dialog.getByLabel("Key", { exact: true }).fill(providerKey);
  await lab.button("Check and save").click();
  await expect(lab.dialog).toBeHidden();
  await lab.press("Retry step");
  expect(JSON.parse(await double.lastBody()).model).toBe("claude-opus-5-5");
});

test.describe("with a fallback model", () => {
  test.use({ env: { COMPATIBLE_API_KEY: providerKey, GLASSBOX_FALLBACK_MODEL: chat } });

  test("the step says who answered, and why", async ({ page, lab, double }) => {
    await double.queue({ status: 402, error: "No credit." }, { text: "Standing in." });
    await lab.ask("Hello");
    await expect(lab.step(2).getByRole("heading")).toHaveText("The fallback model answered");
    await expect(lab.step(2)).toContainText(new RegExp(`${chat} stood in for ${claude}.*No credit.*Standing in`));
    await lab.forecast();
    await expect(lab.controls).not.toContainText("Switched to");
    await checkScreen(page, "fallback");
  });
});
