import type { Page } from "@playwright/test";
import { checkScreen, expect, test } from "./support/fixtures";
import { looks } from "./support/looks";

const starter = `console.log("start");
setTimeout(() => console.log("timer"), 100);
Promise.resolve().then(() => console.log("promise"));
console.log("end");`;

const fence = (code: string) => `\`\`\`js\n${code}\n\`\`\``;

function cellOn(page: Page) {
  const cell = page.getByRole("region", { name: "Code cell" });
  const editor = cell.getByRole("textbox", { name: "Code", exact: true });
  const button = (name: string) => cell.getByRole("button", { name, exact: true });
  return {
    cell,
    editor,
    button,
    part: (name: string) => cell.getByRole("region", { name, exact: true }),
    tab: (name: string) => cell.getByRole("tab", { name }),
    slider: cell.getByRole("slider"),
    async write(code: string) {
      await editor.press("ControlOrMeta+a");
      await page.keyboard.insertText(code);
    },
    async run(outcome: string) {
      await button("Run").click();
      await expect(cell.getByText(`${outcome} ·`)).toBeVisible();
    },
  };
}

test("from “can I try that?” through a failure and a fix to the signal and an explanation", async ({
  page,
  lab,
  double,
}) => {
  const { cell, editor, button, part, tab, slider, write, run } = cellOn(page);
  await double.queue({ text: "Timers wait for the stack to empty." }, { text: `Run this one.\n${fence(starter)}` });
  await lab.ask("let me try again: how do timers work?");
  await expect(lab.step(2)).toContainText("Timers wait");
  await expect(cell).toBeHidden();
  await lab.ask("can I try that?");
  await expect(editor).toContainText('console.log("end")');
  await expect(editor).toBeFocused();

  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(part("Output")).toHaveText("start\nend\npromise\ntimer");
  await expect(cell).toContainText("the model's code, unchanged");
  await tab("Signals").click();
  await expect(cell).toContainText("There are none yet.");
  await tab("Code").click();

  await write(`${starter}\nconsole.log(answer);`);
  await run("Run 2 failed on line 5");
  await expect(part("Error")).toContainText("Line 5: ReferenceError");
  await expect(cell.locator(".cm-error")).toHaveText("console.log(answer);");
  await write(`${starter}\nconst answer = 42;\nconsole.log(answer);`);
  await run("Run 3 finished");
  await expect(cell).toContainText("Debugged very strong signal");
  expect(await double.requests()).toHaveLength(2);

  const experiment = 'setTimeout(() => console.log("timer"), 0);';
  await double.queue({
    text: `The timer waits in its queue [step 3]. It is magic [step 900]. What happens if you set the timeout to 0? Try it.\n${fence(experiment)}\nConcepts: event loop, sorcery`,
  });
  await button("Explain").click();
  await expect(part("Explanation")).toContainText("The timer waits in its queue (step 3). It is magic (step 900).");
  await expect(part("Explanation")).toContainText("1 citation not linked");
  await expect(part("Explanation").getByRole("link")).toHaveCount(1);
  await expect(part("Explanation")).toContainText("A model can get a step wrong.");
  expect(await double.lastBody()).toContain("step 3: timer queue");
  await expect(lab.card("Run 3 of a JavaScript cell")).toBeVisible();

  await part("Explanation").getByRole("link", { name: "step 3" }).click();
  await expect(slider).toBeFocused();
  await expect(slider).toHaveValue("3");
  await expect(cell.locator(".cm-current")).toContainText("Promise.resolve()");
  await expect(part("Timers")).toContainText("100");
  await expect(part("Microtasks")).toHaveText("None waiting.");
  await page.keyboard.press("ArrowRight");
  await expect(part("Microtasks").getByRole("listitem")).toHaveCount(1);
  await expect(part("Output so far")).toHaveText("start");
  await page.keyboard.press("End");
  await expect(part("Output so far")).toContainText("timer");
  await expect(part("Call stack")).toHaveText("Empty.");

  await button("Try it").click();
  await expect(lab.dialog).toContainText(`-${experiment.replace("0)", "100)")}+${experiment}`);
  await checkScreen(page, "cell-try-it");
  await lab.dialog.getByRole("button", { name: "Cancel" }).click();
  await tab("Code").click();
  await expect(editor).not.toContainText(experiment);
  await button("Try it").click();
  await lab.dialog.getByRole("button", { name: "Change my code" }).press("ControlOrMeta+Enter");
  await expect(editor).toBeFocused();
  await expect(editor).toContainText(experiment);
  await expect(editor).toContainText("const answer = 42;");
  await run("Run 4 finished");

  await page.reload();
  await tab("Signals").click();
  await expect(part("event loop").getByRole("listitem")).toHaveCount(1);
  await expect(cell).not.toContainText("sorcery");
  await button("Cell 1, run 2 failed on line 5").click();
  await expect(part("Error")).toBeVisible();
  await expect(editor).not.toContainText("const answer");

  await lab.button("Try it").click();
  await lab.dialog.getByRole("button", { name: "Open in a new cell" }).click();
  await expect(cell.getByRole("heading")).toHaveText("New cell");
  await expect(editor).toContainText(experiment);
});

