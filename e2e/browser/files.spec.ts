import { readFileSync } from "node:fs";
import { checkScreen, expect, test } from "./support/fixtures";
import { providerKey } from "./support/programs";

test.use({ env: { COMPATIBLE_API_KEY: providerKey } });

test("a PDF and a Word file become cards, and the model gets their text @long", async ({ page, lab, double }) => {
  const sample = (name: string) => ({
    name,
    buffer: readFileSync(new URL(`../../internal/base/extract/testdata/${name}`, import.meta.url)),
  });
  await lab.attach(sample("pandoc.docx"), sample("half-scanned.pdf"));
  // The first PDF waits for its reader to be compiled.
  await expect(lab.card("half-scanned.pdf")).toBeVisible({ timeout: 45_000 });
  await lab.holds(lab.context, ["We counted frogs at the café", "First page."]);
  await expect(lab.card("half-scanned.pdf")).toContainText("see note");
  await expect(lab.card("pandoc.docx")).not.toContainText("see note");
  await lab.card("half-scanned.pdf").dblclick();
  await expect(lab.dialog).toContainText("Pages 3 and 4 are pictures");
  await checkScreen(page, "pdf");
  await page.keyboard.press("Escape");
  await lab.ask("How many frogs?");
  expect(await double.lastBody()).toMatch(/\| Frog \| 12 \|.*Second page\./);
});

test("pictures are attached or pasted, shown, folded in the request and copied whole", async ({
  page,
  lab,
  double,
}) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const draw = (type: string) =>
    page.evaluate((type) => {
      const canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 400 });
      const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
      for (let x = 0; x < 640; x += 40) {
        pen.fillStyle = `hsl(${x / 2} 50% 60%)`;
        pen.fillRect(x, 0, 40, 400);
      }
      return canvas.toDataURL(type).split(",")[1] ?? "";
    }, type);
  const file = async (kind: string) => ({
    name: `stripes.${kind}`,
    buffer: Buffer.from(await draw(`image/${kind}`), "base64"),
  });
  const dot = Buffer.from("R0lGODlhAQABAIAAAP8AAAAAACwAAAAAAQABAAACAkQBADs=", "base64");
  await lab.attach(await file("jpeg"), await file("webp"), { name: "dot.gif", buffer: dot });
  await lab.holds(lab.context, ["stripes.jpeg", "stripes.webp", "dot.gif"]);

  await page.evaluate(
    async (data) => {
      const bytes = Uint8Array.from(atob(data), (char) => char.charCodeAt(0));
      await navigator.clipboard.write([new ClipboardItem({ "image/png": new Blob([bytes], { type: "image/png" }) })]);
    },
    await draw("image/png"),
  );
  await lab.message.press("ControlOrMeta+v");
  await expect(lab.card("image.png").locator("img")).toHaveJSProperty("naturalWidth", 640);
  await lab.add("What is this?");

  await lab.card("image.png").click();
  await expect(lab.button("Edit")).toHaveCount(0);
  await lab.button("View").click();
  await expect(lab.dialog.getByRole("img", { name: "A picture, 640 × 400 pixels" })).toBeVisible();
  await expect(lab.button("Edit")).toHaveCount(0);
  await checkScreen(page, "picture");
  await page.keyboard.press("Escape");

  await lab.tab("Next request").click();
  const body = page.getByTestId("request-body");
  const folds = body.getByRole("button", { name: /characters of the picture/ });
  await expect(folds.first()).toBeVisible();
  await checkScreen(page, "pictures-in-request");
  await page.getByRole("switch", { name: "Line breaks" }).click();
  expect(await body.textContent()).not.toMatch(/[\w+/]{200}/);
  await lab.button("Copy body").click();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  while ((await folds.count()) > 0) await folds.first().click();
  expect(await body.textContent()).toBe(copied);
  await lab.press("Continue: call the model");
  expect(await double.lastBody()).toBe(copied);

  await expect(lab.context).not.toContainText("see pictures");
  await lab.chooseModel("compatible/double-chat");
  await expect(lab.card("image.png")).toContainText("This model is not known to see pictures");
  await checkScreen(page, "pictures-unseen");
});
