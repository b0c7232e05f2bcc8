import { checkScreen, expect, test } from "./support/fixtures";
import { looks } from "./support/looks";

test.use({ env: { ANTHROPIC_API_KEY: "" } });

test("a learner with lessons alone predicts, types and mends on a phone", async ({ browser, glassbox }) => {
  const link = await glassbox.api("POST", "/api/classes", JSON.stringify({ name: "Year 7", surfaces: ["lessons"] }));
  await using page = await browser.newPage(looks.phone);
  await page.goto(glassbox.url + link.path);
  await page.goto(`${glassbox.url}/lessons/swap`);
  const lesson = page.getByRole("region", { name: "Lesson", exact: true });
  const cell = page.getByRole("region", { name: "Code cell" });
  const run = () => cell.getByRole("button", { name: "Run", exact: true }).tap();
  const predict = async (output: string) => {
    await cell.getByLabel("What will it print?").fill(output);
    await checkScreen(page, "cell-lesson-predict");
    await run();
  };
  await predict("dog cat");
  await expect(cell.getByRole("region", { name: "Output" })).toHaveText("dog dog");
  await lesson.getByRole("radio", { name: "Line 3" }).check();
  await checkScreen(page, "cell-lesson-choice");
  await lesson.getByRole("button", { name: "Check my answer" }).tap();
  await expect(cell).toContainText("Program 2");
  await predict("frog frog fish");
  await expect(cell.getByRole("region", { name: "You predicted this" })).toBeVisible();
  await cell.getByRole("button", { name: "Open this task’s program" }).tap();

  await cell.getByText("left = right;").tap();
  await page.keyboard.press("Home");
  await page.keyboard.insertText("const spare = left; left = right; right = spare; /*");
  await cell.getByText("right = left;").tap();
  await page.keyboard.press("End");
  await page.keyboard.insertText("*/");
  await run();
  for (const [question, pet] of [
    ["First pet?", "cat"],
    ["Second pet?", "dog"],
  ] as const) {
    await expect(cell.getByRole("region", { name: "Output" })).toContainText(question);
    await expect(cell.getByLabel("Your answer to the program")).toBeFocused();
    await page.keyboard.type(pet);
    await checkScreen(page, "cell-lesson-asking");
    await page.keyboard.press("Enter");
  }
  await expect(cell.getByRole("region", { name: "Output" })).toHaveText("First pet? cat\nSecond pet? dog\ndog cat");
  await expect(lesson).toContainText("Task 4 done.");
});

test("a turtle's picture follows the trace, and what it writes stays text", async ({ page, lab }) => {
  const cell = page.getByRole("region", { name: "Code cell" });
  await lab.control("Code cell").click();
  await cell.getByRole("textbox", { name: "Code", exact: true }).click();
  await page.keyboard.insertText("turtle.forward(100);\nturtle.left(90);\nturtle.forward(50);\nturtle.write('<b>');");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(cell.getByRole("img", { name: "2 straight lines in black" })).toHaveText("<b>");
  await cell.getByRole("tab", { name: "Step through" }).click();
  await cell.getByRole("slider").fill("3");
  await expect(cell.getByRole("figure").locator("polyline")).toHaveCount(1);
  await expect(cell.getByRole("figure")).toHaveText("The turtle is at (100, 0), heading 90° (up).");
  await checkScreen(page, "cell-turtle");
});
