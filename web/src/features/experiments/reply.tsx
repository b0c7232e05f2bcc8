import { useMemo, useState } from "react";
import { LinkButton } from "@/components/ui/button";
import { clip, count } from "@/lib/format";
import type { CheckResult, TrialReply } from "@/lib/wire.gen";
import { markUp, shorten } from "./marks";
import { replyText } from "./words";

const quoted = (texts: string[]) => [...new Set(texts)].map((text) => `“${clip(text, 80)}”`).join(", ");

/** The words on which a verdict rests, or else why there are none. */
export const evidence = ({ matches, missed = "" }: CheckResult) =>
  missed || (matches.length > 0 ? `Found ${quoted(matches.map((match) => match.text))}.` : "");

/**
 * A reply as it was written. What the check found is marked, and what sets it apart from the other reply is underlined.
 * A bare one has no verdict under it.
 */
export function Reply({ reply, other, bare }: { reply: TrialReply; other?: TrialReply; bare?: boolean }) {
  const [open, setOpen] = useState(false);
  const { result, truncated } = reply;
  const [text, otherText] = [replyText(reply), other && replyText(other)];
  const { stretches, lacks } = useMemo(() => {
    const lead = reply.text.length - reply.text.trimStart().length;
    const matches = (result?.matches ?? []).flatMap((m) =>
      m.end > lead && m.end <= reply.text.length ? { ...m, start: Math.max(0, m.start - lead), end: m.end - lead } : [],
    );
    return markUp(text, matches, otherText);
  }, [reply.text, result, text, otherText]);
  const short = shorten(stretches);
  const long = short.map((stretch) => stretch.text).join("") !== text;
  return (
    <div className="min-w-0 text-sm">
      <div dir="auto" className={`whitespace-pre-wrap ${reply.text ? "" : "font-data text-xs"}`}>
        {!text && "(an empty answer)"}
        {[...(open ? stretches : short).entries()].map(([place, { text, mark }]) => {
          if (!mark) return text;
          return mark === "match" ? (
            <mark key={place} className="rounded-xs bg-(--added) font-semibold text-ink">
              {text}
            </mark>
          ) : (
            <ins key={place} className="rounded-xs bg-warn-soft decoration-warn decoration-dotted underline-offset-3">
              {text}
            </ins>
          );
        })}
      </div>
      {long && (
        <LinkButton aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? "Show less" : `Show all ${count(text.length)} characters`}
        </LinkButton>
      )}
      {lacks.length > 0 && <p className="text-muted text-xs">Leaves out {quoted(lacks.slice(0, 3))}</p>}
      {truncated && <p className="data">cut short by the output limit</p>}
      {result && !bare && (
        <p className="text-muted text-xs">
          <b className={`font-semibold ${result.passed ? "text-accent" : ""}`}>
            {result.passed ? "✓ Counts." : "Does not count."}
          </b>{" "}
          {evidence(result)}
        </p>
      )}
    </div>
  );
}
