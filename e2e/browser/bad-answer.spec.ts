// The walk of docs/engineer/bad-answer.md.
import { fileURLToPath } from "node:url";
import { test as base, checkScreen, expect, openHome } from "./support/fixtures";
import { LabPage } from "./support/lab-page";
import { Project } from "./support/terminal";

const test = base.extend<{ project: Project }>({
  project: async ({ glassbox }, provide) => {
    const project = new Project(glassbox);
    glassbox.cwd = project.dir;
    await glassbox.restartWith({});
    await provide(project);
    await project.remove();
  },
});

const agent = fileURLToPath(new URL("../../bin/refunds", import.meta.url));
const wrongLine = "Give every amount in cents.";
const rightLine = "Give every amount in dollars.";
const prompt = (line: string) =>
  `You handle refunds for a shop.\nRefund a broken item at once.\n${line}\nNever promise a delivery date.\nBe brief and kind.\n`;
const refund = (amount: number) => ({ calls: [{ name: "refund", args: JSON.stringify({ order: 1042, amount }) }] });

test("a wrong refund is traced to its line, mended, and kept as a test that guards the prompt", async ({
  page,
  glassbox,
  double,
  project,
}) => {
  test.slow();
  const lab = new LabPage(page);
  const openListed = async (name: RegExp) => {
    await openHome(page, glassbox);
    await page.getByRole("region", { name: "Your sessions" }).getByRole("link", { name }).click();
  };
  await double.rules([{ ifHolds: ["in cents"], reply: refund(4999) }, { reply: refund(49.99) }]);
  project.write("system.md", prompt(wrongLine));

  const recorded = await project.command("record", "--", agent);
  expect(recorded.output).toContain('refund {"order":1042,"amount":4999}');
  await openListed(/recording/);

  await lab.stream.getByRole("button", { name: "Why?" }).click();
  await lab.dialog.getByRole("button", { name: "amount = 4999" }).click();
  await lab.button("Find out why").click();
  const why = page.getByRole("region", { name: "Why refund with amount = 4999?" });
  await expect(why).toContainText("One cause found.");
  await expect(why).toContainText(wrongLine);

  await why.getByRole("button", { name: "Fix this" }).click();
  await lab.dialog.getByRole("textbox", { name: "New text" }).fill(rightLine);
  await lab.button("Try the fix").click();
  const fix = page.getByRole("region", { name: "Before and after" });
  await expect(fix).toContainText("The fix works.");
  await expect(fix).toContainText(rightLine);
  await checkScreen(page, "refund-fixed");

  await fix.getByRole("button", { name: "Save as test" }).click();
  await expect(lab.dialog.getByRole("textbox", { name: "Check" })).toHaveValue('calls = "refund"\nargs.amount = 49.99');
  await expect(lab.dialog.getByRole("textbox", { name: "Prompt file" })).toHaveValue("system.md");
  await expect(lab.dialog).toContainText("The reply after the fix passes.");
  await checkScreen(page, "save-as-test");
  await lab.button("Save the test").click();
  await expect(lab.dialog).toContainText("glassbox test tests/refund.toml");
  await checkScreen(page, "saved-test");
  expect(project.read("tests/refund.toml")).toContain('instructions = "../system.md"');

  const before = await project.command("test");
  expect(before.output).toMatch(/FAIL +tests\/refund.toml .* 0 of 3 passed/);
  expect(before.output).toContain("amount was 4999, not 49.99");
  expect(before.status).toBe(3);

  project.write("system.md", prompt(rightLine));
  const after = await project.command("test");
  expect(after.output).toMatch(/PASS +tests\/refund.toml .* 34 of 34 passed/);
  expect(after.status).toBe(0);

  await openListed(/Test refund.toml: fail/);
  await expect(lab.stream).toContainText("4999");
  await expect(lab.instructions).toHaveValue(prompt(wrongLine));
  await checkScreen(page, "failed-test");

  const downloads: string[] = [];
  page.on("download", (file) => downloads.push(file.suggestedFilename()));
  await lab.button("Save as test").click();
  await lab.button("Download").click();
  await expect.poll(() => downloads.sort()).toEqual(["refund-2.json", "refund-2.toml"]);
});
