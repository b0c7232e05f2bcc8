import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { Double, Glassbox } from "../browser/support/programs";
import { type Browser, type Device, startBrowser } from "./browsers";
import { Person, screenshot } from "./person";

interface Fixtures {
  /** Variables for the binary, over the usual ones. */
  env: NodeJS.ProcessEnv;
  double: Double;
  glassbox: Glassbox;
  /** Any error in their pages fails the test. */
  person: Person;
}

export const test = base.extend<Fixtures, { device: Device; stock: Browser }>({
  env: [{}, { option: true }],
  device: [
    { engine: "firefox", width: 1440, height: 900, tablet: false },
    { option: true, scope: "worker" },
  ],

  stock: [
    async ({ device }, provide) => {
      const home = mkdtempSync(join(tmpdir(), "glassbox-webdriver-"));
      mkdirSync(join(home, "Downloads"));
      const browser = await startBrowser(device, home);
      console.log(`${device.engine} ${(await browser.driver.getCapabilities()).getBrowserVersion()}`);
      await provide(browser);
      await browser.quit();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
    { scope: "worker", timeout: 300_000 },
  ],

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  double: async ({}, provide) => {
    const double = await Double.start();
    await provide(double);
    await double.stop();
  },

  glassbox: async ({ double, env }, provide) => {
    const glassbox = new Glassbox(double, { GLASSBOX_LAN_ADDRESS: process.env.GLASSBOX_LAN_ADDRESS, ...env });
    await glassbox.start();
    await provide(glassbox);
    await glassbox.remove();
  },

  // It depends on glassbox so that its page closes before the server does.
  person: async ({ stock, glassbox: _ }, provide, info) => {
    const { driver, errors } = stock;
    errors.length = 0;
    await provide(new Person(stock));
    const found = [...errors];
    if (info.errors.length > 0) screenshot(`failed-${info.line}`);
    await driver.manage().deleteAllCookies();
    await driver.get("about:blank");
    expect(found, "errors in the page").toEqual([]);
  },
});

export { expect };
