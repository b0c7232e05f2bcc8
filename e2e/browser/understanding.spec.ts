import { checkScreen, expect, openHome, refusedWith, test } from "./support/fixtures";
import { LabPage } from "./support/lab-page";

test("a teacher builds a lesson, loses nothing, plays it and takes the check", async ({
  page,
  glassbox,
  expectError,
}) => {
  test.slow();
  const lab = new LabPage(page);
  const task = (n: number) => page.getByRole("region", { name: `Task ${n}` });
  const lesson = page.getByRole("region", { name: "Lesson", exact: true });
  await openHome(page, glassbox);
  await page.goto(`${glassbox.url}/lesson-builder`);
  await page.getByLabel("Title").fill("Leaves");
  await lab.button("A message").click();
  await page.getByLabel("Text", { exact: true }).fill("What colour is a leaf?");
  await lab.button("Written answer").click();
  await task(1).getByLabel("The question").fill("Why?");
  await lab.button("A cell’s result").click();
  await task(2).getByLabel("What should the learner do?").fill("Make it print 2.");
  await task(2).getByLabel("The code that the cell starts with").fill("console.log(1)");
  await task(2).getByLabel("Or they change it until it prints").fill("2");
  await lab.button("Multiple choice").click();
  await task(3).getByLabel("The question").fill("Which colour?");
  await task(3).getByLabel("Choice 1", { exact: true }).fill("Red");
  await task(3).getByLabel("Choice 3", { exact: true }).fill("Green");
  await task(3).getByRole("button", { name: "Add a hint" }).click();
  await task(3).getByLabel("Hint 1", { exact: true }).fill("Think of grass.");
  await lab.button("Move up: Task 3").click();
  await page.keyboard.press("Enter");

  expectError(refusedWith(400));
  await lab.button("Save and play").click();
  await expect(page.getByRole("alert").filter({ hasText: "Task 1 needs its right answer" })).toBeVisible();
  await page.reload();
  await task(1).getByLabel("Choice 3 is right").check();
  await checkScreen(page, "builder");
  await lab.button("Save and play").click();

  await lesson.getByLabel("Red").check();
  await lab.button("Check my answer").click();
  await expect(lesson).toContainText("That is not the one");
  await checkScreen(page, "builder-choice");
  await lesson.getByLabel("Green").check();
  await lab.button("Check my answer").click();
  await expect(lesson).toContainText("Your first guess was not right.");
  await lesson.getByLabel("Your answer").fill("Chlorophyll.");
  await checkScreen(page, "builder-written");
  await lab.button("Hand in").click();
  await expect(lesson).toContainText("Make it print 2.");

  await page.getByRole("link", { name: "Edit the lesson" }).click();
  await expect(task(1).getByLabel("Hint 1", { exact: true })).toHaveValue("Think of grass.");
  await lab.button("Delete Task 3").click();
  await lab.button("Save and close").click();
  await expect(lab.button("Start: Leaves")).toBeVisible();

  await page.getByRole("link", { name: "Open the check" }).click();
  await lab.button("Start the first check").click();
  for (let n = 1; n <= 15; n++) {
    await expect(page.getByRole("heading", { level: 1 })).toContainText(`question ${n} of 15`);
    await page.getByRole("radio").first().check();
    if (n === 1) await checkScreen(page, "check-question");
    await page.getByRole("button", { name: /^Answer and/ }).click();
  }
  await expect(page.getByRole("region", { name: "Before the lessons" })).toContainText(/\d+ of 15 right/);
});
