import { checkScreen, expect, test } from "./support/fixtures";
import { Line, notes, seed } from "./support/socket";

test("keys, the palette and slash forms run commands, and the browser keeps its own keys", async ({
  page,
  lab,
  double,
}) => {
  await lab.message.fill("Hello");
  await page.keyboard.press("Enter");
  await expect(lab.step(2)).toContainText("Hello from the double.");
  await lab.saved();
  const taken = await page.evaluate(() =>
    ["r", "R", "l", "t", "w", "f", "p", "s"].filter((key) =>
      [{ ctrlKey: true }, { metaKey: true }].some((held) => {
        const press = new KeyboardEvent("keydown", {
          key,
          shiftKey: key === "R",
          bubbles: true,
          cancelable: true,
          ...held,
        });
        return !document.body.dispatchEvent(press);
      }),
    ),
  );
  expect(taken).toEqual([]);
  await page.keyboard.press("ControlOrMeta+Shift+Enter");
  await expect(lab.step(2)).toContainText("take 2 of 2");
  await lab.saved();
  expect(await double.requests()).toHaveLength(2);

  await page.keyboard.press("ControlOrMeta+b");
  await lab.name("by-key");
  await expect(lab.button("Branch: by-key")).toBeVisible();
  await expect(lab.message).toBeFocused();
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("save snap");
  await page.keyboard.press("Enter");
  await lab.name("by-palette");
  await expect(lab.control("Restore")).toBeVisible();

  await lab.message.fill("/branch by slash");
  await page.keyboard.press("Enter");
  await expect(lab.button("Branch: by slash")).toBeVisible();
  await lab.slash("retyr");
  await expect(page.getByText("Did you mean /retry?")).toBeVisible();
  await expect(lab.message).toHaveValue("/retyr");
  await lab.ask("/etc/hosts is what?");
  await expect(lab.step(3)).toContainText("/etc/hosts is what?");
  await lab.message.press("?");
  await expect(lab.message).toHaveValue("?");
  await lab.stream.press("?");
  await expect(lab.dialog).toContainText("Retry the last step");
});

test("words meant for a dialog are never sent to the model, however slow the server", async ({ page, lab, double }) => {
  const line = await Line.under(lab);
  const { keyboard } = page;
  // One dialog is still waiting for its answer as the palette is called.
  line.hold();
  await keyboard.press("ControlOrMeta+b");
  await keyboard.type("slow\n");
  await keyboard.press("ControlOrMeta+k");
  await keyboard.type("choose a");
  line.letThrough();
  await lab.saved();
  await keyboard.type(" model");
  await expect(lab.dialog.getByRole("combobox", { name: "Command" })).toHaveValue("choose a model");
  await keyboard.press("Escape");
  await expect(lab.button("Branch: slow")).toBeVisible();

  // Another's code is still on its way.
  let deliver = () => {};
  const delivered = new Promise<void>((resolve) => {
    deliver = resolve;
  });
  await page.route(/\.js$/, (route) => delivered.then(() => route.continue()));
  await lab.slash("budget");
  await keyboard.type("15\n");
  await expect(lab.dialog).toBeHidden();
  deliver();
  await lab.dialog.getByLabel("US dollars").pressSequentially("2\n");
  await expect(lab.button(/^budget .* of \$2/)).toBeVisible();
  await lab.holds(lab.context, []);
  expect(await double.requests()).toEqual([]);
});

test("the Enter that confirms an input method's choice does not send", async ({ page, lab }) => {
  await lab.message.fill("日本語");
  await lab.message.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await lab.message.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("two");
  await lab.control("Add to context").click();
  await expect(lab.stream.getByRole("article")).toHaveText([/日本語\stwo/]);
});

test("tags stay visible, and an answer can load nothing and run nothing", async ({ page, lab, double }) => {
  const typed = "<rules>\n*Be* &amp; <b>brief</b>\n</rules>";
  const text = `<rules>\nKeep <script>alert(1)</script> &lt;it&gt;\n</rules>\n\n![chart](${double.url}/leak.png) [bad](javascript:alert(1)) [good](https://example.com)\n\n| a |\n|---|\n| 1 |`;
  await double.queue({ text });
  await lab.ask(typed);
  expect(await lab.step(1).innerText()).toContain(typed);
  await expect(lab.card("*Be*")).toContainText("<rules> *Be* &amp; <b>brief</b> </rules>");
  await expect(lab.step(2).getByRole("cell")).toHaveText("1");
  await expect(lab.step(2)).toContainText("<rules> Keep <script>alert(1)</script> <it> </rules>");
  await expect(lab.step(2)).toContainText("image not loaded: chart");
  await expect(lab.step(2).getByRole("link")).toHaveText(["good"]);
  await expect(page.locator("img")).toHaveCount(0);
});

