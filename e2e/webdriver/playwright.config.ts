// Playwright only runs the tests here. It cannot drive a stock Firefox or WebKit, so Selenium does.
import { defineConfig } from "@playwright/test";
import type { Device } from "./browsers";

const screens = {
  laptop: { width: 1440, height: 900, tablet: false },
  upright: { width: 820, height: 1180, tablet: true },
  sideways: { width: 1180, height: 820, tablet: true },
};

export default defineConfig<object, { device: Device }>({
  workers: 1,
  forbidOnly: true,
  timeout: 300_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  projects: (["firefox", "webkit"] as const).flatMap((engine) =>
    Object.entries(screens).map(([name, screen]) => ({
      name: `${engine}-${name}`,
      use: { device: { engine, ...screen } },
    })),
  ),
});
