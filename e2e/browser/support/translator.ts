import type { Page } from "@playwright/test";

/** Ends each translated text. It has no width and Playwright's matchers skip it, so tests still find the English. */
export const mark = "\u200b";

interface Options {
  /** Also turns each sentence's parts around, as another language's word order does. Phrases can then not be found. */
  reorder?: boolean;
}

function translator({ mark, reorder }: Options & { mark: string }): void {
  const font = (child: Node | string) => {
    const element = document.createElement("font");
    element.append(child);
    return element;
  };
  /** What becomes of neighbouring text nodes, which every translator reads as one text. */
  const ways = {
    chrome(run: Text[], text: string) {
      run[0]?.before(font(font(text)));
      for (const node of run) node.remove();
    },
    edge(run: Text[], text: string) {
      for (const node of run.slice(1)) node.remove();
      run[0]?.replaceWith(font(text));
    },
    safari(run: Text[], text: string) {
      run.at(-1)?.after(text);
      for (const node of run) node.remove();
    },
    firefox(run: Text[], text: string) {
      for (const node of run) node.data = node === run[0] ? text : "";
    },
  };
  const picture = (parent: Element) => [...parent.childNodes].map((node) => ({ node, text: node.nodeValue }));
  const undo: (() => void)[] = [];
  let turn = 0;

  function translateText(parent: HTMLElement): void {
    const runs: Text[][] = [[]];
    for (const node of parent.childNodes) node instanceof Text ? runs.at(-1)?.push(node) : runs.push([]);
    const textOf = (run: Text[]) => run.map((node) => node.data).join("");
    const fresh = runs.filter((run) => textOf(run).trim() && !textOf(run).endsWith(mark));
    if (fresh.length === 0) return;
    const before = picture(parent);
    // The browsers take turns, so a text that keeps changing meets them all.
    const way = Object.values(ways)[turn++ % 4];
    for (const run of fresh) way?.(run, textOf(run) + mark);
    const inline = [...parent.children].every((child) => child.matches("font, a, b, i, em, strong, code, span"));
    if (reorder && inline) parent.append(...[...parent.childNodes].reverse());
    const after = picture(parent);
    undo.unshift(() => {
      const now = picture(parent);
      if (
        now.length !== after.length ||
        now.some((is, at) => is.node !== after[at]?.node || is.text !== after[at].text)
      )
        return;
      for (const { node, text } of before) node.nodeValue = text;
      parent.replaceChildren(...before.map(({ node }) => node));
    });
  }

  function translatePage(): void {
    for (const element of document.body.querySelectorAll(":not(script, noscript, style)")) {
      if (!(element instanceof HTMLElement && element.translate)) continue;
      translateText(element);
      for (const { name, value } of element.attributes)
        if (/^(aria-label|title|placeholder|alt)$/.test(name) && !value.endsWith(mark))
          element.setAttribute(name, value + mark);
    }
    observer.takeRecords();
    due = undefined;
  }

  let due: number | undefined;
  const observer = new MutationObserver(() => {
    due ??= window.setTimeout(translatePage);
  });
  observer.observe(document, { subtree: true, childList: true, characterData: true });
  addEventListener("show-original", () => {
    observer.disconnect();
    clearTimeout(due);
    for (const step of undo) step();
  });
}

/**
 * Has every page that this tab loads from now on translated, and translated again wherever it changes, in the ways of
 * Chrome, Edge, Safari and Firefox. It heeds translate="no".
 */
export const translate = (page: Page, options: Options = {}) => page.addInitScript(translator, { ...options, mark });

export const showOriginal = (page: Page) => page.evaluate(() => dispatchEvent(new Event("show-original")));

/** The words on the page that were translated, and those that were left alone. */
export const wordsOn = (page: Page) =>
  page.evaluate((mark) => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const words = { translated: "", kept: "" };
    while (walker.nextNode()) {
      const text = walker.currentNode.nodeValue ?? "";
      words[text.endsWith(mark) ? "translated" : "kept"] += text.replace(mark, " ");
    }
    return words;
  }, mark);
