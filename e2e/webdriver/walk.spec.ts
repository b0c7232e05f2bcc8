import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Key } from "selenium-webdriver";
import { type Glassbox, token } from "../browser/support/programs";
import { noModel } from "../browser/support/taped-walk";
import { expect, test } from "./fixtures";
import { button, field, type Person, part, type Target } from "./person";

const steps = part("Steps");
const control = (words: string): Target => ['[aria-label="Take a step"] button', words];
const tab = (name: string): Target => ["[role=tab]", name];
const column = (zone: string): Target => [`[data-zone=${zone}]`];
const card = (zone: string, words: string): Target => [`[data-zone=${zone}] [data-card-face]`, words];
const saved = (person: Person) => expect.poll(() => person.text(["[data-testid=save-state]"])).toBe("saved");

async function showsAll(person: Person, box: Target): Promise<void> {
  const hidden = () => person.until(box, (element) => element.scrollHeight - element.clientHeight);
  await expect.configure({ soft: true }).poll(hidden, `pixels hidden in ${box[1]}`).toBe(0);
}

async function newSession(person: Person, glassbox: Glassbox): Promise<void> {
  const { sessionId } = await glassbox.api("POST", "/api/sessions");
  await person.open(`${glassbox.url}/session/${sessionId}?token=${token}`);
  await saved(person);
}

async function send(person: Person, text: string, how = "Send"): Promise<void> {
  await person.type(field("Message"), text);
  await person.press(control(how));
  await expect.poll(() => person.text(field("Message"))).toBe("");
  await saved(person);
}

test("an uncaught error in the page reaches these tests", async ({ person, glassbox, stock }) => {
  await person.open(`${glassbox.url}/join`);
  await person.until(["h1"], () => setTimeout(() => JSON.parse("{")));
  await expect.poll(() => stock.errors.join()).toContain("SyntaxError");
  stock.errors.length = 0;
});

test.describe("with no key", () => {
  test.use({ env: noModel });

  test("a first visit finishes the taped lesson", async ({ person, glassbox, double }) => {
    await person.open(`${glassbox.url}/?token=${token}`);
    await person.text(button("Start the guided visit"));
    await person.checkScreen("home");
    await person.press(button("Start the guided visit"));
    await person.sees(part("Lesson"), "Press Continue");
    const id = await person.until(["html"], () => location.pathname.split("/")[2]);
    const read = (path = "") => glassbox.api("GET", `/api/sessions/${id}${path}`);
    const calls = () => read().then(({ running, totals }) => (running ? 0 : totals.modelCalls));

    // Which take a tape plays first varies, so this retries as a learner is told to.
    for (const [index, first] of [control("Continue"), button("My shirt has the number 42.")].entries()) {
      for (let tries = 0; tries < 4 && (await read("/lesson")).tasksDone <= index; tries++) {
        const before = await calls();
        await person.press(tries === 0 ? first : control("Retry"));
        await expect.poll(calls).toBeGreaterThan(before);
      }
      await person.sees(part("Lesson"), `Task ${index + 1} done.`);
    }
    await person.sees(part("Step 1"), "Recording of");
    await person.checkScreen("lesson");
    await person.press(button("Who does the sum?"));
    await person.sees(["h1"], "Who does the sum?");
    expect(await double.requests()).toEqual([]);
  });
});

test("a card is dragged out and back, and each retry sends what is left", async ({
  person,
  glassbox,
  double,
  device,
}) => {
  // A narrow screen has the cards and the steps in tabs.
  const show = async (name: string) => device.width < 960 && person.press(tab(name));
  await double.queue({ text: "He is Biscuit." }, { text: "I cannot know." }, { text: "Biscuit, again." });
  await newSession(person, glassbox);
  await send(person, "My dog is called Biscuit.", "Add to context");
  await send(person, "What is his name?");
  await person.sees(steps, "He is Biscuit.");

  for (const [from, to, answer] of [
    ["context", "offstage", "I cannot know."],
    ["offstage", "context", "Biscuit, again."],
  ] as const) {
    await show("Cards");
    await person.drag(card(from, "My dog"), to === "context" ? card(to, "What is his name?") : column(to));
    await person.sees(column(to), "My dog");
    await saved(person);
    expect(await person.text(column(from))).not.toContain("My dog");
    await person.checkScreen(`dragged-${to}`);
    await person.press(control("Retry"));
    await show("Steps");
    await person.sees(steps, answer);
    expect((await double.lastBody()).includes("My dog")).toBe(to === "context");
  }

  await show("Cards");
  await person.press(card("context", "My dog"));
  await person.press(["[data-card] button", "Edit"]);
  await person.type(["[role=dialog] textarea"], "My cat is called Crumb.");
  await person.checkScreen("dialog");
  await person.press(["[role=dialog] [type=submit]"]);
  await person.sees(column("context"), "My cat is called Crumb.");
  await person.until(["[data-card]:focus-within, [data-zone]:focus-within"], () => true);
});

