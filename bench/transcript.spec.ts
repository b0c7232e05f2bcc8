// Prints how the lab holds up with a transcript of 2,000 steps. It checks that each action worked, and not its time.
import { expect, openHome, test } from "../e2e/browser/support/fixtures";
import { LabPage } from "../e2e/browser/support/lab-page";
import { transcript } from "../e2e/browser/support/transcripts";
import { held } from "./held";

test("a long transcript", async ({ page, glassbox }) => {
  const file = transcript({ id: "long", task: "Read every file", steps: 2000 });
  const began = performance.now();
  await glassbox.api("POST", "/api/sessions/import", file);
  console.log(`import: ${Math.round(performance.now() - began)} ms`);

  // The server reads the session from its database again.
  await glassbox.restartWith({});
  await openHome(page, glassbox);
  await page.getByRole("link", { name: /Read every file/ }).focus();
  await held(page, "opening", async () => {
    const pressed = performance.now();
    await page.keyboard.press("Enter");
    await page.waitForFunction(() => document.querySelector('[role="slider"]'));
    console.log(`open to the overview: ${Math.round(performance.now() - pressed)} ms`);
  });

  const chart = await page.getByRole("slider").boundingBox();
  if (!chart) throw new Error("The chart is not on the screen.");
  const y = chart.y + chart.height / 2;
  await page.mouse.move(chart.x + 1, y);
  await held(page, "pointing along the chart", () => page.mouse.move(chart.x + chart.width - 1, y, { steps: 60 }));

  const lab = new LabPage(page);
  await page.getByRole("button", { name: /^Step 1000: compaction/ }).click();
  await lab.button("Show among the steps").focus();
  await held(page, "going to step 1,000", async () => {
    await page.keyboard.press("Enter");
    await page.waitForFunction(() => document.activeElement?.ariaLabel === "Step 1000");
  });
  await held(page, "scrolling the steps, 100 pixels a frame", () =>
    lab.stream.evaluate(async (scroller) => {
      for (let frame = 0; frame < 300; frame++) {
        scroller.scrollBy(0, 100);
        await new Promise(requestAnimationFrame);
      }
    }),
  );
  await expect(lab.step(1000)).toHaveCount(0);
});
