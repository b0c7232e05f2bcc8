import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { checkScreen, expect, openHome, refusedWith, test } from "./support/fixtures";
import { LabPage } from "./support/lab-page";

const way = (page: Page, name: string) => page.getByRole("button", { name: new RegExp(`^${name} `) });

async function download(lab: LabPage, item: RegExp, to: string): Promise<string> {
  const started = lab.page.waitForEvent("download");
  await lab.button("Export").click();
  await lab.page.getByRole("menuitem", { name: item }).click();
  const path = test.info().outputPath(to);
  await (await started).saveAs(path);
  return path;
}

test("a template and a kit are saved, edited and used again", async ({ page, lab, double }) => {
  const entry = (name: string) => page.getByRole("listitem", { name, exact: true });
  const field = (name: string) => lab.dialog.getByRole("textbox", { name, exact: true });
  await lab.add("The key is under the mat.", "Where is the key?");
  await lab.button("Library").click();
  await lab.tab("Instruction templates").click();
  await lab.button("Save these instructions").click();
  await field("Name").fill("Voices");
  await field("Instructions").fill("Speak as {{who=a pirate}} in {{language}}. Stay {{who}}.");
  await lab.button("Save to the library").click();
  await entry("Voices").getByRole("button", { name: "Use" }).click();
  await field("language").fill("<French> $&");
  await checkScreen(page, "library-fill");
  await page.keyboard.press("Enter");
  await expect(lab.instructions).toHaveValue("Speak as a pirate in <French> $&. Stay a pirate.");
  await expect(lab.dialog).toBeHidden();

  await lab.slash("library");
  await lab.button("Save this context").click();
  await field("Name").fill("The key");
  await lab.button("Add a card: Document").click();
  await page.keyboard.type("The mat is red.");
  await lab.button("Move card 3 up").click();
  await lab.dialog.getByRole("checkbox", { name: "Card 1 starts offstage" }).check();
  await lab.dialog.getByRole("checkbox", { name: "calculator" }).uncheck();
  await page.setViewportSize({ width: 390, height: 800 });
  await checkScreen(page, "library-kit-phone");
  await page.setViewportSize({ width: 1280, height: 800 });
  await lab.button("Save to the library").click();
  await expect(entry("The key")).toContainText("3 cards");
  await checkScreen(page, "library");
  await entry("The key").getByRole("button", { name: "Start a session" }).click();
  await lab.holds(lab.context, ["The mat is red.", "Where is the key?"]);
  await lab.holds(lab.offstage, ["under the mat"]);
  await expect(lab.stream).toContainText("Ready for the first step");
  await double.queue({ text: "Arr." });
  await lab.press(/^Continue/);
  expect(await double.lastBody()).toContain("Stay a pirate");
  expect(await double.lastBody()).not.toMatch(/under the mat|calculator/);

  await lab.button("Library").click();
  await entry("The key").getByRole("button", { name: "Delete" }).click();
  await lab.button("Delete").click();
  await expect(entry("The key")).toBeHidden();
  await entry("You are the tool").getByRole("button", { name: "Add to this session" }).click();
  await expect(lab.cards(lab.context).last()).toContainText("number 4127");
  await expect(page.getByRole("switch", { name: /look_up_order/ })).toBeChecked();
});

test("anyone's agent is pasted, stepped, exported and imported", async ({ page, glassbox, double, expectError }) => {
  expectError(refusedWith(422));
  const lab = new LabPage(page);
  const body = readFileSync(new URL("../../internal/feature/importer/testdata/chat.json", import.meta.url), "utf8");
  await page.emulateMedia({ colorScheme: "dark" });
  await openHome(page, glassbox);
  await way(page, "Import").waitFor();
  await checkScreen(page, "home-ways");
  await way(page, "Import").click();
  await lab.dialog.getByRole("textbox").fill(body.slice(0, 300));
  await lab.button("Open as a new session").click();
  await expect(page.getByRole("alert")).toContainText("cut short");
  await checkScreen(page, "import-refused");
  await lab.dialog.getByRole("textbox").fill(`My request:\n\`\`\`json\n${body}\`\`\``);
  await page.keyboard.press("Control+Enter");
  await lab.holds(lab.context, ["Leave at nine.", "picture", "São Paulo", "I should look.", "get_weather(", "Rain"]);
  await expect(page.getByRole("list", { name: "Notes" })).toContainText("not carried over: response_format");
  await checkScreen(page, "imported-request");
  await double.queue({ text: "Take a **coat**." });
  await lab.press(/^Continue/);

  const file = await download(lab, /as a file/, "session.json");
  const original = lab.sessionId;
  await lab.slash("import");
  const chooser = page.waitForEvent("filechooser");
  await lab.button("Choose a file").click();
  await (await chooser).setFiles(file);
  await lab.button("Open as a new session").click();
  await expect(page).not.toHaveURL(new RegExp(original));
  await expect(lab.step(1)).toContainText("Take a coat.");
  expect(readFileSync(await download(lab, /as a file/, "again.json"), "utf8")).toBe(readFileSync(file, "utf8"));

  await page.goto(`file://${await download(lab, /web page/, "session.html")}`);
  await expect(page.getByRole("img")).toHaveJSProperty("naturalWidth", 2);
  await page.getByText("What it saw").click();
  await page.getByText("The exact request").click();
  expect(await page.locator("details details pre").textContent()).toBe(await double.lastBody());
});

test.describe("with no model", () => {
  test.use({ env: { GLASSBOX_MODEL: "", ANTHROPIC_API_KEY: "" } });

  test("the recorded example can be explored, and handed in as a page", async ({ page, glassbox }) => {
    const lab = new LabPage(page);
    await openHome(page, glassbox);
    await expect(page.getByText("the later lessons, choose a model")).toBeVisible();
    await checkScreen(page, "first-run-example");
    await way(page, "Explore a recorded example").click();
    await expect(page.getByRole("status").filter({ hasText: "Recorded example." })).toContainText("local/");
    await expect(lab.step(7)).toContainText("one card moved offstage");
    await checkScreen(page, "example");
    await lab.step(7).getByRole("button", { name: "What it saw" }).last().click();
    await expect(lab.dialog).toContainText("What is the code for the bike lock?");
    await page.keyboard.press("Escape");

    const handedIn = await download(lab, /web page/, "example.html");
    await page.setViewportSize({ width: 390, height: 800 });
    await lab.button("Hide what to look at").click();
    await checkScreen(page, "example-phone");
    await page.goto(`file://${handedIn}`);
    await expect(page.getByRole("heading", { level: 2 })).toHaveText(["Branch: main", "Branch: edited-code"]);
    await checkScreen(page, "page-phone");
    await page.setViewportSize({ width: 1200, height: 1500 });
    await checkScreen(page, "page");
  });
});