test("a JavaScript cell is edited, run and traced", async ({ person, glassbox, double }) => {
  const code = 'setTimeout(() => console.log("timer"), 100);\nPromise.resolve().then(() => console.log("promise"));';
  await double.queue({ text: `Run this one.\n\`\`\`js\n${code}\n\`\`\`` });
  await newSession(person, glassbox);
  await send(person, "can I try that?");
  await person.sees([".cm-content"], "Promise.resolve()");
  await person.press([".cm-content"]);
  await person.keys(Key.chord(Key.CONTROL, Key.END));
  await person.keys(Key.ENTER, "console.log(6 * 7);");
  await person.press(['[aria-label="Code cell"] button', "Run"]);
  await person.sees(part("Output"), "42\npromise\ntimer");
  await person.checkScreen("cell");

  await person.press(['[aria-label="Code cell"] [role=tab]', "Step through"]);
  // A finger's tap gives a slider no focus.
  await person.until(["[type=range]"], (slider) => slider.focus() ?? true);
  await person.keys(Key.HOME, Key.ARROW_RIGHT);
  await person.sees(part("Timers"), "100");
  await person.sees([".cm-current"], "Promise.resolve()");
  await person.checkScreen("trace");
  await person.keys(Key.END);
  await person.sees(part("Output so far"), "timer");
  await person.sees(part("Call stack"), "Empty.");
});

test("a learner joins a class over plain HTTP and takes a research step", async ({ person, glassbox, double }) => {
  await person.open(`${glassbox.url}/?token=${token}`);
  await person.press(button("Teach a class"));
  await person.press(button("New class"));
  await person.type(field("Class name"), "Year 7");
  await person.type(field("A question for everyone"), "Why is the sea salty?");
  await person.checkScreen("class-rules");
  await person.press(button("Make the link"));
  await person.press(button("Share on this network"));
  await person.sees(field("Link for"), `http://${process.env.GLASSBOX_LAN_ADDRESS}`);
  const { origin } = new URL(await person.text(field("Link for")));
  const code = await person.text(part("Join code"));
  await person.checkScreen("class");

  await person.open(`${origin}/join`);
  expect(await person.until(["h1"], () => isSecureContext)).toBe(false);
  await person.type(field("Code"), code.toLowerCase());
  await person.checkScreen("join");
  await person.press(button("Come in"));
  await person.press(button("I understand"));
  await person.press(button("Start with this question"));
  await person.sees(field("My question"), "Why is the sea salty?");
  const thought = "I think that rivers\ncarry\nsalt\ndown\nfrom the rocks.";
  await person.type(field("What I think right now"), thought);
  await person.sees(field("What I think right now"), thought);
  await showsAll(person, field("What I think right now"));
  await person.checkScreen("research-1");
  await person.press(button("Next: "));
  await person.sees(["main"], "Step 2 of 7");
  await double.queue({ text: "Find out what **rivers** carry." });
  await person.press(button("Ask the guide for a plan"));
  await person.sees(["main"], "Find out what rivers carry.");
  expect(await double.lastBody()).toContain("from the rocks.");
  await person.checkScreen("research-2");

  // Plain HTTP has no navigator.clipboard.
  await person.open(origin);
  const label = (await person.text(["h1", "Hello, "])).replace("Hello, ", "");
  await person.press(button(label));
  await person.press(button("Leave this computer"));
  const own = await person.text(part("Private code"));
  await person.press(button("Copy"));
  await person.checkScreen("leave");
  await person.press(["[role=dialog] button", "Leave"]);
  await person.press(field("Code"));
  await person.keys(Key.chord(Key.CONTROL, "v"));
  await person.sees(field("Code"), own);
  await person.press(button("Come in"));
  await person.press(button("I understand"));
  await person.text(button(label));
});

test("the lesson builder's boxes show all their lines, also when the window narrows", async ({
  person,
  glassbox,
  stock,
}) => {
  await person.open(`${glassbox.url}/lesson-builder?token=${token}`);
  const [says, story] = [field("Done when the answer says"), field("A story")];
  await person.press(["fieldset button", "The model’s answer"]);
  await person.type(says, "eight\nlegs\nspider");
  await showsAll(person, says);
  await person.type(story, "A spider sat down beside her. ".repeat(6));
  await person.checkScreen("builder");
  const window = stock.driver.manage().window();
  const { width, height } = await window.getRect();
  await window.setRect({ width: 520, height });
  await person.until(["html"], () => innerWidth <= 520 || undefined);
  await showsAll(person, story);
  await window.setRect({ width, height });
});

test("a session is saved as a file", async ({ person, glassbox, stock, device }) => {
  test.skip(device.engine === "webkit", "its browser asks where to save in a window that no driver reaches");
  await newSession(person, glassbox);
  await send(person, "Keep this.", "Add to context");
  await person.press(button("Export"));
  await person.press(button("as a file"));
  const files = () => readdirSync(stock.downloads).filter((name) => name.endsWith(".json"));
  await expect
    .poll(() => files().map((name) => readFileSync(join(stock.downloads, name), "utf8")))
    .toEqual([expect.stringContaining("Keep this.")]);
});
