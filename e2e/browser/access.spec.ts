import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import { LabPage } from "./support/lab-page";
import { ResearchPage } from "./support/research-page";
import { mark, showOriginal, translate, wordsOn } from "./support/translator";

/** Collects all that is given to a screen reader to say. */
async function listen(page: Page): Promise<() => Promise<string[]>> {
  const heard = await page.evaluateHandle(() => {
    const lines: string[] = [];
    new MutationObserver((changes) => {
      for (const node of changes.flatMap((change) => [...change.addedNodes]))
        if (node instanceof Element && node.matches("[aria-live] > [data-spoken]")) lines.push(node.textContent);
    }).observe(document.body, { subtree: true, childList: true });
    return lines;
  });
  return () => heard.jsonValue();
}

test("a translated lab keeps up with a plain one, and a screen reader hears each step once", async ({
  page,
  lab,
  double,
}) => {
  const twin = new LabPage(await page.context().newPage());
  await translate(twin.page, { reorder: true });
  await twin.open(page.url());
  const heard = await listen(page);
  const textOf = async ({ page }: LabPage) => (await page.locator("main").textContent())?.replaceAll(mark, "") ?? "";
  // The order of the words is the translator's, but a stale or a lost word would change the letters.
  const letters = async (of: LabPage) => [...(await textOf(of))].sort().join("");
  const agree = (read = letters) => expect(async () => expect(await read(twin)).toBe(await read(lab))).toPass();

  await double.queue({ calls: [{ name: "calculator", args: '{"expression":"23*37"}' }] });
  await lab.ask("Multiply for me");
  await agree();
  await lab.press("Continue: run calculator");
  await double.queue({ text: "It is **851**, by `23*37`.\n\nThat is *all* there is to it.", hold: true });
  await lab.control("Continue: call the model").click();
  await expect(lab.control("Stop")).toBeEnabled();
  await lab.control("Stop").focus();
  await double.release();
  await lab.saved();
  await expect(lab.controls, "the focus, once Stop has gone").toBeFocused();
  await agree();
  await lab.moveOffstage("Multiply for me");
  await expect(lab.card("Multiply for me")).toBeFocused();
  expect(await heard()).toEqual([
    'Step 2: The model asked for a tool. calculator(expression: "23*37").',
    "Step 3: The tool ran. calculator returned: 851.",
    "Step 4: The model answered. It is 851, by 23*37. That is all there is to it.",
    "Moved 1 card offstage.",
  ]);

  const { translated, kept } = await wordsOn(twin.page);
  expect(translated).toContain("Retry step");
  for (const exact of ["Multiply for me", "calculator(", "23*37"]) expect(kept).toContain(exact);
  expect(await twin.page.locator("[data-card-face] [dir=auto], code").allTextContents()).not.toContainEqual(
    expect.stringContaining(mark),
  );

  await showOriginal(twin.page);
  await double.queue({ text: "Still 851." });
  await twin.press("Retry step");
  await page.reload();
  await agree(textOf);
});

test.describe("in a class", () => {
  test.use({ firstScreen: true });

  test("joining, home, the lessons, research and a cell work translated", async ({ page, glassbox, double }) => {
    const rules = { name: "7B", surfaces: ["research", "lessons", "lab", "cells"] };
    const { code } = await glassbox.api("POST", "/api/classes", JSON.stringify(rules));
    const [lab, student] = [new LabPage(page), new ResearchPage(page)];
    const main = page.getByRole("main");
    await translate(page);
    await page.goto(`${glassbox.url}/join`);
    await page.getByLabel("Code").fill(code);
    await lab.button("Come in").click();
    await lab.button("I understand").click();

    await page.goto(`${glassbox.url}/research`);
    await student.button("Start a new question").click();
    await student.box("My question").fill("Why do rivers flood?");
    await student.box("What I think right now").fill("I think it is the rain.");
    await expect(student.region("Checkpoints")).toContainText("Ready for first pass");
    await student.next(2);
    const heard = await listen(page);
    await double.queue({ text: "What could you look up first?" });
    await student.button("Ask the guide for a plan").click();
    await expect(main).toContainText("What could you look up first?");
    expect(await heard()).toEqual(["The guide has replied. What could you look up first?"]);

    await page.goto(`${glassbox.url}/lessons`);
    await expect(main).toContainText("The forgotten fact");
    await page.getByRole("link", { name: "Glassbox" }).click();
    await lab.button("Start a session").click();
    await double.queue({ text: '```js\nlet pet = "dog";\nconsole.log(pet);\n```' });
    await lab.ask("Show me a variable");
    await lab.button("Run this").click();
    const cell = page.getByRole("region", { name: "Code cell" });
    await expect(cell).toContainText("Run 1 finished");
    await cell.getByRole("button", { name: "Run", exact: true }).click();
    await expect(cell).toContainText("Run 2 finished");
    expect(await cell.getByRole("region", { name: "Output" }).textContent()).toBe("dog\n");
    expect((await wordsOn(page)).translated).not.toContain("console.log");
  });
});
