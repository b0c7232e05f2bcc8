import { useEffect, useState } from "react";
import { isTextField } from "@/lib/keys";

/** Less than this many pixels cannot hold the whole lab. */
const short = 500;

/** A browser's own bars come and go by less than this. */
const leastKeyboard = 120;

interface Keyboard {
  /** The height that it leaves. */
  height: number;
  /** The part of the lab that is being typed in, by its data-part. */
  part: string;
}

/**
 * A phone's open keyboard. No browser says when it is open, so it is known by the view shrinking while a field has the
 * focus. It ends only when the view grows again: ending with the focus would move a button from under the finger.
 */
export function useKeyboard(): Keyboard | undefined {
  const [keyboard, setKeyboard] = useState<Keyboard>();
  useEffect(() => {
    const view = visualViewport;
    if (!view || !matchMedia("(pointer: coarse)").matches) return;
    let full = { width: innerWidth, height: 0 };
    const look = () => {
      const height = Math.round(view.height * view.scale);
      full = { width: innerWidth, height: full.width === innerWidth ? Math.max(full.height, height) : height };
      if (height >= short || full.height - height < leastKeyboard) return setKeyboard(undefined);
      const field = document.activeElement;
      const part = isTextField(field) && field?.closest<HTMLElement>("[data-part]")?.dataset.part;
      if (part) setKeyboard({ height, part });
    };
    look();
    view.addEventListener("resize", look);
    addEventListener("focusin", look);
    return () => {
      view.removeEventListener("resize", look);
      removeEventListener("focusin", look);
    };
  }, []);
  useEffect(() => {
    if (!keyboard) return;
    // Safari has scrolled the page to show the field, and it now fits without that.
    scrollTo(0, 0);
    document.activeElement?.scrollIntoView({ block: "nearest" });
  }, [keyboard]);
  return keyboard;
}
