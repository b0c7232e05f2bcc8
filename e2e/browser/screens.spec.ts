// Every screen, in light, in dark and on a phone, against WCAG 2.2 AA.
import { checkScreen, expect, openHome, test } from "./support/fixtures";
import { looks } from "./support/looks";

for (const [look, options] of Object.entries(looks)) {
  test.describe(look === "dark" ? "dark @long" : look, () => {
    test.use(options);
    const phone = look === "phone";

    test("the first page and home", async ({ page, glassbox }) => {
      await openHome(page, glassbox);
      await expect(page.getByRole("region", { name: "How it works" })).toBeVisible();
      await checkScreen(page, `${look}-home-empty`);
      for (const title of ["Saturday picnic", "Why does it forget my name?"]) {
        const { sessionId } = await glassbox.api("POST", "/api/sessions");
        await glassbox.api("PATCH", `/api/sessions/${sessionId}`, JSON.stringify({ title }));
      }
      await page.reload();
      await expect(page.getByText("Saturday picnic")).toBeVisible();
      await checkScreen(page, `${look}-home`);

      await page.goto("about:blank");
      await glassbox.restartWith({ ANTHROPIC_API_KEY: "" });
      await page.goto(glassbox.url);
      await expect(page.getByRole("button", { name: "Use a small local model" })).toBeVisible();
      await checkScreen(page, `${look}-first-page`);
    });

    test("the lab and its dialogs", async ({ page, lab, double }) => {
      test.slow(); // it checks some twenty screens
      const check = (name: string) => checkScreen(page, `${look}-${name}`);
      const checkDialog = async (name: string, text: string) => {
        await expect(lab.dialog).toContainText(text);
        await check(name);
        await page.keyboard.press("Escape");
      };
      const show = async (tab: string) => phone && lab.tab(tab).click();
      await check("lab-empty");
      if (phone) {
        expect((await lab.stream.boundingBox())?.height, "room for the steps").toBeGreaterThan(500);
        await lab.control("More ways to go on").click();
        await page.getByRole("menuitem", { name: "Save a snapshot" }).click();
        await checkDialog("snapshot", "Names this point");
      }

      await double.queue(
        {
          reasoning: "The menu depends on the weather, and my instructions say to check it with a tool.",
          calls: [{ name: "get_weather", args: '{"location":"Paris"}' }],
        },
        {
          text: "Dry and mild. Bring a chickpea salad, bread and fruit, so your vegetarian guests can eat everything.",
        },
        { text: "Dry and mild. Bring cold roast chicken, bread and fruit. No glass bottles in the park." },
        { text: "Try a **lemon** tart, or", cut: true },
      );
      await show("Cards");
      await lab.instructions.fill(
        "You are a helpful assistant. Be concise. When asked about weather, check with a tool.",
      );
      await show("Steps");
      await lab.attach({
        name: "park-rules.txt",
        buffer: Buffer.from("Riverside Park opens at 7. No open fires, no glass. ".repeat(60)),
      });
      await page.getByRole("button", { name: "Dismiss" }).click();
      await lab.add("Two of my guests are vegetarian.");
      await lab.ask("Plan Saturday's picnic in Paris. What should I cook?");
      await lab.press(/^Continue: run/);
      await lab.press(/^Continue: call/);
      await show("Cards");
      await lab.moveOffstage("Two of my guests");
      await lab.button(/^next step:/).click();
      await check("cache-cut");
      await lab.button(/^next step:/).click();
      await lab.press("Retry step");
      await show("Cards");
      await lab.card("cold roast chicken").click();
      await check("lab");
      await lab.button("Edit").click();
      await checkDialog("edit", "The original is kept");
      await show("Steps");
      if (phone) await check("steps");

      await lab.step(5).getByRole("button", { name: "What it saw" }).click();
      await checkDialog("what-it-saw", "Copy as curl");
      await lab.step(5).getByRole("button", { name: "Raw events" }).click();
      await checkDialog("raw-events", "message_stop");
      await lab.ask("And for dessert?");
      await lab.message.fill("/");
      await check("failed-and-slash");
      await lab.message.clear();

      await show("Cards");
      await lab.card("Tool result").click();
      await lab.button("Move offstage").click();
      await page.getByRole("checkbox", { name: /Plan Saturday/ }).check();
      if (phone) await check("selection");
      await lab.tab("Next request").click();
      await expect(page.getByRole("region", { name: "Repairs" })).toBeVisible();
      await check("next-request");

      await lab.button("Menu").click();
      await check("menu");
      await page.getByRole("menuitem", { name: "Show the keys" }).click();
      await checkDialog("keys", "Retry the last step");
      await page.keyboard.press("ControlOrMeta+k");
      await checkDialog("palette", "Save a snapshot");
      await lab.button(/^Model: /).click();
      await checkDialog("models", "claude-opus");
      await lab.button("no budget").click();
      await checkDialog("budget", "So far");
      await show("Cards");
      if (phone) await lab.button(/^tools ~/).click();
      await lab.button("Define a tool").click();
      await checkDialog("tool", "JSON Schema");
    });
  });
}

test("a session's title can be read on a tablet, held either way", async ({ page, lab }) => {
  await lab.add("Why does the model forget the name of my dog?");
  for (const width of [768, 820, 1024, 1180]) {
    await page.setViewportSize({ width, height: 900 });
    const title = await page.getByRole("heading", { level: 1 }).boundingBox();
    expect(title?.width, `at ${width} px`).toBeGreaterThan(150);
  }
});
