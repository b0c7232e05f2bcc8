import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

// The headless shell comes first: the full browser starts its own interface for every window, which is slow.
const onPath = ["chromium-headless-shell", "chromium", "chromium-browser"]
  .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);

/** The browser as people have it, which the benchmarks measure. */
export const chromium = {
  executablePath: process.env.CHROMIUM || onPath,
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--no-proxy-server",
    // classroom.test stands for another computer on plain HTTP, and 127.0.0.2 for a LAN. No other name resolves at all.
    "--host-resolver-rules=MAP classroom.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE 127.0.0.2",
  ],
};

// A test's page lives for seconds, too short for an optimising compiler or more threads and processes to pay.
const thrifty = [
  "--js-flags=--no-turbofan --no-maglev --single-threaded --min-semi-space-size=32",
  "--in-process-gpu",
  "--enable-features=NetworkServiceInProcess2",
];

export default defineConfig({
  testDir: "browser",
  outputDir: "test-results",
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 15_000,
    screenshot: "only-on-failure",
    launchOptions: { ...chromium, args: [...chromium.args, ...thrifty] },
  },
});
