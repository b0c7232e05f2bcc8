import { create } from "zustand";
import type { Chunk, StepWaiting } from "@/lib/wire.gen";

interface LivePart {
  type: "assistant" | "reasoning" | "tool-call";
  text: string;
  toolName?: string;
}

/** What the running step has streamed so far. It has a store of its own so that a chunk redraws nothing else. */
export interface Live {
  parts: LivePart[];
  raw: unknown[];
  /** Set while the server waits to try the provider again, at the time `until`. */
  waiting?: StepWaiting & { until: number };
}

export const useLive = create<Live>(() => ({ parts: [], raw: [] }));

export function foldChunks(live: Live, chunks: Chunk[]): Live {
  const [parts, raw] = [[...live.parts], [...live.raw]];
  for (const chunk of chunks) {
    if (chunk.type === "raw") {
      raw.push(chunk.rawValue);
    } else if (chunk.type === "tool-call") {
      const text = typeof chunk.args === "string" ? chunk.args : JSON.stringify(chunk.args ?? {});
      parts.push({ type: "tool-call", toolName: chunk.toolName, text });
    } else {
      const type = chunk.type === "reasoning" ? "reasoning" : "assistant";
      const said = chunk.replacesText ? parts.findIndex((part) => part.type === "assistant") : -1;
      if (said >= 0) parts.splice(said, 1);
      const earlier = parts.at(-1)?.type === type ? parts.pop()?.text : "";
      parts.push({ type, text: earlier + (chunk.textDelta ?? chunk.text ?? "") });
    }
  }
  return { parts, raw, waiting: undefined };
}

let queued: Chunk[] = [];

function flush(): void {
  if (queued.length > 0) useLive.setState(foldChunks(useLive.getState(), queued));
  queued = [];
}

/** Chunks are drawn once a frame, however fast they come. */
export function addChunk(chunk: Chunk): void {
  if (queued.push(chunk) === 1) requestAnimationFrame(flush);
}

export function setWaiting(waiting: StepWaiting): void {
  flush();
  useLive.setState({ waiting: waiting.reason ? { ...waiting, until: Date.now() + waiting.waitMs } : undefined });
}

export function clearLive(): void {
  queued = [];
  useLive.setState(useLive.getInitialState(), true);
}
