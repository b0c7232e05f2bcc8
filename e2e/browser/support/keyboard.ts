import type { Locator } from "@playwright/test";

/** Reaches a control with Tab alone, going whichever way it lies. */
export async function tabTo(target: Locator): Promise<void> {
  await target.waitFor();
  for (let presses = 0; presses < 80; presses++) {
    const key = await target.evaluate((element) => {
      const focused = document.activeElement ?? document.body;
      if (focused === element) return "";
      return focused.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING ? "Tab" : "Shift+Tab";
    });
    if (!key) return;
    await target.page().keyboard.press(key);
  }
  throw new Error(`Tab never reaches ${target}`);
}

export async function press(target: Locator, key = "Enter"): Promise<void> {
  await tabTo(target);
  await target.page().keyboard.press(key);
}
