import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { checkScreen, expect, test } from "./support/fixtures";

const times = (n: number, text: string) => Array.from({ length: n }, () => ({ text }));
const salad = "Bring a chickpea salad, bread and fruit, so that every guest can eat everything.";
const chicken = "Bring cold roast chicken, bread and fruit.";
const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

test("a guess is scored, Why? finds the card, and a comparison confirms it", async ({ page, lab, double }) => {
  await lab.add("Two of my guests are vegetarian.", "We meet at the lake at noon.", "What should I cook?");
  await lab.control("Predict first").click();
  await lab.dialog.getByLabel("Which words?").fill("Chickpea");
  await lab.dialog.getByRole("radio", { name: /Very sure/ }).check();
  await lab.button("Lock in my guess").click();
  await expect(lab.controls).toContainText("Your guess: it will say “Chickpea” (90% sure)");
  await double.queue({ text: salad });
  await lab.press(/^Continue/);
  await expect(lab.step(4)).toContainText("You were right. Found “chickpea”.");

  await lab.step(4).getByRole("button", { name: "Why?" }).click();
  await expect(lab.dialog.getByRole("status", { name: "What it will take" })).toHaveText(
    /^At most \d+ model calls and \$[\d.]+\. One plain cause: ~\d+ model calls · ~[\d,]+ tokens · ~\$[\d.]+ · ~\d+ seconds?$/,
  );
  await region(page, "The answer").getByText("chickpea").click();
  await expect(lab.dialog.getByLabel("Words to explain")).toHaveValue("chickpea");
  await checkScreen(page, "experiments-why-ask");
  await double.rules([{ ifHolds: ["vegetarian"], reply: { text: salad } }, { reply: { text: chicken } }]);
  await lab.button("Find out why").click();
  const why = region(page, "Why “chickpea”?");
  await expect(why).toContainText("One cause found.");
  await expect(why.getByRole("list", { name: "Causes" }).getByRole("listitem")).toHaveText([
    /^Card 1 \(a message\).*vegetarian.*With it, 5 of 5 fresh runs said “chickpea”. Without it, 0 of 5 did./,
  ]);
  await expect(why).toContainText("kept the question");
  await expect(lab.card("vegetarian")).toContainText("Causes “chickpea”");
  await expect(lab.status).toContainText(`${(await double.requests()).length} model calls`);
  await lab.holds(lab.context, ["vegetarian", "lake", "cook", "chickpea salad"]);
  await why.getByText("The replies and the exact requests").click();
  await checkScreen(page, "experiments-why");
  await why.getByRole("button", { name: "The request without it" }).click();
  await expect(lab.dialog).toContainText("lake");
  await expect(lab.dialog).not.toContainText("vegetarian");
  await page.keyboard.press("Escape");

  await lab.slash("branch no diet note");
  await expect(lab.button("Branch: no diet note")).toBeVisible();
  await lab.moveOffstage("vegetarian");
  await double.queue({ text: chicken });
  await lab.press("Retry step");
  await lab.tab("Branches").click();
  await expect(region(page, "Branch tree")).toContainText(
    "after step 4Took out your message: “Two of my guests are vegetarian.”",
  );
  await checkScreen(page, "experiments-tree");
  await region(page, "Branch no diet note").getByRole("button", { name: "Compare" }).click();
  await expect(region(page, "What went in")).toContainText("Only A saw your messageTwo of my guests");
  await expect(region(page, "What came out").locator("ins").first()).toContainText("cold roast chicken");
  await page.getByLabel("Words to count").fill("chicken");
  await page.getByRole("radio", { name: "1", exact: true }).check();
  await expect(region(page, "Comparison")).toContainText("It takes at least 5 runs.");
  await page.getByRole("radio", { name: "5", exact: true }).check();
  await expect(page.getByRole("status", { name: "What it will take" })).toContainText("10 model calls");
  await double.queue(...times(5, salad), ...times(5, chicken));
  await lab.button("Run both sides").click();
  await expect(region(page, "Compare ×5")).toContainText("A real difference");
  await page.emulateMedia({ colorScheme: "dark" });
  await checkScreen(page, "experiments-compare");

  await page.reload();
  await expect(why).toContainText("One cause found.");
});

