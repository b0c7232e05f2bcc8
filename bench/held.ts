import type { Page } from "@playwright/test";

/** An entry of Chromium's trace. Times are in microseconds. */
interface Entry {
  name: string;
  pid: number;
  tid: number;
  ts: number;
  dur?: number;
}

const mark = "measuring";
/** Tasks that are closer than this are one stretch, unless a frame was drawn between them. */
const rest = 1000;

/** Gives the milliseconds of every stretch over one, shortest first. */
function stretchesIn(trace: Entry[]): number[] {
  const page = trace.find((entry) => entry.name === mark);
  if (!page) throw new Error("The trace does not hold the page's thread.");
  const own = trace.filter(({ pid, tid, ts }) => pid === page.pid && tid === page.tid && ts >= page.ts);
  const stretches: { start: number; end: number; drawn?: boolean }[] = [];
  for (const { name, ts, dur = 0 } of own.sort((a, b) => a.ts - b.ts)) {
    const last = stretches.at(-1);
    if (name === "Commit" && last) last.drawn = true;
    if (name !== "RunTask") continue;
    if (last && !last.drawn && ts - last.end < rest) last.end = ts + dur;
    else stretches.push({ start: ts, end: ts + dur });
  }
  return stretches
    .map(({ start, end }) => (end - start) / 1000)
    .filter((ms) => ms > 1)
    .sort((a, b) => a - b);
}

/**
 * Prints how long the page's one thread was held at a stretch, scripts, layout and painting included.
 * It reads a trace, because a timer in the page would keep a core busy and so slow what it measures.
 */
export async function held(page: Page, name: string, action: () => Promise<unknown>) {
  const browser = page.context().browser();
  if (!browser) throw new Error("The page has no browser to trace.");
  const categories = ["blink.user_timing", "devtools.timeline", "disabled-by-default-devtools.timeline"];
  await browser.startTracing(page, { categories });
  await page.evaluate((mark) => void performance.mark(mark), mark);
  await action();
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const all = stretchesIn(JSON.parse(String(await browser.stopTracing())).traceEvents);
  const at = (share: number) => all[Math.floor(share * (all.length - 1))]?.toFixed(1);
  const over = all.filter((ms) => ms > 16).length;
  console.log(`${name}: median ${at(0.5)} ms, longest ${at(1)} ms, ${over} of ${all.length} over 16 ms`);
}
