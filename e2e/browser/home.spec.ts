import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import { checkScreen, expect, openHome, refusedWith, serverDown, test } from "./support/fixtures";
import { LabPage } from "./support/lab-page";
import { providerKey } from "./support/programs";

test("sessions are started, found, renamed, exported and deleted", async ({ page, glassbox }) => {
  const lab = new LabPage(page);
  await openHome(page, glassbox);
  for (const first of ["Plan a picnic", "Explain <b>tides</b>"]) {
    await lab.button("Start a session").click();
    await lab.ask(first);
    await page.getByRole("link", { name: "Glassbox" }).click();
  }
  const rows = page.getByRole("listitem");
  await expect(rows).toHaveText([/^Explain <b>tides<\/b>just now · 2 steps · anthropic/, /^Plan a picnic/]);

  await page.getByRole("searchbox").fill("volcano & 100%");
  await expect(page.getByText("No session matches “volcano & 100%”")).toBeVisible();
  await page.getByRole("searchbox").fill("picnic");
  await expect(rows).toHaveText([/Plan a picnic/]);
  await page.getByRole("searchbox").clear();
  await lab.button("Rename Plan a picnic").click();
  await lab.name("Saturday");

  const url = await page.getByRole("link", { name: /Saturday/ }).evaluate((link: HTMLAnchorElement) => link.href);
  const other = await lab.newTab(url);
  await expect(other.page).toHaveTitle("Saturday · Glassbox");
  const download = other.page.waitForEvent("download");
  await other.button("Export").click();
  await other.page.getByRole("menuitem", { name: "Export this session as a file" }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toContain("Plan a picnic");

  await lab.button("Delete Saturday").click();
  await lab.button("Delete session").click();
  await expect(rows).toHaveText([/Explain/]);
  await expect(other.page.getByRole("heading", { name: "This session was deleted" })).toBeVisible();
  await page.goto(url);
  await expect(page.getByRole("heading", { name: "This session cannot be opened" })).toBeVisible();
  await checkScreen(page, "missing-session");
});

test("signing out tells every tab where the link is, and the theme is remembered", async ({
  page,
  lab,
  glassbox,
  expectError,
}) => {
  expectError(refusedWith(401));
  expectError(serverDown);
  await lab.button("Menu").click();
  await page.getByRole("menuitemradio", { name: "Dark" }).click();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");

  const home = await page.context().newPage();
  await home.goto(glassbox.url);
  await expect(home.locator("html")).toHaveCSS("color-scheme", "dark");
  await home.getByRole("button", { name: "Menu" }).click();
  await home.getByRole("menuitem", { name: "Sign out" }).click();
  for (const tab of [home, page])
    await expect(tab.getByText("Open the link that glassbox serve printed")).toBeVisible();
});

test("the first load is at most 250 KB of compressed JavaScript, all from this origin", async ({
  page,
  lab,
  glassbox,
}) => {
  await lab.ask("Hello");
  await page.reload();
  await expect(page.locator(".markdown")).toBeVisible();
  const urls = await page.evaluate(() => performance.getEntriesByType("resource").map((entry) => entry.name));
  expect(urls.filter((url) => !url.startsWith(`${glassbox.url}/`))).toEqual([]);
  const scripts = urls.filter((url) => url.endsWith(".js"));
  const sizes = await Promise.all(scripts.map(async (url) => gzipSync(await (await fetch(url)).arrayBuffer()).length));
  expect(sizes.length).toBeGreaterThan(0);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(250_000);
});

test.describe("with no key", () => {
  // Node stands in for llama-server only so that none is fetched. No download here gets far enough to start it.
  test.use({ env: { ANTHROPIC_API_KEY: "", GLASSBOX_LLAMA_SERVER: process.execPath } });

  test("a pasted key is checked, and never comes back to the browser", async ({ page, glassbox, expectError }) => {
    expectError(/status of (4\d\d|502)/);
    const lab = new LabPage(page);
    await openHome(page, glassbox);
    await page.getByLabel("Key", { exact: true }).fill("sk-wrong");
    await lab.button("Check and save").click();
    await expect(page.getByRole("alert")).toContainText(/key/i);

    await page.getByLabel("Key", { exact: true }).fill(` ${providerKey} `);
    await lab.button("Check and save").click();
    await lab.ask("Hello");
    await expect(lab.step(2)).toContainText("Hello from the double.");
    const visible = await page.evaluate(async () => [
      await (await fetch("/api/setup")).text(),
      { ...localStorage },
      { ...sessionStorage },
    ]);
    expect(JSON.stringify(visible)).not.toContain(providerKey);
  });

  test("a session without a model offers setup, and says when the model has no tools", async ({
    page,
    lab,
    double,
  }) => {
    await double.configure({ open: true, llama: true, noTools: true, window: 4096 });
    await expect(lab.controls).toContainText("This session has no model yet");
    await lab.message.fill("Hello");
    await lab.control("Send").click();
    await lab.dialog.getByRole("combobox", { name: "Provider" }).selectOption("llamacpp");
    await lab.dialog.getByLabel("Server address").fill(`${double.url}/v1`);
    await checkScreen(page, "setup-dialog");
    await lab.button("Check and save").click();
    await expect(lab.controls).toContainText("This model cannot use tools");
    expect(await lab.tokens()).toBeLessThan(50);
    await lab.press("Switch tools off");
    await expect(lab.controls).not.toContainText("cannot use tools");
    await lab.press("Continue: call the model");
    await expect(lab.step(2)).toContainText("Hello from the double.");
    await expect(lab.meter).toContainText("in a window of 4,096");
  });

  test("every provider is on offer, and so are the models of a running Ollama", async ({ page, glassbox, double }) => {
    const lab = new LabPage(page);
    const found = page.getByRole("region", { name: "Ollama is running" });
    await openHome(page, glassbox);
    await expect(page.getByRole("combobox", { name: "Provider" }).getByRole("option")).toHaveCount(12);
    await expect(found).toHaveCount(0);
    await expect(page.getByRole("region", { name: "How it works" })).toBeVisible();

    await page.goto("about:blank");
    await glassbox.restartWith({ OLLAMA_BASE_URL: double.url });
    await page.goto(`${glassbox.url}/setup`);
    await expect(found.getByRole("option")).toHaveText(["double-ollama:latest"]);
    await checkScreen(page, "ollama-found");
    await lab.button("Use this Ollama model").click();
    await expect(lab.button("Model: ollama/double-ollama:latest")).toBeVisible();
    await lab.ask("Hello");
    await lab.ask("Again");
    await expect(lab.step(4)).toContainText(/this provider does not report its cache, ~\d+ forecast.*\$0/);
    await expect(lab.status).toContainText("cache not reported");

    await double.queue({ calls: [{ name: "calculator", args: '{"expression":"1"}' }], hold: true });
    await lab.send("Slowly");
    await expect(lab.step(6)).toContainText("Waiting for the first word");
    await page.clock.setFixedTime(Date.now() + 30_000);
    await expect(lab.step(6)).toContainText(/first word… \d\d s.*reads its request, here ~\d+ tokens/);
    await checkScreen(page, "slow-first-word");
    await double.release();
    await lab.saved();
  });

  test("the local model states its size, shows progress, resumes and explains a failure", async ({
    page,
    glassbox,
    expectError,
  }) => {
    expectError(refusedWith(400));
    const part = 4_000_000;
    const ranges: string[] = [];
    let answer: ServerResponse | undefined;
    const size = (await glassbox.api("GET", "/api/setup")).local.downloadBytes;
    const hub = createServer((request, response) => {
      ranges.push(request.headers.range ?? "");
      if (ranges.length > 1) return void response.writeHead(404).end();
      answer = response.writeHead(200, { "Content-Length": size });
      response.write(Buffer.alloc(part));
    }).listen(0, "127.0.0.1");
    await once(hub, "listening");
    try {
      await glassbox.restartWith({ HF_ENDPOINT: `http://127.0.0.1:${(hub.address() as AddressInfo).port}` });
      await openHome(page, glassbox);
      const start = page.getByRole("button", { name: "Use a small local model" });
      await expect(page.getByText(`${Math.round(size / 1e6)} MB to download`)).toBeVisible();
      expect(ranges).toEqual([]);

      await start.click();
      await expect(page.getByText(/^4 MB of \d+ MB$/)).toBeVisible();
      await page.reload();
      answer?.write(Buffer.alloc(part));
      await expect(page.getByRole("progressbar")).toHaveAttribute("aria-valuenow", "1");
      await expect(page.getByText(/^8 MB of/)).toBeVisible();
      await checkScreen(page, "downloading");
      await page.getByRole("button", { name: "Stop" }).click();

      await start.click();
      await expect(page.getByRole("alert")).toContainText("HF_ENDPOINT");
      expect(ranges[1]).toMatch(/^bytes=[1-9]\d+-/);

      await page.getByText("Use a model file of my own").click();
      await page.getByLabel("Path of a GGUF file").fill(`${glassbox.home}/missing.gguf`);
      await page.getByRole("button", { name: "Start this file" }).click();
      await expect(page.getByRole("alert")).toContainText("missing.gguf");
    } finally {
      hub.closeAllConnections();
      hub.close();
    }
  });
});
