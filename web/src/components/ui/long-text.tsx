import { useState } from "react";
import { clip, count } from "@/lib/format";
import { LinkButton } from "./button";

interface LongTextProps {
  text: string;
  /** How many characters show before the reader asks for the rest. */
  limit?: number;
  /** Lets a browser translate it. */
  prose?: boolean;
  className?: string;
}

/** Text exactly as written. Laying out megabytes would freeze the page, so a long one opens on request. */
export function LongText({ text, limit = 2000, prose, className = "" }: LongTextProps) {
  const [open, setOpen] = useState(false);
  const long = text.length > limit * 1.25;
  return (
    <>
      <div dir="auto" translate={prose ? undefined : "no"} className={`whitespace-pre-wrap ${className}`}>
        {long && !open ? clip(text, limit) : text}
      </div>
      {long && (
        <LinkButton
          translate="yes"
          className="self-start font-sans"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          {open ? "Show less" : `Show all ${count(text.length)} characters`}
        </LinkButton>
      )}
    </>
  );
}
