import { createStore, type StoreApi } from "zustand";
import { Fault } from "@/lib/api";
import type { Observer, ResearchRecord } from "@/lib/wire.gen";
import { research } from "../api";
import { keysOf } from "../words";
import { Autosave } from "../work/autosave";
import { type Redacted, redacted } from "../work/removals";

const blank: Observer = {
  student_explained_question: "",
  named_source_issue: "",
  kept_human_responsibility: "",
  used_ai_for_hints: "",
  note: "",
};

const mergeAttempts = 3;

interface ObservingState {
  observer: Observer;
  note?: Redacted;
  /** The note that another tab saved while this one's was being changed. Until one is chosen, it stays the saved one. */
  clash?: string;
}

/** The observer's part of a record, as typed. It is saved alone, so it never touches the student's parts. */
export class Observing {
  readonly store: StoreApi<ObservingState>;
  readonly autosave = new Autosave(() => this.save());
  /** What this page held when it last agreed with the server, which has it redacted in `record`. */
  private acknowledged: Observer;
  private kept: string[] = [];
  private hidden: string[] = [];

  constructor(
    private record: ResearchRecord,
    private readonly onSaved: () => void,
  ) {
    this.acknowledged = record.observer ?? blank;
    this.store = createStore(() => ({ observer: this.acknowledged }));
  }

  write(changes: Partial<Observer>, unfinished = false): void {
    this.store.setState(({ observer }) => ({ observer: { ...observer, ...changes } }));
    this.autosave.changed(unfinished);
  }

  keep(text: string): void {
    this.kept = [...this.kept, text];
    this.autosave.changed();
  }

  /** Takes words out of the whole record, the student's parts too. */
  hide(words: string): Promise<void> {
    this.hidden = [...this.hidden, words];
    this.autosave.changed();
    return this.autosave.flush();
  }

  /** Takes in what another tab has saved. While something is unsaved here, its save does that. */
  follow(record: ResearchRecord): void {
    if (record.saved_at > this.record.saved_at && !this.autosave.store.getState().unsaved) this.adopt(record);
  }

  /** Ends a clash with the note that is to be saved. */
  choose(note: string): void {
    this.store.setState({ clash: undefined });
    this.write({ note });
    this.autosave.tryFlush();
  }

  /** Each answer that was not changed here becomes the saved one. */
  private adopt(record: ResearchRecord): void {
    const [stored, theirs] = [this.record.observer ?? blank, record.observer ?? blank];
    let { observer, note, clash } = this.store.getState();
    for (const name of keysOf(blank).filter((name) => theirs[name] !== stored[name])) {
      const changedHere = observer[name] !== this.acknowledged[name];
      if (!changedHere) observer = { ...observer, [name]: theirs[name] };
      this.acknowledged = { ...this.acknowledged, [name]: theirs[name] };
      if (name !== "note") continue;
      note = undefined;
      clash = observer.note === theirs.note ? undefined : theirs.note;
    }
    this.record = record;
    this.store.setState({ observer, note, clash });
  }

  private async save(): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      try {
        await this.send();
        break;
      } catch (error) {
        if (!(error instanceof Fault) || error.code !== "conflict" || attempt === mergeAttempts) throw error;
      }
      this.adopt(await research.record(this.record.session_id));
    }
    if (this.store.getState().clash !== undefined) {
      throw new Fault("clash", "Your note was also changed in another tab. Choose which to keep, under the note.");
    }
  }

  private async send(): Promise<void> {
    const { observer: typed, clash } = this.store.getState();
    const observer = { ...typed, note: clash ?? typed.note };
    // With a revision, a save cannot bring back a record that was deleted meanwhile.
    const { record, removed } = await research.save({
      session_id: this.record.session_id,
      base_revision: this.record.revision,
      base_observer: this.record.observer,
      observer,
      keep: this.kept,
      hide: this.hidden,
    });
    this.record = record;
    this.acknowledged = observer;
    this.store.setState({ note: removed.length > 0 ? redacted(observer.note, removed) : undefined });
    this.onSaved();
  }
}
