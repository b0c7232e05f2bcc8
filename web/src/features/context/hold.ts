export interface Point {
  x: number;
  y: number;
}

interface Holder {
  pickUp: () => void;
  move: (to: Point) => void;
  /** Called once after pickUp, with false if the drag was given up. */
  letGo: (dropped: boolean) => void;
}

const mouseDistance = 5;
const touchDelayMs = 250;
const touchTolerance = 8;

const prevent = (event: Event) => event.preventDefault();

// Safari lets a touch's scroll be prevented only if such a listener was there before the touch began.
addEventListener("touchmove", () => {}, { passive: false });

/**
 * Follows one press. A mouse picks up by moving, and a finger by resting, so that a swipe still scrolls.
 * Only the pressed element's own click is kept from it afterwards: a press anywhere else always counts.
 */
export function followPress(press: PointerEvent, pressed: HTMLElement, holder: Holder): void {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true, passive: false };
  const touch = press.pointerType !== "mouse";
  let held = false;
  let over = false;

  const pickUp = () => {
    held = true;
    // These go to the element that was touched even when its row has scrolled away and left the page.
    for (const type of ["touchmove", "touchend"]) press.target?.addEventListener(type, prevent, options);
    pressed.addEventListener("click", (click) => click.stopPropagation(), options);
    holder.pickUp();
    holder.move(press);
  };
  const resting = touch ? setTimeout(pickUp, touchDelayMs) : undefined;
  const end = (dropped: boolean) => {
    clearTimeout(resting);
    if (held && !over) holder.letGo(dropped);
    over = true;
  };

  const onMove = (event: PointerEvent) => {
    if (over || event.pointerId !== press.pointerId) return;
    const far = Math.hypot(event.x - press.x, event.y - press.y) > (touch ? touchTolerance : mouseDistance);
    if (far && !held && touch) return end(false);
    if (far && !held) pickUp();
    if (held) holder.move(event);
  };
  const onRelease = (event: PointerEvent) => {
    if (event.pointerId !== press.pointerId) return;
    if (event.type === "pointerup") onMove(event);
    end(event.type === "pointerup");
    // The release's own touchend and click are still to come.
    setTimeout(() => listening.abort());
  };
  const onNextPress = (event: PointerEvent) => {
    if (!event.isPrimary) return;
    end(false);
    listening.abort();
  };
  addEventListener("pointermove", onMove, options);
  addEventListener("pointerup", onRelease, options);
  addEventListener("pointercancel", onRelease, options);
  addEventListener("pointerdown", onNextPress, options);
  addEventListener("keydown", (event) => event.key === "Escape" && end(false), options);
  addEventListener("visibilitychange", () => end(false), options);
  addEventListener("dragstart", prevent, options);
  addEventListener("contextmenu", (event) => (touch ? prevent(event) : end(false)), options);
}
