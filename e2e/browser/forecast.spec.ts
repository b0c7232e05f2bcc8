import type { Route } from "@playwright/test";
import { checkScreen, expect, refusedWith, test } from "./support/fixtures";
import { notes, seed } from "./support/socket";

const rules = "The park opens at seven and shuts at dusk. ".repeat(80);
const forecasts = "**/forecast?*";

test("the context shows how far the cache should reach and what cut it, and the step what came true", async ({
  page,
  lab,
}) => {
  const rows = lab.context.getByRole("listitem");
  const outlook = lab.button(/^next step:/);
  await lab.add("Apples");
  await expect(outlook).toHaveText("next step: too short to cache");
  await outlook.click();
  await expect(lab.meter).toContainText(/caches only from 512 tokens.*Estimated from the text alone/);
  await lab.add(rules);
  await expect(outlook).toHaveText("next step: cache cold");

  await lab.ask("Bread");
  await expect(outlook).toHaveText(/^next step: ~[\d,]+ cached · ~\d+ new$/);
  await expect(lab.meter).toContainText("Estimated from this model's earlier counts");
  await expect(rows.nth(3)).toHaveText(/^The cache should reach to hereAgent/);
  const promised = /~([\d,]+) cached/.exec(await outlook.innerText())?.[1];
  await lab.ask("Cheese");
  await expect(lab.step(6)).toContainText(new RegExp(`\\([1-9][\\d,]+ cached, ~${promised} forecast\\)`));

  await lab.forecast();
  const full = await lab.tokens();
  await lab.carry(lab.card("Bread"), lab.offstage);
  await expect.poll(lab.tokens).toBeLessThan(full);
  await expect(outlook).toBeHidden();
  await expect(page.getByText("The cache should reach")).toBeHidden();
  await lab.drop();
  await expect(rows.nth(2)).toHaveText(/^The cache is cut here: a card was moved out. What is above.*either.Agent/);
  await expect(rows.nth(2).getByText("The cache is cut")).toBeVisible();

  await lab.instructions.fill("It is now 14:05.");
  await expect(rows.first()).toContainText("The instructions changed");
  await expect(outlook).toHaveText("next step: cache lost");
  await expect(page.getByRole("region", { name: "Instructions" })).toContainText("hold a clock time (14:05)");
  await checkScreen(page, "cache-lost");
});

test("an exact count has no tilde, until anything changes", async ({ page, lab, double }) => {
  const total = page.getByTestId("meter-total");
  await lab.add("Apples", "Bread");
  await expect(total).toHaveText(/^~/);
  await lab.button("Count exactly").click();
  await expect(total).toHaveText(/^\d+$/);
  await expect(lab.meter).toContainText("Counted exactly");
  expect(await double.requests()).toEqual([]);
  const counted = await lab.tokens();

  await lab.carry(lab.card("Apples"), lab.offstage);
  await expect(total).toHaveText(/^~/);
  await page.keyboard.press("Escape");
  await lab.drop();
  await lab.press("Continue: call the model");
  await expect(lab.step(3)).toContainText(`${counted} in`);
  await expect(total).toHaveText(/^~/);
});

test("forecasts are asked for one at a time, and a late or failed one is not shown", async ({
  page,
  lab,
  expectError,
}) => {
  expectError(refusedWith(500));
  const outlook = lab.button(/^next step:/);
  await lab.forecast();
  const held: Route[] = [];
  await page.route(forecasts, (route) => void held.push(route));
  await lab.add("First");
  await expect.poll(() => held.length).toBe(1);
  const late = await held[0]?.fetch();
  await seed(page, lab.sessionId, notes(5));
  await expect(lab.card("Note 5.")).toBeVisible();
  expect(held).toHaveLength(1);
  await held[0]?.fulfill({ response: late });
  await expect.poll(() => held.length).toBe(2);
  await expect(outlook).toBeHidden();

  await held[1]?.fulfill({ status: 500 });
  await expect(page.getByText("next step:")).toHaveCount(0);
  await expect(lab.card("First")).toContainText(/~[1-9]/);
  await page.unroute(forecasts);
  await lab.add("Last");
  await lab.forecast();
});

test("a warm cache is looked at again as time passes", async ({ page, lab }) => {
  await page.clock.install();
  await lab.ask(rules);
  await expect(lab.button(/^next step:/)).toContainText("cached");
  // The server's clock cannot be moved, so its answer is aged on the way.
  await page.route(forecasts, async (route) => {
    const forecast = await (await route.fetch()).json();
    await route.fulfill({ json: { ...forecast, cache: { tokens: 0, reason: "expired", message: "Expired." } } });
  });
  await page.clock.fastForward("06:00");
  await expect(lab.button(/^next step:/)).toHaveText("next step: cache expired");
});

test("sizes stay put and add up, a summary follows its cards' edits, and a branch shows its own spending", async ({
  page,
  lab,
  double,
}) => {
  const sum = page.getByTestId("meter-sum");
  const parts = async () => {
    await lab.forecast();
    const [instructions = 0, tools = 0, cards = 0, overhead = 0] = (await sum.innerText())
      .split(/(?=[+−])/)
      .map((part) => Number(part.replace(/\D/g, "")) * (part.startsWith("−") ? -1 : 1));
    expect(instructions + tools + cards + overhead).toBe(await lab.tokens());
    return [instructions, tools];
  };
  await lab.add(rules);
  const first = await parts();
  await double.queue({ text: "No" }, { text: "Open by day." });
  await lab.ask("Is it open at night?");
  expect(await parts()).toEqual(first);
  await expect(lab.context.getByRole("listitem").last()).toContainText(/~5 No/);

  await lab.slash("branch shorter");
  await expect(lab.button("Branch: shorter")).toBeVisible();
  await lab.card("The park").click();
  await lab.button("Summarize").click();
  await expect(lab.step(4)).toContainText(/saves ~\d{3} tokens. Check/);
  await lab.card("The park").focus();
  await page.keyboard.press("e");
  await lab.dialog.getByRole("textbox").fill("The park has shut for good, and nobody knows if it will open again.");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(lab.step(4)).toContainText(/saves ~\d\d? tokens. 1 of its cards was edited since/);
  await lab.button("Replace the card with it").click();
  await lab.holds(lab.context, ["Open by day.", "Is it open", "No"]);
  expect(await parts()).toEqual(first);

  await lab.button("Branch: shorter").click();
  const spending = /([\d,]+) tokens · \$0\.\d+/;
  const branches = page.getByRole("menuitemradio");
  await expect(branches).toHaveText([spending, spending]);
  const own = (await branches.allInnerTexts()).map((text) => spending.exec(text)?.[0] ?? "");
  expect(own[0]).not.toBe(own[1]);
  await checkScreen(page, "branch-spending");
  await page.keyboard.press("Escape");
  await lab.slash("tree");
  await expect(page.getByRole("region", { name: "Branch shorter" })).toContainText(own[1] ?? "");
  await checkScreen(page, "tree-spending");
  await page.setViewportSize({ width: 390, height: 800 });
  await lab.tab("Cards").click();
  await expect(sum).toBeVisible();
  await checkScreen(page, "meter-sum-narrow");
});
