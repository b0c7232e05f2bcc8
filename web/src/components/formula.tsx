import { useLayoutEffect, useRef } from "react";
import temml from "temml";
import "temml/dist/Temml-Local.css";

/** Draws TeX, given with its marks, as MathML. What cannot be drawn stays as it was written. */
export default function Formula({ source }: { source: string }) {
  const ref = useRef<HTMLSpanElement>(null);
  const displayMode = /^(\$\$|\\\[)/.test(source);
  useLayoutEffect(() => {
    if (!ref.current) return;
    const marks = /^\$[^$]/.test(source) ? 1 : 2;
    try {
      temml.render(source.slice(marks, -marks), ref.current, { displayMode, throwOnError: true, maxSize: [10, 100] });
    } catch {
      ref.current.textContent = source;
    }
  }, [source, displayMode]);
  return (
    <span ref={ref} translate="no" title={source} className={displayMode ? "block overflow-x-auto py-1" : undefined} />
  );
}