test("the stream is followed only while the reader is at the bottom", async ({ page, lab, double }) => {
  const long = (word: string) => Array.from({ length: 50 }, (_, i) => `${word} ${i + 1}.`).join("\n\n");
  await double.queue({ text: long("Line") }, { text: long("Row"), hold: true });
  await lab.ask("One");
  await expect(lab.stream.getByText("Line 50.", { exact: true })).toBeInViewport();
  await lab.send("Two");
  await expect(lab.step(4)).toContainText("Row");
  await lab.stream.hover();
  await page.mouse.wheel(0, -100_000);
  await expect(lab.step(1)).toBeInViewport();
  await double.release();
  await lab.saved();
  await expect(lab.step(4)).toContainText("Row 50.");
  await expect(lab.step(1)).toBeInViewport();
  await lab.button("Jump to latest").click();
  await expect(lab.stream.getByText("Row 50.", { exact: true })).toBeInViewport();
});

test("in a long session, typing and streaming leave the history untouched", async ({ page, lab, double }) => {
  // An open lab would draw each of these as it came.
  const [address, sessionId] = [page.url(), lab.sessionId];
  await page.goto(new URL("/healthz", address).href);
  await seed(page, sessionId, [...notes(300), { type: "message:send", content: "A long paste. ".repeat(5000) }]);
  await lab.open(address);
  await double.queue({ text: "Streaming words arrive.", hold: true });
  await lab.control("Continue: call the model").click();
  await expect(lab.step(302)).toContainText("Streaming");
  expect(await page.locator("*").count()).toBeLessThan(1000);

  const changed = await page.evaluateHandle(() => {
    const seen: string[] = [];
    const observer = new MutationObserver((records) => seen.push(...records.map((record) => record.type)));
    for (const step of document.querySelectorAll("article[aria-busy=false]")) {
      observer.observe(step, { subtree: true, childList: true, characterData: true, attributes: true });
    }
    return seen;
  });
  await lab.message.pressSequentially("Typing on");
  expect(await changed.jsonValue()).toEqual([]);
  const streamed = await lab.step(302).locator(".markdown p").elementHandle();
  await double.release();
  await lab.saved();
  await expect(lab.step(302)).toContainText("Streaming words arrive.");
  expect(await streamed?.evaluate((words) => words.isConnected), "the streamed words are not drawn again").toBe(true);
  expect((await changed.jsonValue()).filter((type) => type !== "attributes")).toEqual([]);
});

test("files become cards, and a refused one says why without stopping the rest", async ({ page, lab, expectError }) => {
  expectError(/status of 4\d\d/);
  await lab.attach(
    { name: "photo.bin", buffer: Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 0, 0, 0, 0]) },
    { name: "Q&A #1.csv", buffer: Buffer.from("\ufeffdish,price\r\ncrème,3\r\n", "utf16le") },
    { name: "page.html", buffer: Buffer.from("<h1>Park rules</h1><script>hidden()</script>") },
  );
  await lab.holds(lab.context, ["crème,3", "Park rules"]);
  await expect(lab.card("crème")).toContainText("Q&A #1.csv");
  await expect(page.getByRole("alert")).toContainText("photo.bin");
  await page.getByRole("alert").getByRole("button", { name: "Dismiss" }).click();

  const western = { name: "menu.csv", buffer: Buffer.from("dish;price\r\nsoupe glacée;4 £\r\n", "latin1") };
  await lab.attach(western, { ...western, name: "second.csv" });
  await expect(lab.dialog).toContainText("not in UTF-8: line 2");
  await lab.dialog.getByLabel("Encoding").selectOption("euc-jp");
  await lab.dialog.getByRole("button", { name: "Attach" }).click();
  await expect(lab.dialog.getByRole("alert")).toContainText("not in euc-jp");
  await lab.dialog.getByLabel("Encoding").selectOption("windows-1252");
  await expect(lab.dialog.getByRole("status")).toHaveText("soupe glacée;4 £");
  await checkScreen(page, "encoding");
  await lab.dialog.getByRole("button", { name: "Attach" }).click();
  await expect(lab.dialog).toContainText("second.csv");
  await lab.button("Cancel").click();
  await expect(lab.card("soupe glacée")).toContainText("menu.csv");

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(20 * 2 ** 20 + 1)], "huge.txt"));
    transfer.items.add(new File(["# Dropped notes"], "notes.md"));
    return transfer;
  });
  await lab.stream.dispatchEvent("drop", { dataTransfer });
  await expect(lab.card("Dropped notes")).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("huge.txt is over the limit of 20 MiB");
});

test("a message over the limit stays in the box, and an unknown branch falls back on the active one", async ({
  page,
  lab,
  expectError,
}) => {
  expectError(/status of 404/);
  const address = page.url();
  await lab.open(address.replace(/branch=.*/, "branch=nowhere"));
  await expect(page.getByRole("alert")).toContainText("branch");
  await expect(page).toHaveURL(address);

  const tooLong = "€".repeat(99).concat(" ").repeat(7100);
  // Laying out so many characters takes the browser seconds.
  test.slow();
  await lab.message.fill(tooLong, { timeout: 90_000 });
  await lab.control("Add to context").click();
  await expect(page.getByRole("alert").filter({ hasText: "limit of 2 MiB" })).toBeVisible();
  expect(await lab.message.evaluate((box: HTMLTextAreaElement) => box.value.length)).toBe(tooLong.length);
  await lab.holds(lab.context, []);
});
