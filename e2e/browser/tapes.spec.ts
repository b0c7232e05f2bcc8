import { checkScreen, expect, openHome, test } from "./support/fixtures";
import { LabPage } from "./support/lab-page";
import { providerKey } from "./support/programs";
import { noModel, walkToLevelThree } from "./support/taped-walk";
import { translate, wordsOn } from "./support/translator";

test.use({ env: noModel });

for (const how of ["plainly", "translated @long"]) {
  test(`with no key and no provider, a first visit goes to the end of level 2, ${how}`, async ({
    page,
    glassbox,
    double,
  }) => {
    test.slow();
    if (how !== "plainly") await translate(page);
    await openHome(page, glassbox);
    await walkToLevelThree(page);
    expect(await double.requests()).toEqual([]);
    if (how === "plainly") return checkScreen(page, "tape-end");
    const { translated, kept } = await wordsOn(page);
    expect(translated).toContain("That was the end of level 2.");
    expect(kept).toContain("Lunch today is tomato soup.");
  });
}

test("off the tape a step is refused, and the session goes back on or goes live", async ({
  page,
  glassbox,
  double,
}) => {
  const lab = new LabPage(page);
  const refusal = page.getByText("The recording has no answer to this request");
  await openHome(page, glassbox);
  await lab.button("Start the guided visit").click();
  await lab.control(/^Continue: /).click();
  await lab.send("My shirt has the number 43. What number is on my shirt?");
  await expect(refusal).toBeVisible();
  await checkScreen(page, "tape-off");
  await lab.button("Put the cards back").click();
  await expect(refusal).toBeHidden();
  await page.getByRole("button", { name: "My shirt has the number 7." }).click();
  await expect(lab.step(4)).toContainText("Recording of");

  await lab.send("What is twice that?");
  await lab.button("Set up a model").click();
  await lab.dialog.getByLabel("Key", { exact: true }).fill(providerKey);
  await lab.button("Check and save").click();
  await expect(lab.dialog).toBeHidden();
  await double.queue({ text: "Fourteen." });
  await lab.control(/^Continue: /).click();
  await expect(lab.step(6)).toContainText("Fourteen.");
  await expect(lab.step(6)).not.toContainText("Recording of");
});
