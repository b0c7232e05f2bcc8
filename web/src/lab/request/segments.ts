import type { Span } from "@/lib/wire.gen";

/** A stretch of a body. Without a source it is the provider's own framing. */
export interface Segment {
  source?: string;
  /** Counted in bytes of UTF-8. */
  start: number;
  end: number;
  text: string;
}

/** Cuts a body at its spans. The segments' texts, joined, are the body. */
export function segment(body: string, spans: Span[]): Segment[] {
  const bytes = new TextEncoder().encode(body);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const segments: Segment[] = [];
  let start = 0;
  const cutAt = (end: number, source?: string) => {
    if (end <= start) return;
    segments.push({ source, start, end, text: decoder.decode(bytes.subarray(start, end)) });
    start = end;
  };
  for (const span of spans) {
    cutAt(span.start);
    cutAt(span.end, span.source);
  }
  cutAt(bytes.length);
  return segments;
}

/** A segment made ready to read as a block of lines, at a depth of nesting. In framing, start only keeps the order. */
export interface Block extends Segment {
  depth: number;
}

/**
 * Breaks the framing into lines, and leaves each source's own bytes together. Only white space outside strings is
 * added. A comma that follows a source stays on that source's line.
 */
export function toBlocks(segments: Segment[]): Block[] {
  const blocks: Block[] = [];
  let depth = 0;
  let inString = false;
  let escaped = false;
  for (const { source, start, end, text } of segments) {
    if (source) blocks.push({ source, start, end, text, depth });
    let from = 0;
    let lineDepth = depth;
    const endLine = (to: number) => {
      const line = text.slice(from, to);
      const last = blocks.at(-1);
      if (!source && line === "," && last) last.text += line;
      else if (!source && line) blocks.push({ start: start + from, end, text: line, depth: lineDepth });
      from = to;
      lineDepth = depth;
    };
    for (let i = 0; i < text.length; i++) {
      const char = text[i];
      if (inString) {
        inString = escaped || char !== '"';
        escaped = !escaped && char === "\\";
      } else if (char === '"') {
        inString = true;
      } else if (char === "{" || char === "[") {
        if (++depth <= 2) endLine(i + 1);
      } else if (char === "}" || char === "]") {
        if (--depth < 2) endLine(i);
      } else if (char === "," && depth <= 2) {
        endLine(i + 1);
      }
    }
    endLine(text.length);
  }
  return blocks;
}

const [shortestFolded, keptBeforeFold] = [120, 24];

/** Cuts out the longest run of base64, less its first few characters. Gives nothing when no run is long. */
export function aroundBase64(text: string): { before: string; folded: number; after: string } | undefined {
  let [start, length] = [0, 0];
  for (const { 0: run, index } of text.matchAll(/[A-Za-z0-9+/=]+/g)) {
    if (run.length > length) [start, length] = [index, run.length];
  }
  if (length < shortestFolded) return undefined;
  return {
    before: text.slice(0, start + keptBeforeFold),
    folded: length - keptBeforeFold,
    after: text.slice(start + length),
  };
}
