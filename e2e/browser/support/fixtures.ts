import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import AxeBuilder from "@axe-core/playwright";
import { type BrowserContext, test as base, expect, type Page } from "@playwright/test";
import { LabPage } from "./lab-page";
import { Double, Glassbox, token } from "./programs";

interface Fixtures {
  /** Variables for the binary, over the usual ones. */
  env: NodeJS.ProcessEnv;
  /** Whether a learner meets the screen that comes before their first word. Otherwise each has read it. */
  firstScreen: boolean;
  double: Double;
  glassbox: Glassbox;
  /** A new session, open in the page. */
  lab: LabPage;
  /** Names a console error that this test causes on purpose. Any other fails the test. */
  expectError: (pattern: RegExp) => void;
}

async function haveReadFirstScreen(context: BrowserContext): Promise<BrowserContext> {
  await context.addInitScript(() => {
    const read = () => {
      const { visitor } = document.documentElement.dataset;
      if (visitor) localStorage.setItem("glassbox:first-screen", JSON.stringify(visitor));
    };
    document.addEventListener("readystatechange", read, { once: true });
  });
  return context;
}

export const test = base.extend<Fixtures>({
  env: [{}, { option: true }],
  firstScreen: [false, { option: true }],

  // The further devices that a test opens are covered too.
  context: async ({ browser, context, firstScreen }, provide) => {
    const { newContext } = browser;
    if (!firstScreen) {
      await haveReadFirstScreen(context);
      browser.newContext = (options) => newContext.call(browser, options).then(haveReadFirstScreen);
    }
    await provide(context);
    browser.newContext = newContext;
  },

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  double: async ({}, provide) => {
    const double = await Double.start();
    await provide(double);
    // Checking a key sends an empty body on purpose.
    const refusals = (await double.requests())
      .filter((request) => request.body !== "{}")
      .map((request) => request.refused)
      .filter(Boolean);
    await double.stop();
    expect(refusals, "requests that a real provider would refuse").toEqual([]);
  },

  glassbox: async ({ double, env }, provide) => {
    const glassbox = new Glassbox(double, env);
    await glassbox.start();
    await provide(glassbox);
    await glassbox.remove();
  },

  // It depends on glassbox so that its pages close before the server does.
  expectError: [
    async ({ context, glassbox: _ }, provide) => {
      const errors: string[] = [];
      const expected: RegExp[] = [];
      context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      context.on("weberror", (error) => errors.push(String(error.error().stack)));
      await context.addInitScript(() => {
        addEventListener("securitypolicyviolation", (e) =>
          console.error(`CSP: ${e.violatedDirective} ${e.blockedURI}`),
        );
      });
      await provide((pattern) => expected.push(pattern));
      expect(errors.filter((error) => !expected.some((pattern) => pattern.test(error)))).toEqual([]);
    },
    { auto: true },
  ],

  lab: async ({ page, glassbox }, provide) => {
    const { sessionId } = await glassbox.api("POST", "/api/sessions");
    const lab = new LabPage(page);
    await lab.open(`${glassbox.url}/session/${sessionId}?token=${token}`);
    await provide(lab);
  },
});

export { expect };

export const openHome = (page: Page, glassbox: Glassbox) => page.goto(`${glassbox.url}/?token=${token}`);

/** The console's words for an HTTP refusal, and for a server that is not there. */
export const refusedWith = (status: number) => new RegExp(`status of ${status}`);
export const serverDown = /ERR_CONNECTION_(REFUSED|RESET)|ERR_EMPTY_RESPONSE|WebSocket connection to/;

const besideAxe = createRequire(import.meta.resolve("@axe-core/playwright"));
const axeSource = readFileSync(besideAxe.resolve("axe-core/axe.min.js"), "utf8");

/** Holds the screen to WCAG 2.2 AA and to its own width. With SCREENSHOTS set to a folder, it also saves a picture there. */
export async function checkScreen(page: Page, name: string): Promise<void> {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
  // Left to itself, the builder compiles axe twice for every scan.
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(`${axeSource};0`);
  const { violations } = await new AxeBuilder({ page, axeSource: ";" })
    .setLegacyMode()
    // What lies behind an open dialog can be neither read nor reached.
    .exclude("body:has([role=dialog]) > #root")
    .options({ resultTypes: ["violations"], preload: false })
    .withTags(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"])
    .analyze();
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  expect.soft(found, name).toEqual([]);
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  expect.soft(overflow, `${name} scrolls sideways`).toBeLessThanOrEqual(0);
}
