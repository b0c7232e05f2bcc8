import { useState } from "react";
import { count } from "@/lib/format";
import { diffLines, spelledOut } from "./diff-text";
import { LinkButton } from "./ui/button";

const shades = {
  added: "bg-(--added)",
  removed: "bg-(--removed)",
  file: "font-semibold",
  hunk: "text-muted",
  same: "",
};
const moreLines = 1000;

/** A unified diff, of which the first lines show until more are asked for. */
export function Diff({ text, lines }: { text: string; lines: number }) {
  const [limit, setLimit] = useState(lines);
  const all = diffLines(text);
  return (
    <div className="flex flex-col rounded-lg border bg-paper py-1 font-data text-ink text-xs leading-5">
      {[...all.slice(0, limit).entries()].map(([place, line]) => (
        <div key={place} className={`whitespace-pre-wrap px-2 ${shades[line.kind]}`}>
          {spelledOut(line.text)}
        </div>
      ))}
      {all.length > limit && (
        <LinkButton className="self-start px-2 font-sans" onClick={() => setLimit(limit + moreLines)}>
          Show more ({count(all.length - limit)} lines left)
        </LinkButton>
      )}
    </div>
  );
}
