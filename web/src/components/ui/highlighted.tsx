import type { ReactNode } from "react";

export const Highlight = ({ children }: { children: ReactNode }) => (
  <mark className="rounded-xs bg-warn-soft box-decoration-clone text-ink shadow-[0_2px_var(--warn)]">{children}</mark>
);

/** A text with some of its passages marked. They are looked for in their order. */
export function Highlighted({ text, excerpts }: { text: string; excerpts: string[] }) {
  const parts: ReactNode[] = [];
  let from = 0;
  for (const excerpt of excerpts) {
    const at = text.indexOf(excerpt, from);
    if (at < 0) continue;
    parts.push(text.slice(from, at), <Highlight key={at}>{excerpt}</Highlight>);
    from = at + excerpt.length;
  }
  return [...parts, text.slice(from)];
}
