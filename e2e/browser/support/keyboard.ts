import type { Locator } from "@playwright/test";

/** Reaches a control with Tab alone, going whichever way it lies. */
export async function tabTo(target: Locator): Promise<void> {
  await target.waitFor();
  // Finding it by its role costs more than a press, so that is done again only if it has been drawn anew.
  let found = await target.elementHandle();
  for (let presses = 0; presses < 80; presses++) {
    const key = await found?.evaluate((element) => {
      if (!element.isConnected) return undefined;
      const focused = document.activeElement ?? document.body;
      if (focused === element) return "";
      return focused.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING ? "Tab" : "Shift+Tab";
    });
    if (key === "") return;
    if (key === undefined) found = await target.elementHandle();
    else await target.page().keyboard.press(key);
  }
  throw new Error(`Tab never reaches ${target}`);
}

export async function press(target: Locator, key = "Enter"): Promise<void> {
  await tabTo(target);
  await target.page().keyboard.press(key);
}
