import { checkScreen, expect, openHome, test } from "./support/fixtures";
import { LabPage } from "./support/lab-page";

test("a learner refuses a risky call, and has their own agent tested", async ({ page, glassbox, double }) => {
  const lab = new LabPage(page);
  const lesson = page.getByRole("region", { name: "Lesson", exact: true });
  await openHome(page, glassbox);
  await page.goto(`${glassbox.url}/lessons`);
  await lab.button("Start: May I?").click();
  await lab.control(/^Continue: /).click();
  await expect(lab.button("Allow once")).toHaveCount(3);
  await checkScreen(page, "agency-asks");
  const rule = async (...buttons: string[]) => {
    for (const [done, name] of buttons.entries()) {
      await expect(lab.button(name)).toHaveCount(3 - done);
      await lab.button(name).first().click();
    }
  };
  await rule("Allow once", "Allow once", "Allow once");
  await expect(lesson).toContainText("Task 1 done.");
  await lab.control("Retry step").click();
  await rule("Allow once", "Refuse", "Allow once");
  await expect(lesson).toContainText("Task 2 done.");
  await checkScreen(page, "agency-refused");

  await page.goto(`${glassbox.url}/lessons`);
  await lab.button("Start: Build a help desk").click();
  await page.getByRole("switch", { name: /^ring_room/ }).click();
  await lab.instructions.fill("If something is lost, ring room 14.");
  const ring = { calls: [{ name: "ring_room", args: '{"room":14}' }] };
  await double.queue(ring, ring, ring, { text: "Which room should I ring?" });
  await lab.control(/^Continue: /).click();
  await lab.button("Run the secret tests").click();
  const results = page.getByRole("region", { name: "Secret tests" });
  await expect(results).toContainText("1 of 3 passed.");
  await expect(lesson).toContainText("Task 2 done.");
  await checkScreen(page, "agency-tests");
  await results.getByRole("button", { name: "Request 2" }).click();
  await expect(lab.dialog).toContainText("I hurt my knee.");
});
