import { type ComponentProps, useLayoutEffect, useRef } from "react";

const sizesItself = CSS.supports("field-sizing", "content");

/** Longer text fills any box. Measuring it would lay it out several times for each keystroke. */
const longestMeasured = 5000;

/** With dir="auto", Chromium lays out a field's whole text again for each keystroke. */
export const directionOf = (text: string) => (text.length > longestMeasured ? undefined : "auto");

/** A bare textarea that is as tall as its text, up to the max-height of its class. */
export function GrowingText({ className = "", value, ...props }: ComponentProps<"textarea"> & { value: string }) {
  const ref = useRef<HTMLTextAreaElement>(null);
  const long = value.length > longestMeasured;
  useLayoutEffect(() => {
    if (sizesItself || !ref.current) return;
    ref.current.style.height = "";
    if (!long) ref.current.style.height = `${ref.current.scrollHeight}px`;
  });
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
