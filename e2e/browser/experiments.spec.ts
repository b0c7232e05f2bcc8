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
    /^50 model calls · ~[\d,]+ tokens · ~\$[\d.]+ · ~\d+ seconds?$/,
  );
  await region(page, "The answer").getByText("chickpea").click();
  await expect(lab.dialog.getByLabel("Words to explain")).toHaveValue("chickpea");
  await checkScreen(page, "experiments-why-ask");
  // Unchanged, then without the instructions, and without each card in turn.
  await double.queue(...times(20, salad), ...times(10, chicken), ...times(18, salad), ...times(2, chicken));
  await lab.button("Find out why").click();
  const why = region(page, "Why “chickpea”?");
  await expect(why).toContainText("One card matters.");
  await expect(why.getByRole("listitem")).toHaveText([
    /instructions.*within noise 10 of 10/,
    /vegetarian.*causes it 0 of 10/,
    /lake.*within noise 10 of 10/,
    /cook.*within noise 8 of 10/,
  ]);
  await expect(lab.card("vegetarian")).toContainText("Causes “chickpea”");
  await expect(lab.status).toContainText("51 model calls");
  await lab.holds(lab.context, ["vegetarian", "lake", "cook", "chickpea salad"]);
  await why.getByText("causes it").click();
  await checkScreen(page, "experiments-why");
  await why.getByRole("button", { name: "What it saw in these runs" }).click();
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
  await expect(why).toContainText("One card matters.");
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
  await expect(why).toContainText("That never came back.");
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
