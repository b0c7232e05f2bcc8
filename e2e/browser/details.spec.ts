// A learner sees what was hidden, and one press brings a studied name back, also after a reload.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkScreen, expect, test } from "./support/fixtures";
import { LabPage } from "./support/lab-page";
import { inClassroom, ResearchPage } from "./support/research-page";

test("details are hidden in research and the lab, and a studied name comes back", async ({
  page,
  glassbox,
  double,
}) => {
  const rules = { name: "Year 7", surfaces: ["research", "lab"] };
  const { path } = await glassbox.api("POST", "/api/classes", JSON.stringify(rules));
  const student = new ResearchPage(page);
  const held = () => page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  await page.goto(inClassroom(glassbox) + path);
  await student.start(`${inClassroom(glassbox)}/research`);
  const question = student.box("My question");
  await question.fill("My name is Jonah Whitlock. Cerys thinks that Tanya Atwater was wrong.");
  await student.saved();
  await page.reload();
  await expect(question).toHaveValue("My name is [name]. [name] thinks that [name] was wrong.");
  await expect(page.getByText("“Cerys” looks like a name.")).toBeVisible();
  await expect(page.getByText("Whitlock")).toHaveCount(0);
  expect(await held()).not.toMatch(/Cerys|Atwater/);
  await question.press("Home");
  await page.keyboard.type("By whitlock. ");
  await student.button("I am studying this: Tanya Atwater").click();
  await student.saved();
  await checkScreen(page, "details-research");
  await page.reload();
  await expect(question).toHaveValue("By [name]. My name is [name]. [name] thinks that Tanya Atwater was wrong.");

  const lab = new LabPage(page);
  await page.goto(`${inClassroom(glassbox)}/`);
  await lab.button("Show everything").click();
  const told = page.getByRole("status", { name: "Hidden details" });
  await lab.add("Did Tanya Atwater meet Beno Gutenberg or Zelia Nuttall? Tell cerys on 07700 900123.");
  await expect(told).toContainText("“07700 900123” looks like a phone number.");
  await checkScreen(page, "details-lab");
  await expect.poll(held).toContain(`${lab.sessionId}/hidden`);
  await page.reload();
  await lab.button("I am studying this: Zelia Nuttall").click();
  await expect(lab.card("Zelia Nuttall")).toContainText(/Did Tanya Atwater meet .* Tell \[name] on \[phone]/);

  const instructions = page.getByRole("textbox", { name: "Instructions" });
  await instructions.fill("Speak like Agnes Pockels to Jonah.");
  await expect(instructions).toHaveValue("Speak like [name] to [name].");
  await lab.button("I am studying this: Agnes Pockels").click();
  await expect(instructions).toHaveValue("Speak like Agnes Pockels to [name].");
  await lab.button("Got it").click();
  await expect(told).toBeHidden();
  await lab.press(/^Continue: /);
  await expect.poll(double.lastBody).toContain("Agnes Pockels");

  const sent = (await double.requests()).map(({ body }) => body).join();
  const files = readdirSync(glassbox.home, { recursive: true, encoding: "utf8" }).filter((name) =>
    /\.db(-wal)?$/.test(name),
  );
  const stored = files.map((name) => readFileSync(join(glassbox.home, name), "latin1")).join();
  for (const text of [sent, stored]) {
    expect(text).toContain("Zelia Nuttall");
    expect(text.match(/jonah|whitlock|cerys|900123/gi)).toBeNull();
  }
});
