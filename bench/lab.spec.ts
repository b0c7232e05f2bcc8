// Prints how the lab holds up with 2,000 cards and 1,000 steps. It checks that each action worked, and not its time.
import { expect, test } from "../e2e/browser/support/fixtures";
import { pointIn } from "../e2e/browser/support/lab-page";
import type { Reply } from "../e2e/browser/support/programs";
import { seed } from "../e2e/browser/support/socket";
import { held } from "./held";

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

  await lab.message.focus();
  await held(page, "typing", () => page.keyboard.type("What do they all come to, in the end?", { delay: 40 }));

  const [from, to] = [await pointIn(lab.cards(lab.context).last()), await pointIn(lab.offstage)];
  await page.mouse.move(...from);
  await held(page, "dragging", async () => {
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 40 });
  });
  await held(page, "dropping", () => page.mouse.up());
  await expect(lab.cards(lab.offstage)).toHaveCount(1);
  await lab.saved();

  const stream = async (name: string, step: number, reply: Reply) => {
    await double.queue(reply);
    const send = await pointIn(lab.control("Send"));
    await held(page, name, async () => {
      await page.mouse.click(...send);
      await page.waitForFunction(
        (step) =>
          document.querySelector(`[aria-label="Step ${step}"][aria-busy="false"]`)?.textContent.includes("The end."),
        step,
      );
    });
  };
  const reason = "They come to a **large** number, and here is why.\n\n";
  await stream("sending, and an answer that comes at once", 1003, { text: `${reason.repeat(60)}The end.` });
  await lab.forecast();

  const list = "- Add the *next* number to `total`, and carry on.\n".repeat(8);
  const code = `\`\`\`js\n${"total = total + next;\n".repeat(12)}\`\`\`\n\n`;
  const section = `## A way to add\n\n${reason.repeat(5)}${list}\n${code}`;
  await lab.message.fill("And how would I check that?");
  await stream("sending, and an answer at 100 words a second", 1005, {
    text: `${section.repeat(4)}The end.`,
    wordMs: 10,
  });
});
