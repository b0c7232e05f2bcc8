// biome-ignore-all lint/performance/useDomNodeTextContent: these tests read the text that is drawn
import { execFileSync } from "node:child_process";
import { expect, test } from "@playwright/test";
import { Key, type WebElement } from "selenium-webdriver";
import { Command, Name } from "selenium-webdriver/lib/command.js";
import type { Browser } from "./browsers";

/** A selector, and words that the element's label or text holds. */
export type Target = [selector: string, words?: string];

export const button = (words: string): Target => ["button, a, summary, [role=menuitem]", words];
export const field = (label: string): Target => ["input, textarea, [role=textbox]", label];
export const part = (name: string): Target => [`[aria-label="${name}"]`];

/** Runs in the page. It gives the match with the shortest name, and none behind a dialog. */
function match(selector: string, words: string): HTMLElement | undefined {
  const name = (element: HTMLElement & { labels?: NodeListOf<HTMLElement> }) =>
    (element.getAttribute("aria-label") ?? (element.labels?.[0] ?? element).innerText).replace(/\s+/g, " ");
  return [...document.querySelectorAll<HTMLElement>(selector)]
    .filter((element) => element.getClientRects().length > 0 && !element.closest("[data-aria-hidden]"))
    .filter((element) => name(element).includes(words))
    .sort((a, b) => name(a).length - name(b).length)[0];
}

/** Runs in the page. It gives the element's middle once that is enabled, still for a frame, and not covered. */
async function reach(element: HTMLElement): Promise<{ x: number; y: number } | undefined> {
  const middle = () => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return { x: Math.round(left + width / 2), y: Math.round(top + height / 2) };
  };
  const before = middle();
  await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  const { x, y } = middle();
  if (!element.contains(document.elementFromPoint(x, y))) return void element.scrollIntoView({ block: "center" });
  if (x === before.x && y === before.y && !element.matches(":disabled, [aria-disabled=true]")) return { x, y };
}

/** With SCREENSHOTS set to a folder, ImageMagick saves the screen there. WebKitGTK's driver hangs on some pictures. */
export function screenshot(name: string): void {
  const folder = process.env.SCREENSHOTS;
  if (folder) execFileSync("import", ["-window", "root", "-trim", `${folder}/${name}-${test.info().project.name}.png`]);
}

const [down, up] = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));

/** Uses the page with the browser's real pointer and keys. */
export class Person {
  constructor(private readonly browser: Browser) {}

  open = (url: string) => this.browser.driver.get(url);

  /** Runs a function in the page, with the target's element, until it gives something. */
  async until<T>(target: Target, read: (element: HTMLElement) => T): Promise<NonNullable<Awaited<T>>> {
    const script = `const element = (${match})(...arguments); return element && (${read})(element);`;
    const [selector, words = ""] = target;
    let found: Awaited<T> | undefined;
    await expect(async () => {
      found = await this.browser.driver.executeScript(script, selector, words);
      expect(found ?? undefined, `waiting for ${target.join(" with ")}`).toBeDefined();
    }).toPass({ timeout: 30_000, intervals: [50, 100, 250] });
    return found as NonNullable<Awaited<T>>;
  }

  text = (target: Target) => this.until(target, (element) => (element as HTMLInputElement).value ?? element.innerText);
  sees = (target: Target, words: string) => expect.poll(() => this.text(target)).toContain(words);

  /** Selenium would add an idle mouse to what a finger does, so the actions go as the protocol writes them. */
  private point(...actions: unknown[]): Promise<void> {
    const { driver, pointer } = this.browser;
    const source = { type: "pointer", id: pointer, parameters: { pointerType: pointer }, actions };
    return driver.execute(new Command(Name.ACTIONS).setParameter("actions", [source]));
  }

  async press(target: Target): Promise<void> {
    await this.point({ type: "pointerMove", ...(await this.until(target, reach)) }, down, up);
  }

  async keys(...keys: string[]): Promise<void> {
    const focused: WebElement = await this.browser.driver.switchTo().activeElement();
    await focused.sendKeys(...keys);
  }

  /** Replaces what a field holds. */
  async type(target: Target, text: string): Promise<void> {
    await this.press(target);
    await this.until(target, (element) => element === document.activeElement || undefined);
    await this.keys(Key.chord(Key.CONTROL, "a"));
    await this.keys(text.replaceAll("\n", Key.ENTER));
  }

  /** A mouse picks up by moving, and a finger by resting. */
  async drag(from: Target, to: Target): Promise<void> {
    const [start, end] = [await this.until(from, reach), await this.until(to, reach)];
    await this.point({ type: "pointerMove", ...start }, down);
    if (this.browser.pointer === "mouse") await this.point({ type: "pointerMove", x: start.x + 10, y: start.y });
    await this.until([".cursor-grabbing"], () => true);
    await this.point({ type: "pointerMove", ...end, duration: 200 }, up);
  }

  /** Holds the screen to its own width. */
  async checkScreen(name: string): Promise<void> {
    const overflow = await this.until(["html"], async (page) => {
      await document.fonts.ready;
      return page.scrollWidth - innerWidth;
    });
    expect.soft(overflow, `${name} scrolls sideways`).toBeLessThanOrEqual(0);
    screenshot(name);
  }
}
