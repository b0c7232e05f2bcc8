import { appendFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { checkScreen, expect, openHome, refusedWith, test } from "./support/fixtures";
import { LabPage } from "./support/lab-page";
import { looks } from "./support/looks";
import { leave, transcript } from "./support/transcripts";

async function checkLooks(page: Page, screen: string) {
  const usual = page.viewportSize();
  for (const [name, look] of Object.entries(looks)) {
    await page.emulateMedia({ colorScheme: look.colorScheme });
    if ("viewport" in look) await page.setViewportSize(look.viewport);
    await checkScreen(page, `${name}-${screen}`);
  }
  if (usual) await page.setViewportSize(usual);
}

test("the owner finds another agent's session, opens it, and later adds its new steps", async ({
  page,
  glassbox,
  expectError,
}) => {
  const claude = join(glassbox.home, ".claude");
  await glassbox.restartWith({ HOME: glassbox.home });
  const menu = { id: "a-a-a", task: "Mend the <b>menu</b>", steps: 3 };
  const path = leave(claude, menu);
  appendFileSync(path, '{"type":"weather-report"}\n');
  utimesSync(path, new Date(), new Date(2026, 2, 2));
  const feed = leave(
    claude,
    { id: "b-b-b", project: "/work/blog", task: "Mend the feed", steps: 9 },
    new Date(2026, 1, 1),
  );
  const asked: string[] = [];
  page.on("request", (request) => request.url().includes("/api/transcripts") && asked.push(request.method()));
  const lab = new LabPage(page);
  const rows = page.getByRole("list", { name: "Sessions found" }).getByRole("button");

  await openHome(page, glassbox);
  await expect(lab.button(/^Find other agents/)).toBeVisible();
  expect(asked).toEqual([]);
  await lab.button(/^Find other agents/).click();
  await expect(rows).toHaveText([/Mend the <b>menu<\/b> \/work\/shop Claude Code · Mar 2, 2026.*kB/, /Mend the feed/]);
  await checkLooks(page, "find");
  await page.getByLabel("Order").selectOption("Largest first");
  await expect(rows).toHaveText([/feed/, /menu/]);

  expectError(refusedWith(404));
  rmSync(feed);
  await rows.first().click();
  await expect(lab.dialog.getByRole("alert")).toContainText("not on this computer any more");
  await lab.dialog.getByLabel("Search").fill("shop march");
  await expect(rows).toHaveCount(1);
  await rows.press("Enter");
  await expect(page.getByText("Imported 3 steps from Claude Code.")).toBeVisible();
  await expect(page.getByRole("region", { name: "Recording" })).toContainText("Transcript from Claude Code");
  await expect(page.getByRole("list", { name: "Notes" })).toContainText(/Skipped 1 record.*weather-report/);
  await checkLooks(page, "transcript");
  await lab.step(3).getByRole("button", { name: "rebuilt, without the system prompt and the tools" }).click();
  await expect(lab.dialog).toContainText("glassbox record -- claude");
  await checkScreen(page, "known");

  const address = page.url();
  leave(claude, { ...menu, steps: 5 });
  await openHome(page, glassbox);
  await lab.button(/^Find other agents/).click();
  await rows.click();
  await expect(page.getByText("You had imported this before. Added 2 new steps.")).toBeVisible();
  await expect(lab.step(5)).toBeVisible();
  expect(page.url()).toBe(address);
});

test("a transcript of 2,000 steps is uploaded with progress, opens on its overview, and scrolls @long", async ({
  page,
  glassbox,
}) => {
  test.slow();
  const lab = new LabPage(page);
  await openHome(page, glassbox);
  await lab.button(/^Import/).click();
  const buffer = Buffer.from(transcript({ id: "long", task: "Read every file", steps: 2000 }));
  await lab.dialog.locator("input[type=file]").setInputFiles({ name: "long.jsonl", mimeType: "text/plain", buffer });
  const progress = page.waitForSelector('[role="progressbar"][aria-label="Reading"][aria-valuenow]');
  await lab.button("Open as a new session").click();
  await progress;
  await expect(page.getByRole("slider")).toHaveAttribute("aria-valuemax", "2000", { timeout: 60_000 });
  await expect(page.getByRole("list", { name: "Compactions" }).getByRole("button")).toHaveCount(3);
  await expect(page.getByRole("list", { name: "What each cache miss cost" })).toContainText("3 hours after");

  await page.getByRole("button", { name: /^Step 1000: compaction/ }).click();
  await lab.button("Show among the steps").click();
  await expect(lab.step(1000)).toBeInViewport();
  const steps = page.getByRole("region", { name: "Steps" });
  const scrollTo = (step: number, by: number) =>
    steps.evaluate(
      async (scroller, [step, by]) => {
        while (!scroller.querySelector(`[aria-label="Step ${step}"]`)) {
          scroller.scrollBy(0, by);
          await new Promise(requestAnimationFrame);
        }
      },
      [step, by] as const,
    );
  await scrollTo(1080, 400);
  await expect(lab.step(1000)).toHaveCount(0);
  await scrollTo(960, -400);
  await expect(steps.getByRole("article")).toHaveCount(60);
  await lab.button(/latest/i).click();
  await expect(lab.step(2000)).toBeInViewport();
});
