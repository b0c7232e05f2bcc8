// Prints how the lab holds up with 2,000 cards and 1,000 steps. It fails if an action holds the page past the aim.
import type { Locator } from "@playwright/test";
import { expect, test } from "../e2e/browser/support/fixtures";
import { pointIn } from "../e2e/browser/support/lab-page";
import { seed } from "../e2e/browser/support/socket";
import { held } from "./held";

/** Two frames, in milliseconds of processor time. */
const aim = 33;

test("a long session", async ({ page, lab, double, glassbox }) => {
  await double.queue(
    ...Array.from({ length: 500 }, (_, n) => ({
      reasoning: `Sum ${n} needs the calculator.`,
      text: `Now for **sum ${n}**.`,
      calls: [{ name: "calculator", args: `{"expression":"${n}+1"}` }],
    })),
  );
  await lab.add("Add them all up");
  const [address, sessionId] = [page.url(), lab.sessionId];
  await page.goto(glassbox.url);
  await seed(page, sessionId, Array(1000).fill({ type: "step:execute" }));

  await page.addInitScript(() => {
    new MutationObserver((_, observer) => {
      if (!document.querySelector('[aria-label="Step 1001"]')) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => performance.mark("open")));
    }).observe(document, { childList: true, subtree: true });
  });
  await page.goto("about:blank");
  // The server reads the session from its database again.
  await glassbox.restartWith({});
  await lab.open(address);
  const opened = await page.waitForFunction(() => performance.getEntriesByName("open")[0]?.startTime);
  console.log(`open: ${Math.round(Number(await opened.jsonValue()))} ms`);
  await lab.forecast();

  const measure = async (name: string, action: () => Promise<unknown>) =>
    expect.soft(await held(page, name, action), name).toBeLessThan(aim);
  // Playwright's own locators search the whole page on its thread, and would be measured with it.
  const shows = (selector: string, text = "") =>
    page.waitForFunction(({ selector, text }) => document.querySelector(selector)?.textContent.includes(text), {
      selector,
      text,
    });
  const forecast = () => shows('[aria-label="Token meter"] [aria-expanded]:not(.invisible)');

  await lab.message.focus();
  await measure("typing", () => page.keyboard.type("What do they all come to, in the end?", { delay: 40 }));

  const move = async (where: string, card: Locator, place: Locator, down: number) => {
    const [[x, y], to] = [await pointIn(card), await pointIn(place, down)];
    await page.mouse.move(x, y);
    await measure(`picking up, to go ${where}`, async () => {
      await page.mouse.down();
      await page.mouse.move(x + 10, y);
    });
    await measure(`dragging ${where}`, () => page.mouse.move(...to, { steps: 40 }));
    await measure(`dropping ${where}`, async () => {
      await page.mouse.up();
      await forecast();
    });
  };
  await move("offstage", lab.cards(lab.context).last(), lab.offstage, 0.5);
  await expect(lab.cards(lab.offstage)).toHaveCount(1);
  await move("into the context", lab.cards(lab.offstage), lab.context, 0.5);
  await expect(lab.cards(lab.offstage)).toHaveCount(0);

  const reason = "They come to a **large** number, and here is why.\n\n";
  const start = async (name: string, button: string, until: () => Promise<unknown>) => {
    const point = await pointIn(lab.control(button));
    await measure(name, async () => {
      await page.mouse.click(...point);
      await until();
    });
  };
  const ended = async (step: number) => {
    await shows(`[aria-label="Step ${step}"][aria-busy="false"]`, "The end.");
    await forecast();
  };

  await double.queue({ text: `${reason}The end.`, hold: true });
  await start("starting a step", "Send", () => shows('[aria-label="Step 1003"]', "They"));
  await measure("ending a step", async () => {
    await double.release();
    await ended(1003);
  });

  await double.queue({ text: `${reason.repeat(60)}The end.` });
  await lab.message.fill("Why is that?");
  await start("a whole step, whose answer comes at once", "Send", () => ended(1005));

  const list = "- Add the *next* number to `total`, and carry on.\n".repeat(8);
  const code = `\`\`\`js\n${"total = total + next;\n".repeat(12)}\`\`\`\n\n`;
  const section = `## A way to add\n\n${reason.repeat(5)}${list}\n${code}`;
  await double.queue({ text: `${section.repeat(4)}The end.`, wordMs: 10 });
  await lab.add("And how would I check that?");
  await lab.forecast();
  await start("a whole step, at 100 words a second", "Continue: call the model", () => ended(1007));
});
