import { createStore } from "zustand";
import { type Fault, toFault } from "@/lib/api";

export interface SaveState {
  /** Whether anything typed has yet to reach the disk. */
  unsaved: boolean;
  /** Why the last attempt failed. */
  error?: Fault;
}

const pauseMs = 700;
/** Half a name or address escapes redaction, or is mistaken for another word, so it is given time to be finished. */
const midWordPauseMs = 4000;
/** Someone who never pauses is saved at the first word's end after this. */
const longestUnsavedMs = 5000;
const retryMs = [1000, 3000, 8000];

/** Faults that the same request will meet again. */
const lasting = new Set(["not_found", "too_large", "bad_request", "unauthorized", "forbidden", "clash"]);
export const willRetry = (error: Fault) => !lasting.has(error.code);

/** Whether typing has stopped inside a word, or after a piece of a number or an email address. */
export const midWord = (beforeCaret: string) =>
  /[\p{L}\p{M}\p{N}@_+-]$|\p{N}[\s.)]{1,2}$|@\S*$/u.test(beforeCaret.slice(-80));

/** Decides when to call save: after a pause, one call at a time, and again after a failure. */
export class Autosave {
  readonly store = createStore<SaveState>(() => ({ unsaved: false }));
  private edits = 0;
  private savedEdits = 0;
  private failures = 0;
  private waitingSince?: number;
  private timer?: ReturnType<typeof setTimeout>;
  private running?: Promise<void>;

  /** save must send the text as it is when called. */
  constructor(private readonly save: () => Promise<void>) {}

  changed(unfinished = false): void {
    this.edits++;
    this.waitingSince ??= Date.now();
    this.store.setState({ unsaved: true });
    const overdue = Date.now() - this.waitingSince >= longestUnsavedMs;
    this.schedule(unfinished ? midWordPauseMs : overdue ? 0 : pauseMs);
  }

  /** Leaving a field finishes its last word. Saving at once could move a button from under the pointer. */
  settle(): void {
    if (this.timer !== undefined) this.schedule(pauseMs);
  }

  /** Resolves once all that was typed before the call is saved. */
  async flush(): Promise<void> {
    const wanted = this.edits;
    while (this.savedEdits < wanted) {
      this.running ??= this.attempt().finally(() => {
        this.running = undefined;
      });
      await this.running;
    }
  }

  /** As flush, for callers that leave a failure to the store. */
  tryFlush = () =>
    this.flush().then(
      () => true,
      () => false,
    );

  /** Gives up on what is unsaved. */
  discard(): void {
    this.cancel();
    this.savedEdits = this.edits;
    this.store.setState({ unsaved: false, error: undefined });
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private schedule(ms: number): void {
    this.cancel();
    this.timer = setTimeout(() => {
      this.timer = undefined;
      if (!this.running) this.tryFlush();
    }, ms);
  }

  private async attempt(): Promise<void> {
    const edits = this.edits;
    this.cancel();
    this.waitingSince = undefined;
    try {
      await this.save();
    } catch (thrown) {
      const error = toFault(thrown);
      if (this.savedEdits >= edits) return;
      this.store.setState({ error });
      if (willRetry(error)) this.resume(retryMs[Math.min(this.failures++, retryMs.length - 1)] ?? 0);
      else if (this.edits > edits) this.resume(0);
      throw error;
    }
    this.failures = 0;
    this.savedEdits = Math.max(this.savedEdits, edits);
    const unsaved = this.savedEdits < this.edits;
    this.store.setState({ unsaved, error: undefined });
    if (unsaved) this.resume(0);
  }

  /** A timer that is still running belongs to newer typing, which may be mid-word. */
  private resume(ms: number): void {
    if (this.timer === undefined) this.schedule(ms);
  }
}
