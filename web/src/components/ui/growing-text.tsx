import { type ComponentProps, useEffect, useLayoutEffect, useRef } from "react";

const sizesItself = CSS.supports("field-sizing", "content");

/** Longer text fills any box. Measuring it would lay it out several times for each keystroke. */
const longestMeasured = 5000;

/** With dir="auto", Chromium lays out a field's whole text again for each keystroke. */
export const directionOf = (text: string) => (text.length > longestMeasured ? undefined : "auto");

/** Does what field-sizing does, in the browsers that lack it. */
function fitText(box: HTMLTextAreaElement): void {
  // The margin holds the box's room while it is measured, or a page that is scrolled to its end would jump.
  Object.assign(box.style, { marginBottom: `${box.offsetHeight}px`, height: "" });
  const measured = box.value.length <= longestMeasured && box.offsetHeight > 0;
  if (measured) box.style.height = `${box.scrollHeight + box.offsetHeight - box.clientHeight}px`;
  box.style.marginBottom = "";
}

/** A bare textarea that is as tall as its text, up to the max-height of its class. */
export function GrowingText({ className = "", value = "", ...props }: ComponentProps<"textarea"> & { value?: string }) {
  const ref = useRef<HTMLTextAreaElement>(null);
  const long = value.length > longestMeasured;
  useLayoutEffect(() => {
    if (!sizesItself && ref.current) fitText(ref.current);
  });
  // The text wraps anew when a tablet is turned, or a folded part is opened.
  useEffect(() => {
    const box = ref.current;
    if (sizesItself || !box) return;
    const resized = new ResizeObserver(() => requestAnimationFrame(() => fitText(box)));
    resized.observe(box);
    return () => resized.disconnect();
  }, []);
  return (
    <textarea
      ref={ref}
      rows={1}
      dir={directionOf(value)}
      translate={value ? "no" : undefined}
      value={value}
      className={`block w-full resize-none ${long ? "h-dvh overflow-y-scroll contain-strict" : "field-sizing-content"} ${className}`}
      {...props}
    />
  );
}
