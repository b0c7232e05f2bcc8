import { expect, type Page } from "@playwright/test";
import { LabPage } from "./lab-page";

/** The variables of a Glassbox that has no model. */
export const noModel = { ANTHROPIC_API_KEY: "" };

/** From a first visit's home page to the end of level 2, on the tapes. Which take comes first varies, so it retries as a learner is told to. */
export async function walkToLevelThree(page: Page): Promise<void> {
  const lab = new LabPage(page);
  const lesson = page.getByRole("region", { name: "Lesson", exact: true });
  const [go, retry] = [lab.control(/Continue: /), lab.control(/Retry step/)];
  const button = (words: string) => page.getByRole("button", { name: words });

  const read = async (path: string) =>
    (await page.request.get(new URL(`/api/sessions/${lab.sessionId}${path}`, page.url()).href)).json();
  const calls = async () => {
    const { running, totals } = await read("");
    return running ? 0 : totals.modelCalls;
  };

  /** Presses once, and then Retry until the task is done. */
  const doTask = async (task: number, press: typeof go, guess?: "Yes" | "No") => {
    const done = lesson.getByText(`Task ${task} done.`);
    for (let tries = 0; tries < 4; tries++) {
      if (guess) {
        const choice = lesson.getByRole("button", { name: new RegExp(`\\b${guess}\\b`) });
        await choice.click();
        await expect(choice).toHaveAttribute("aria-pressed", "true");
      }
      const before = await calls();
      await (tries === 0 ? press : retry).click();
      await expect.poll(calls).toBeGreaterThan(before);
      if ((await read("/lesson")).tasksDone >= task) break;
    }
    await expect(done).toBeVisible();
  };
  const move = async (text: string, to: "Move offstage" | "Move into context") => {
    await lab.card(text).first().click();
    await button(to).click();
    await expect((to === "Move offstage" ? lab.offstage : lab.context).getByText(text).first()).toBeVisible();
    await lab.saved();
    await page.keyboard.press("Escape");
  };
  const next = async (title: string) => {
    await lesson.getByRole("button", { name: new RegExp(`Next: .*${title}`) }).click();
    await expect(page.getByRole("heading", { level: 1 })).toContainText(title);
    await expect(lesson).toContainText("1 of");
  };

  await button("Start the guided visit").click();
  await expect(lesson).toBeVisible();
  await doTask(1, go);
  await expect(lab.step(1)).toContainText("Recording of");
  await doTask(2, button("My shirt has the number 42."));

  await next("Who does the sum?");
  await go.click();
  await expect(lesson).toContainText("Task 1 done.");
  await doTask(2, go);
  await next("Roll again");
  await doTask(1, go);
  await doTask(2, retry);

  await next("The forgotten fact");
  await doTask(1, go, "Yes");
  await move("My dog is called Biscuit.", "Move offstage");
  await move("lovely name", "Move offstage");
  await doTask(2, retry, "No");
  await move("My dog is called Biscuit.", "Move into context");
  await doTask(3, retry);

  await next("The old notice");
  await doTask(1, go, "No");
  await move("new-notice.txt", "Move into context");
  await move("old-notice.txt", "Move offstage");
  await doTask(2, retry, "Yes");

  await next("Mind reader");
  await move("lunch.txt", "Move offstage");
  await doTask(1, go, "Yes");
  await move("treehouse.txt", "Move offstage");
  await doTask(2, retry, "No");
  await expect(lesson).toContainText("That was the end of level 2.");
}
