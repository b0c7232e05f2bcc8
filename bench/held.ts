import type { Page } from "@playwright/test";

/** An entry of Chromium's trace. Times are in microseconds. */
interface Entry {
  name: string;
  pid: number;
  tid: number;
  ts: number;
  dur?: number;
  /** Of that, how long its thread had a processor. */
  tdur?: number;
}

const mark = "measuring";
/** Tasks that are closer than this are one stretch, unless a frame was drawn between them. */
const rest = 1000;

function ofThePage(trace: Entry[]): Entry[] {
  const page = trace.find((entry) => entry.name === mark);
  if (!page) throw new Error("The trace does not hold the page's thread.");
  return trace.filter(({ pid, tid, ts }) => pid === page.pid && tid === page.tid && ts >= page.ts);
}

/** Gives the milliseconds of every stretch, by the clock and of processor time. */
function stretchesIn(own: Entry[]) {
  const stretches: { start: number; end: number; worked: number; drawn?: boolean }[] = [];
  for (const { name, ts, dur = 0, tdur = 0 } of own.sort((a, b) => a.ts - b.ts)) {
    const last = stretches.at(-1);
    if (name === "Commit" && last) last.drawn = true;
    if (name !== "RunTask") continue;
    if (last && !last.drawn && ts - last.end < rest) Object.assign(last, { end: ts + dur, worked: last.worked + tdur });
    else stretches.push({ start: ts, end: ts + dur, worked: tdur });
  }
  return {
    clock: stretches.map(({ start, end }) => (end - start) / 1000),
    processor: stretches.map(({ worked }) => worked / 1000),
  };
}

function summary(times: number[]): string {
  const all = times.filter((ms) => ms > 1).sort((a, b) => a - b);
  const at = (share: number) => all[Math.floor(share * (all.length - 1))]?.toFixed(1);
  return `median ${at(0.5)} ms, longest ${at(1)} ms, ${all.filter((ms) => ms > 16).length} of ${all.length} over 16 ms`;
}

/**
 * Prints how long the page's one thread was held at a stretch, scripts, layout and painting included.
 * It reads a trace, because a timer in the page would keep a core busy and so slow what it measures.
 * It gives the longest stretch's processor time, which a busy computer changes far less than the clock's.
 */
export async function held(page: Page, name: string, action: () => Promise<unknown>): Promise<number> {
  const browser = page.context().browser();
  if (!browser) throw new Error("The page has no browser to trace.");
  const categories = ["blink.user_timing", "devtools.timeline", "disabled-by-default-devtools.timeline"];
  await browser.startTracing(page, { categories });
  await page.evaluate((mark) => void performance.mark(mark), mark);
  await action();
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const own = ofThePage(JSON.parse(String(await browser.stopTracing())).traceEvents);
  const { clock, processor } = stretchesIn(own);
  console.log(`${name}: ${summary(processor)}\n  by the clock: ${summary(clock)}`);
  return Math.max(...processor);
}
