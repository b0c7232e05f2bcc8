import { checkScreen, expect, openHome, test } from "./support/fixtures";
import { LabPage } from "./support/lab-page";
import { looks } from "./support/looks";
import { Agent, Recorder } from "./support/recorder";

const system = (time: string) =>
  `You mend programs.\nIt is ${time}.\n${"Read a file before you change it.\n".repeat(200)}`;
const tools = [{ name: "read", description: "Reads a file.", input_schema: { type: "object" } }];

test("a long recording opens on its overview, whose marks lead to their steps", async ({ page, glassbox, double }) => {
  const recorder = await Recorder.start(glassbox, double);
  const setup = { system: system("10:00"), tools, cache_control: { type: "ephemeral" } };
  const agent = new Agent(recorder.url, setup);
  await double.queue(
    ...Array.from({ length: 44 }, (_, n) => ({ calls: [{ name: "read", args: `{"path":"f${n + 1}.go"}` }] })),
  );
  try {
    await agent.say("Mend the parser");
    for (let step = 2; step <= 44; step++) {
      if ([20, 35, 36].includes(step)) setup.system = system(`10:${step}`);
      await agent.answer(`func f${step}() {}\n`.repeat(step === 8 ? 900 : 40));
    }
  } finally {
    await recorder.interrupt();
  }
  await openHome(page, glassbox);
  await page.getByRole("link", { name: /Mend the parser/ }).click();
  const lab = new LabPage(page);
  const closes = async (step: number) => {
    await expect(lab.dialog).toContainText(`Step ${step} of 44`);
    await page.keyboard.press("Escape");
    await expect(lab.dialog).toBeHidden();
  };

  const chart = page.getByRole("slider");
  await chart.press("Home");
  await expect(page.getByLabel("Parts of that call")).toContainText("Tool result0");
  await chart.press("ArrowRight");
  await expect(page.getByLabel("Parts of that call")).toContainText(/Tool result~\d/);
  await chart.press("Enter");
  await closes(2);
  await expect(chart).toBeFocused();

  await page.getByRole("button", { name: /^Step 20: cache miss/ }).press("Enter");
  await closes(20);
  await page.getByRole("button", { name: "Cache misses: 2 in steps 35 to 36" }).press("Enter");
  await page.getByRole("menuitem", { name: /^Step 36/ }).press("Enter");
  await closes(36);
  const misses = page.getByRole("list", { name: "What each cache miss cost" }).getByRole("listitem");
  await expect(misses).toHaveCount(3);
  await expect(misses.last()).toHaveText(
    /step 20.*~\$0\.\d+ extra.*Line 2 was “It is 10:00\.”, and became “It is 10:20\.”/,
  );

  const first = page.getByRole("table", { name: "Cards that weigh most" }).getByRole("row").nth(1);
  await expect(first.getByRole("cell")).toHaveText(["8", "Tool result read f7.go", /^~/, "37", /^~/]);
  await first.getByRole("button", { name: /f7\.go/ }).click();
  await expect(lab.dialog).toContainText("func f8() {}");
  await page.keyboard.press("Escape");
  await page.getByRole("radio", { name: "Most often resent" }).check();
  await expect(first).toContainText(/Mend the parser.*44/);

  for (const [name, look] of Object.entries(looks)) {
    await page.emulateMedia({ colorScheme: look.colorScheme });
    if ("viewport" in look) await page.setViewportSize(look.viewport);
    await chart.scrollIntoViewIfNeeded();
    await checkScreen(page, `${name}-overview`);
  }

  await first.getByRole("button", { name: "Go to step 1" }).click();
  await lab.button("Show among the steps").click();
  await expect(lab.step(1)).toBeFocused();
  await expect(lab.step(1)).toBeInViewport();
});
