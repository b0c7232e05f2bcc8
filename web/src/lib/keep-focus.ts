// When the focused element leaves the page, a browser sends the focus back to the top, and a screen reader loses its
// place. This gives it to the nearest named part that is still there. A control would be wrong: the next key could press it.

const parts = "[role=dialog], [role=tabpanel], section, article, form, main";

let focused: Element | undefined;
let around: HTMLElement[] = [];

addEventListener("focusin", ({ target }) => {
  focused = target instanceof Element ? target : undefined;
  around = [];
  for (let up = focused?.parentElement; up; up = up.parentElement) if (up.matches(parts)) around.push(up);
});

// A press on bare page lets go of the focus on purpose.
addEventListener("pointerdown", ({ target }) => {
  if (!focused?.contains(target as Node)) focused = undefined;
});

new MutationObserver(() => {
  if (!focused || focused.isConnected) return;
  focused = undefined;
  const part = around.find((one) => one.isConnected && one.getClientRects().length > 0);
  if (!part || document.activeElement !== document.body) return;
  if (!part.hasAttribute("tabindex")) {
    part.tabIndex = -1;
    part.addEventListener("blur", () => part.removeAttribute("tabindex"), { once: true });
  }
  part.focus({ preventScroll: true });
}).observe(document.body, { subtree: true, childList: true });
