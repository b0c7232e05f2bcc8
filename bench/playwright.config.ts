import { defineConfig } from "@playwright/test";
import tests, { chromium } from "../e2e/playwright.config";

export default defineConfig({
  ...tests,
  testDir: ".",
  outputDir: "../e2e/test-results",
  workers: 1,
  timeout: 600_000,
  use: { ...tests.use, launchOptions: chromium },
});