test("“Run this” runs a block, and /code asks for a starter that never replaces typing", async ({
  page,
  lab,
  double,
}) => {
  const { cell, editor, button, part, write } = cellOn(page);
  await double.queue({ text: `${fence('console.log("<b>hi</b>")')}\n\`\`\`sh\nls\n\`\`\`` });
  await lab.ask("Say hi");
  await lab.button("Run this").click();
  await expect(part("Output")).toHaveText("<b>hi</b>");
  await button("Close").click();
  await expect(cell).toBeHidden();
  await lab.button("Open Cell 1, run 1").click();
  await expect(editor).toContainText("<b>hi</b>");

  await double.queue({ text: fence("console.log(2)"), hold: true });
  await lab.slash("code closures");
  await expect(cell).toContainText("The model is writing starter code");
  await write("mine()");
  await double.release();
  await lab.saved();
  expect(await double.lastBody()).toContain("Show me this in code: closures");
  await expect(editor).toHaveText("mine()");
  await lab.step(5).getByRole("button", { name: "Run this" }).click();
  await expect(part("Output")).toHaveText("2");
  await editor.press("ControlOrMeta+z");
  await expect(editor).toHaveText("mine()");
});

test.describe("with no model", () => {
  test.use({ env: { ANTHROPIC_API_KEY: "" } });

  test("a cell runs, stops, checks a prediction and keeps what is typed", async ({ page, lab }) => {
    const { cell, editor, button, part, write, run } = cellOn(page);
    await lab.ask("let me experiment");
    await expect(editor).toBeFocused();
    await page.keyboard.type("a");
    await page.keyboard.press("Tab");
    await page.keyboard.type("b");
    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    await expect(button("Run")).toBeFocused();
    await button("Close").click();
    await page.reload();
    await lab.control("Code cell").click();
    await expect(editor).toBeVisible();
    expect(await editor.textContent()).toBe("a  b");

    await write("for (;;);");
    await button("Run").click();
    await button("Stop").click();
    await expect(cell).toContainText("Run 1 stopped");

    await write("console.log([1, 2].map((n) => n * 2));");
    await button("Predict first").click();
    await page.keyboard.type("[2,4]");
    await run("Run 2 finished");
    await expect(part("You predicted this")).toHaveText("[2,4]");
    await expect(cell).toContainText("Prediction transfer signal");
    await expect(cell).toContainText("Your own code strong signal");
    await button("Explain").click();
    await expect(lab.dialog).toContainText("local model");
  });
});

const counter = `function makeCounter() {
  let count = 0;
  return function next() {
    count += 1;
    return count;
  };
}
const next = makeCounter();
setTimeout(() => console.log("timer", next()), 100);
Promise.resolve().then(() => console.log("promise"));
console.log("first");
console.log(next(), missing);`;

for (const [look, options] of Object.entries(looks)) {
  test.describe(look === "dark" ? "dark @long" : look, () => {
    test.use(options);

    test("the cell's screens", async ({ page, lab, double }) => {
      const { cell, button, part, tab, write, run } = cellOn(page);
      await lab.control("Code cell").click();
      await write(counter);
      await run("Run 1 failed on line 12");
      await expect(button("Explain")).toBeInViewport({ ratio: 1 });
      await checkScreen(page, `${look}-cell-failed`);

      await write(counter.replace("missing", "next()"));
      await run("Run 2 finished");
      await double.queue({ text: "The count lives on [step 9]. What happens if you make two counters?" });
      await button("Explain").click();
      await part("Explanation").getByRole("link").click();
      await cell.getByRole("textbox", { name: "Traced code" }).getByText("return count").click();
      await expect(part("Variables")).toContainText("count = 1 was 0");
      await expect(part("Variables").getByText("Remembered from makeCounter")).toHaveCount(1);
      await expect(part("Microtasks")).toHaveText("then: function on line 10");
      await checkScreen(page, `${look}-cell-trace`);
      if (look !== "dark") {
        await button("Enlarge").click();
        await expect(lab.dialog.getByRole("slider")).toBeFocused();
        await checkScreen(page, `${look}-cell-large`);
        await page.keyboard.press("Escape");
      }
      await tab("Signals").click();
      await expect(part("functions, timers, promises")).toContainText("You found and fixed a failure.");
      await checkScreen(page, `${look}-cell-signals`);
    });
  });
}
