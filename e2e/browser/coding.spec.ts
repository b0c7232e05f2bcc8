import { test as base, checkScreen, expect, openHome, refusedWith } from "./support/fixtures";
import { LabPage } from "./support/lab-page";
import { Project } from "./support/terminal";

const test = base.extend<{ project: Project }>({
  project: async ({ glassbox }, provide) => {
    const project = new Project(glassbox);
    await provide(project);
    await project.remove();
  },
});

const call = (name: string, args: object) => ({ calls: [{ name, args: JSON.stringify(args) }] });
const edit = (from: string, to: string) => call("edit_file", { path: "sum.py", old_text: from, new_text: to });

test("a session of glassbox run goes on in the lab, and rewinds with its files", async ({
  page,
  glassbox,
  double,
  project,
  expectError,
}) => {
  project.write("sum.py", "def add(a, b):\n    return a - b\n");
  const look = call("read_file", { path: "sum.py" });
  await double.queue(look, look, look, edit("a - b", "a + b"), { text: "Mended." });
  await project.run("--verify", "grep -q return sum.py", "Mend add");
  await openHome(page, glassbox);
  await page.getByRole("link", { name: /Mend add/ }).click();
  const lab = new LabPage(page);
  await expect(page.getByRole("region", { name: "Workspace" })).toContainText(project.dir);
  await expect(lab.step(9)).toContainText("+    return a + b");
  await expect(lab.step(11)).toContainText("Verified");
  await expect(lab.status).toContainText("budget $10.00 a task");

  await lab.tab("Trace").click();
  const findings = page.getByRole("list", { name: "Findings" });
  await expect(findings.getByRole("listitem")).toHaveText([/Loop, 3 times/]);
  await checkScreen(page, "trace");
  await findings.getByRole("button", { name: "Step 6" }).click();
  await expect(lab.dialog).toContainText("read_file");
  await page.keyboard.press("Escape");

  // Pausing lets the step finish, and the next waits.
  await double.queue({ ...call("bash", { command: "rm -r build" }), hold: true });
  await lab.send("Tidy up");
  await lab.control("Pause").click();
  await expect(lab.control("Pausing…")).toBeVisible();
  await double.release();
  await lab.control(/^Continue: run bash/).click();
  await expect(lab.stream.getByText("May bash run?")).toBeVisible();
  await expect(lab.control("Pause")).toBeVisible();
  await checkScreen(page, "permission");
  await double.queue(
    call("ask_user_question", { question: "Which name?", options: ["plus", "total"] }),
    edit("add", "plus"),
  );
  await page.getByLabel("Reason for refusing").fill("I need that folder");
  await lab.button("Refuse").click();
  await lab.button("plus").click();
  await lab.saved();
  expect(await double.lastBody()).toContain("I need that folder");
  await lab.button("Changes").click();
  await expect(lab.dialog).toContainText("+def plus(a, b):");
  await checkScreen(page, "changes");
  await page.keyboard.press("Escape");

  // The person's own edit is left out until they take it in.
  project.write("sum.py", "mine\n");
  await lab.button("Rewind with files, to step 11").click();
  await expect(lab.dialog.getByRole("listitem")).toHaveText([/^Keepsum.py.*not the agent's/]);
  await lab.dialog.getByRole("checkbox").check();
  await lab.button("Overwrite my edits and rewind").click();
  await expect(lab.step(12)).toBeHidden();
  expect(project.read("sum.py")).toBe("def add(a, b):\n    return a + b\n");

  await double.queue(call("bash", { command: "echo x >.envrc; cat sum.py | split - part; truncate -s 30M big.bin" }));
  await lab.ask("Set up");
  await expect(lab.stream).toContainText("Read them first: .envrc");
  await lab.button("Undo the last turn").click();
  await expect(lab.dialog.getByRole("listitem")).toHaveText([/^Delete.envrc$/, /^Stays.*too large/, /may be yours/]);
  await lab.dialog.getByRole("checkbox", { name: /partaa/ }).uncheck();
  await checkScreen(page, "undo");
  await lab.button("Restore the files and branch").click();
  await expect(page.getByText("Left as they are: partaa").first()).toBeVisible();
  expect(() => project.read(".envrc")).toThrow();
  await lab.button("Redo").click();
  await expect(page.getByText("Files brought back: .envrc").first()).toBeVisible();
  expect(project.read(".envrc")).toBe("x\n");

  await double.queue(call("spawn_agent", { role: "code_reviewer", task: "Review sum.py" }));
  await lab.ask("Have it reviewed");
  await page.getByRole("link", { name: "Open the sub-agent's session" }).first().click();
  await expect(lab.step(1)).toContainText("Review sum.py");
  await page.getByRole("link", { name: "Back to its parent" }).click();
  const address = page.url();

  await lab.tab("Trace").click();
  await lab.button("Ask the analyser").click();
  await lab.button("Open the analyser").click();
  await expect(lab.step(1)).toContainText("# Session");
  await lab.press(/^Continue: call the model/);
  expect(await double.lastBody()).toContain("loop (3 times");

  // The cookie alone, which other ports of localhost are sent too, opens no shell.
  expectError(refusedWith(403));
  await page.evaluate(() => localStorage.clear());
  await page.goto(address);
  await expect(page.getByText("a cookie alone does not open it")).toBeVisible();
});

test("a card moved out in the lab is missing from the terminal's next request", async ({ page, double, project }) => {
  project.write("AGENTS.md", "Always indent with seven spaces.");
  const terminal = project.code();
  await terminal.shows("/help");
  await double.queue({ text: "Noted in the terminal." });
  terminal.type("The gate code is 4417\r");
  await terminal.shows("Noted in the terminal.");
  terminal.type("/lab\r");
  const link = /http:\/\/127\.0\.0\.1:\d+\/session\/\w+\?launch=\w+\s/;
  await terminal.shows(link);
  const lab = new LabPage(page);
  await lab.open(link.exec(terminal.screen())?.[0].trim() ?? "");
  expect(await double.lastBody()).toMatch(/seven spaces.*4417/);

  await lab.moveOffstage("gate code");
  await lab.moveOffstage("seven spaces");
  await double.queue({ text: "Streaming to both", hold: true });
  terminal.type("What was it?\r");
  await expect(lab.stream).toContainText("Streaming");
  await double.release();
  await lab.saved();
  expect(await double.lastBody()).toContain("What was it?");
  expect(await double.lastBody()).not.toMatch(/4417|seven spaces/);

  await double.queue({ text: "Asked from the lab." });
  await lab.ask("And from here?");
  await terminal.shows("Asked from the lab.");
});

test("a secret is masked, one is let through, and an export says what it masked", async ({
  page,
  glassbox,
  double,
  project,
}) => {
  project.write(".env", "PORT=3000\nDB_PASSWORD=hunter2\nAPI_TOKEN=made-up-token\n");
  const look = call("read_file", { path: ".env" });
  await double.queue(look, { text: "It has two secrets." });
  await project.run(`Is ghp_${"a1B2c3D4e5F6".repeat(3)} in the settings?`);
  await openHome(page, glassbox);
  await page.getByRole("link", { name: /in the settings/ }).click();
  const lab = new LabPage(page);
  await lab.button("Secrets").click();
  await lab.button("Let through DB_PASSWORD").click();
  await expect(lab.button("DB_PASSWORD is let through")).toBeDisabled();
  await checkScreen(page, "secrets");
  await page.keyboard.press("Escape");

  await double.queue(look, { text: "Seen." });
  await lab.send("Look again");
  await expect(lab.stream).toContainText("Seen.");
  expect(await double.lastBody()).toContain("DB_PASSWORD=hunter2\\nAPI_TOKEN=[secret:API_TOKEN:");
  await lab.message.fill("/export");
  await lab.message.press("Enter");
  await expect(page.getByText("2 keys are masked in the file.")).toBeVisible();
});