test("Why? marks two lines of which either is enough, and a fix changes both", async ({ page, lab, double }) => {
  const sum = (expression: string) => ({ calls: [{ name: "calculator", args: JSON.stringify({ expression }) }] });
  const instructions = page.getByRole("textbox", { name: "Instructions" });
  await instructions.fill("You work in a shop.\nBe polite.\nGive every amount in cents.\nSign off as Sam.");
  await lab.add("We open at nine. Our till counts in cents only. We close at five.", "It is raining.");
  const rules = [{ ifHolds: ["in cents"], reply: sum("4999*2") }, { reply: sum("49.99*2") }];
  await double.rules(rules);
  await lab.ask("What do two at $49.99 cost?");
  await lab.button("Why?").click();
  await lab.button('expression = "4999*2"').click();
  await checkScreen(page, "experiments-why-value");
  // The first request that lacks only the later cards is held, to look at the search under way.
  await double.rules([
    { ifHolds: ["raining"], reply: sum("4999*2") },
    { ifHolds: ["in cents"], reply: { ...sum("4999*2"), text: "One moment.", hold: true } },
    ...rules,
  ]);
  await lab.button("Find out why").click();
  const why = region(page, 'Why calculator with expression = "4999*2"?');
  await expect(why).toContainText(/Searching….*Suspects: \d+ of \d+ passages/);
  await expect.poll(double.lastBody).toMatch(/^(?!.*raining).*in cents/s);
  await checkScreen(page, "experiments-why-searching");
  await double.rules(rules);
  await double.release();

  await expect(why).toContainText("2 causes found, and any one is enough.");
  await expect(why.getByRole("listitem").first()).toContainText("Line 3 of the instructions came first");
  await expect(why.locator("blockquote mark")).toHaveText([
    "Give every amount in cents.",
    "Our till counts in cents only.",
  ]);
  await expect(lab.card("till").locator("mark")).toHaveText("Our till counts in cents only.");
  await checkScreen(page, "experiments-why-either");
  await region(page, "Instructions").getByRole("button", { name: "Give every amount in cents." }).click();
  const selected = (box: HTMLTextAreaElement) => box.value.slice(box.selectionStart, box.selectionEnd);
  expect(await instructions.evaluate(selected)).toBe("Give every amount in cents.");

  await lab.button("Fix this").click();
  await lab.dialog.getByLabel("New text").first().fill("Give every amount in dollars.");
  await lab.dialog.getByRole("button", { name: "Leave it out" }).last().click();
  await checkScreen(page, "experiments-fix-ask");
  await lab.button("Try the fix").click();
  const fix = region(page, "Before and after");
  await expect(fix).toContainText("The fix works.");
  await expect(fix).toContainText("-Give every amount in cents.+Give every amount in dollars.");
  await expect(lab.button("Branch: fix")).toBeVisible();
  await expect(instructions).toHaveValue(/in dollars/);
  await lab.holds(lab.context, ["We open at nine. We close at five.", "raining", "two at"]);
  await checkScreen(page, "experiments-fix");
  await page.setViewportSize({ width: 390, height: 844 });
  await page.emulateMedia({ colorScheme: "dark" });
  await fix.scrollIntoViewIfNeeded();
  await checkScreen(page, "experiments-fix-phone");
  await lab.button("Back to the branch without it").click();
  await expect(lab.button("Go to that branch")).toBeVisible();
});

test("a Why? that the first release stored still opens", async ({ page, lab, glassbox }) => {
  const file = readFileSync("internal/feature/importer/testdata/exports/1.export", "utf8");
  const { sessionId } = await glassbox.api("POST", "/api/sessions/import", file);
  await lab.open(`${glassbox.url}/session/${sessionId}`);
  const rows = region(page, "Why “Eggs”?").getByRole("listitem");
  await expect(rows).toHaveText(Array(4).fill(/^Without .* within noise 8 of 8/s));
  await rows.last().scrollIntoViewIfNeeded();
  await checkScreen(page, "experiments-why-earlier");
});

