import { useMemo, useState } from "react";
import { count } from "@/lib/format";
import { aroundBase64 } from "./segments";

/** A picture's part of a body, with the file's own characters folded until they are asked for. */
export function FoldedPicture({ text }: { text: string }) {
  const [open, setOpen] = useState(false);
  const parts = useMemo(() => aroundBase64(text), [text]);
  if (open || !parts) return <span className="break-all">{text}</span>;
  return (
    <span className="break-all">
      {parts.before}
      <button
        type="button"
        title="The picture's file, written as letters and digits. Copying includes it."
        className="mx-0.5 min-h-6 break-normal rounded-full border bg-paper px-2 font-sans text-accent"
        onClick={() => setOpen(true)}
      >
        Show {count(parts.folded)} more characters of the picture (base64)
      </button>
      {parts.after}
    </span>
  );
}