test("runs are counted by whole words or an argument, and unlike answers stay apart", async ({ page, lab, double }) => {
  const long = (word: string) => `${"I know the way. ".repeat(40)}Turn it ${word}. ${"That is all. ".repeat(40)}`;
  await double.queue({ text: long("on") });
  await lab.ask("On or off?");
  await lab.button("Run ×N").click();
  await lab.dialog.getByLabel("Words to count").fill("no|off");
  await page.reload();
  await lab.button("Run ×N").click();
  await expect(lab.dialog.getByLabel("Words to count")).toHaveValue("no|off");
  await double.queue({ status: 401 });
  await lab.button("Run it again").click();
  await expect(region(page, "Run ×5")).toContainText("Stopped after");
  await double.queue(...times(3, long("on")), ...times(2, long("off")));
  await lab.button("Start it afresh").click();
  const runs = region(page, "Run ×5").last();
  await expect(runs).toContainText("The same question got 2 different answers.");
  await expect(runs).toContainText("2 of 5 runs said “no” or “off”.");
  await expect(runs.locator("ins, mark")).toHaveText(["on", "off"]);
  await expect(runs.getByRole("listitem")).toHaveText([/^3 of 5.*Does not count/, /^2 of 5.*Counts\. Found “off”/]);
  await checkScreen(page, "experiments-differences");

  await lab.button("Why?").click();
  await lab.dialog.getByRole("radio", { name: "ask for a tool", exact: true }).check();
  await lab.dialog.getByRole("radio", { name: "calculator" }).check();
  await lab.dialog.getByLabel("With the argument").fill("expression");
  await lab.dialog.getByLabel("Set to exactly").fill("1+1");
  await checkScreen(page, "experiments-argument");
  await lab.button("Find out why").click();
  const why = region(page, 'Why calculator with expression = "1+1"?');
  await expect(why).toContainText("Not found: that never came back.");
  await expect(why).toContainText("10 model calls");
});

test.describe("on a phone, with a local model", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true });

  test("runs can be cancelled, tokens read, and a free guess judged", async ({ page, lab, double }) => {
    await double.configure({ llama: true, open: true });
    await lab.chooseModel("llamacpp/double-chat");
    await lab.slash("predict");
    await lab.dialog.getByRole("radio", { name: "do something else" }).tap();
    await lab.dialog.getByLabel("What will it do?").fill("it will pick <b>red</b>");
    await page.keyboard.press("Enter");
    await expect(lab.dialog).toBeHidden();
    await lab.ask("Pick a colour.");
    await expect(lab.step(2)).toContainText("You predicted: it will pick <b>red</b>");
    await lab.button("Partly").tap();
    await lab.button("My predictions").tap();
    await expect(lab.dialog).toContainText("When 70% sure: 0 of 1 right, and 1 partly");
    await checkScreen(page, "experiments-record");
    await page.keyboard.press("Escape");

    await lab.button("Run ×N").tap();
    await expect(lab.dialog.getByRole("status", { name: "What it will take" })).toContainText(/^3 model calls.*free/);
    await lab.dialog.getByRole("radio", { name: "5", exact: true }).tap();
    await expect(lab.dialog).toContainText("5 model calls");
    await double.queue({ text: "Red." }, { text: "Blue." }, { text: "red" }, { text: "Green now", hold: true });
    await lab.button("Run it again").tap();
    await expect(lab.controls).toContainText("3 of 5 calls");
    await expect(region(page, "Run ×5").getByRole("listitem")).toHaveText([/^2 of 3Red\./, /^1 of 3Blue\./]);
    await checkScreen(page, "experiments-repeat");
    await lab.button("Cancel the experiment").tap();
    await expect(region(page, "Run ×5")).toContainText("Cancelled after 3 of 5 calls.");

    await lab.button("Tokens").tap();
    await expect(region(page, "The prompt in tokens")).toContainText("Pick a colour.");
    await checkScreen(page, "experiments-prompt");
    await double.queue({ text: "I like red best." });
    await lab.button("Colour a new answer").tap();
    const tokens = page.getByRole("listbox", { name: "The answer's tokens" });
    await expect(tokens).toHaveText("I like red best.");
    await tokens.press("Home");
    await expect(page.getByRole("list", { name: "What could have come here" }).getByRole("listitem")).toHaveText([
      "I␣50%picked",
      "␣perhaps25%",
    ]);
    await checkScreen(page, "experiments-tokens");
  });
});
