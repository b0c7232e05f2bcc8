import { createStore, type StoreApi } from "zustand";
import { Fault } from "@/lib/api";
import { newId } from "@/lib/browser";
import { keepGuesses, recallGuesses } from "@/lib/guesses";
import { showHelp } from "@/lib/help";
import { afterEdit, bringBack, distinct, isFrom, sameWords } from "@/lib/hidden";
import type { GuideAsk, HiddenText, ResearchRecord } from "@/lib/wire.gen";
import { research } from "../api";
import { missingFor, type StepName, stepAfter, stepNumber } from "../words";
import { Asking } from "./asking";
import { Autosave } from "./autosave";
import { cardKey, type Draft, keyOfPath, merge, toDraft, toParts } from "./draft";
import { asHidden, type Redacted, redacted, type Taken } from "./removals";

export interface WorkState {
  /** As the server holds it: redacted. */
  record: ResearchRecord;
  /** As it was typed. A save never writes to it, and it is kept nowhere but here. */
  draft: Draft;
  /** By key, the fields that the last save took something out of. */
  redactions: Record<string, Redacted>;
  /** By key, the guesses that were hidden before a reload, placed in the draft. */
  earlier: Record<string, HiddenText>;
  /** By key, what another window saved in a field that was also changed here. */
  clashes: Record<string, string>;
  /** The step on screen. Only the student changes it, whatever another window does to the record. */
  step: StepName;
  /** The last step that was reached. Looking back leaves it, and the record's state, as they are. */
  furthest: StepName;
  /** The question to the guide that is being typed. */
  message: string;
}

/** Why a move did or did not happen. */
export type Move = "moved" | "missing" | "redacted";

const mergeAttempts = 3;

const later = (a: StepName, b: StepName) => (stepNumber(a) > stepNumber(b) ? a : b);

/** A record's state can lie behind its work, as when a question was erased and written again. */
function reached(record: ResearchRecord): StepName {
  const done = (step: StepName) => missingFor(record, stepAfter(step) ?? step).length === 0;
  if (done("reflection") && record.state !== "reflection") return "review";
  const worked = (["ai_second_pass", "source_check", "human_boundary"] as const).find(done);
  return later(record.state, worked ?? "intent");
}

/**
 * One record, open for writing. Every save sends the whole draft, so that a wrong guess made from half a sentence
 * is undone by the next save. Requests that return the record go one at a time, so an old answer never replaces a new one.
 */
export class Work {
  readonly id: string;
  readonly store: StoreApi<WorkState>;
  readonly autosave = new Autosave(() => this.inTurn(() => this.save()));
  readonly asking = { first: new Asking(), second: new Asking(), chat: new Asking() };
  private acknowledged: Draft;
  private flagged = 0;
  private unanswered: Draft[] = [];
  private hidden: string[] = [];
  private kept: string[] = [];
  private queue: Promise<unknown> = Promise.resolve();

  constructor(record: ResearchRecord) {
    const draft = toDraft(record);
    const step = record.state;
    this.id = record.session_id;
    this.acknowledged = draft;
    this.store = createStore<WorkState>(() => ({
      record,
      draft,
      redactions: {},
      earlier: {},
      clashes: {},
      step,
      furthest: reached(record),
      message: "",
    }));
    this.inTurn(async () => {
      const kept = await recallGuesses(this.guessesKey);
      const standing = kept.filter((hidden) => isFrom(hidden, this.state.draft.texts[hidden.place] ?? ""));
      this.store.setState({ earlier: Object.fromEntries(standing.map((hidden) => [hidden.place, hidden])) });
    });
  }

  get state() {
    return this.store.getState();
  }

  private get guessesKey() {
    return `research/${this.id}/hidden`;
  }

  /** Whether a message to the guide is being typed. No save takes it. */
  get unsent(): boolean {
    return this.state.message.trim() !== "";
  }

  get taken(): Taken[] {
    return distinct(Object.values(this.state.redactions).flatMap((field) => field.taken));
  }

  write(key: string, text: string, unfinished = false): void {
    const { draft, earlier } = this.state;
    const hidden = earlier[key];
    if (hidden)
      this.store.setState({ earlier: { ...earlier, [key]: afterEdit(hidden, draft.texts[key] ?? "", text) } });
    this.change({ ...draft, texts: { ...draft.texts, [key]: text } }, unfinished);
  }

  addCard(): string {
    const id = newId();
    const { texts, cards } = this.state.draft;
    this.change({ texts: { ...texts, [cardKey(id, "decision")]: "pending" }, cards: [...cards, id] });
    return id;
  }

  removeCard(id: string): void {
    const { draft } = this.state;
    this.change({ ...draft, cards: draft.cards.filter((other) => other !== id) });
  }

  hide(words: string): Promise<void> {
    this.kept = this.kept.filter((other) => !sameWords(other, words));
    this.hidden = [...this.hidden, words];
    return this.saveNow();
  }

  /** Undoes a wrong guess, or a hiding. */
  keep({ text }: Pick<Taken, "text">): Promise<void> {
    for (const [key, hidden] of Object.entries(this.state.earlier)) {
      const { draft, earlier } = this.state;
      if (!isFrom(hidden, draft.texts[key] ?? "")) continue;
      const back = bringBack(draft.texts[key] ?? "", hidden, text);
      this.store.setState({
        draft: { ...draft, texts: { ...draft.texts, [key]: back.text } },
        earlier: { ...earlier, [key]: back.hidden },
      });
    }
    this.hidden = this.hidden.filter((other) => !sameWords(other, text));
    this.kept = [...this.kept, text];
    return this.saveNow();
  }

  isHidden = (text: string) => this.hidden.some((other) => sameWords(other, text));

  resolveClash(key: string, addTheirs: boolean): void {
    const { [key]: theirs, ...clashes } = this.state.clashes;
    this.store.setState({ clashes });
    if (addTheirs) this.write(key, `${this.state.draft.texts[key]}\n${theirs}`);
  }

  /** Takes in what was saved from elsewhere. */
  refresh = () => this.inTurn(async () => this.adopt(await research.record(this.id)));

  resubmit = async () => {
    await this.autosave.flush();
    await this.inTurn(async () => this.adopt(await research.resubmit(this.id)));
  };

  /** Deletes what a field used to say from the versions that were reviewed. */
  deleteEarlier = (key: string) => this.inTurn(async () => this.adopt(await research.deleteEarlier(this.id, key)));

  /** Takes in only what the teacher has done, so that it can arrive in the middle of typing. */
  async hear(): Promise<void> {
    const asked = this.state.record;
    const { feedback, returned, shut } = await research.record(this.id);
    if (this.state.record === asked) this.store.setState({ record: { ...asked, feedback, returned, shut } });
  }

  /** Saves, then moves. It stays put if that save took something out, which the student would otherwise never see. */
  async go(to: StepName): Promise<Move> {
    const seen = this.taken;
    if (!this.state.record.shut) await this.autosave.flush();
    if (this.taken.some((one) => !seen.some((other) => sameWords(one.text, other.text)))) return "redacted";
    return this.inTurn(async () => {
      if (missingFor(this.state.record, to).length > 0) return "missing";
      await this.advance(later(to, this.state.furthest));
      this.store.setState({ step: to });
      return "moved";
    });
  }

  ask(pass: GuideAsk["pass"], message?: string, keep: string[] = []): Promise<boolean> {
    return this.asking[pass].run(async (following) => {
      await this.autosave.flush();
      const ask = { session_id: this.id, pass, message, hide: this.hidden, keep: [...this.kept, ...keep] };
      const reply = await research.guide(ask, following);
      // Saves went on meanwhile, so only the guide's own parts of this record are sure to be the newest.
      await this.inTurn(async () => {
        const { record } = this.state;
        const { passes, chat_turns } = reply.record ?? record;
        this.store.setState({ record: { ...record, passes, chat_turns } });
      });
      this.refresh().catch(() => {});
      return reply;
    });
  }

  /** Moves the record forward, as far towards a step as its gates allow. It never moves it back. */
  private async advance(to: StepName): Promise<void> {
    for (;;) {
      const { record } = this.state;
      const next = stepAfter(record.state);
      if (!next || stepNumber(next) > stepNumber(to) || missingFor(record, next).length > 0) return;
      this.adopt(await research.advance(this.id, next));
    }
  }

  private change(draft: Draft, unfinished = false): void {
    this.store.setState({ draft });
    this.autosave.changed(unfinished);
  }

  private saveNow(): Promise<void> {
    this.autosave.changed();
    return this.autosave.flush();
  }

  private inTurn<T>(task: () => Promise<T>): Promise<T> {
    const result = this.queue.then(task);
    this.queue = result.catch(() => {});
    return result;
  }

  private async save(): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      const { draft, record } = this.state;
      try {
        await this.send(draft, record.revision);
        return await this.advance(later(this.state.furthest, reached(this.state.record)));
      } catch (error) {
        const code = error instanceof Fault ? error.code : "";
        if (code === "unreachable" && !this.unanswered.includes(draft)) this.unanswered.push(draft);
        if (code === "forbidden") await this.hear().catch(() => {});
        if (code !== "conflict" || attempt === mergeAttempts) throw error;
      }
      this.adopt(await research.record(this.id));
    }
  }

  private async send(draft: Draft, revision: number): Promise<void> {
    const { earlier } = this.state;
    const { record, removed, help } = await research.save({
      session_id: this.id,
      base_revision: revision,
      ...toParts(draft),
      hide: this.hidden,
      keep: this.kept,
    });
    const redactions: WorkState["redactions"] = {};
    for (const path of new Set(removed.map((removal) => removal.field))) {
      const key = keyOfPath(path, draft.cards);
      const sent = draft.texts[key];
      const removals = removed.filter((removal) => removal.field === path);
      if (sent) redactions[key] = redacted(sent, removals);
    }
    // Flagged words come back with every save, and help that was closed returns only for new ones.
    const flagged = removed.filter(({ kind }) => kind === "flagged").length;
    if (help && flagged > this.flagged) showHelp(help);
    this.flagged = flagged;
    this.acknowledged = draft;
    this.unanswered = [];
    this.store.setState({ record, redactions });
    const hidden = Object.keys({ ...earlier, ...redactions }).map((key) =>
      asHidden(key, redactions[key] ?? redacted(draft.texts[key] ?? "", []), earlier[key]),
    );
    await keepGuesses(this.guessesKey, hidden);
  }

  private adopt(record: ResearchRecord): void {
    const { state, unanswered } = this;
    const { draft, acknowledged, clashes } = merge({
      mine: state.draft,
      acknowledged: this.acknowledged,
      stored: toDraft(state.record),
      unanswered,
      theirs: toDraft(record),
    });
    this.acknowledged = acknowledged;
    const redactions = Object.fromEntries(
      Object.entries(state.redactions).filter(([key]) => draft.texts[key] === state.draft.texts[key]),
    );
    const furthest = later(state.furthest, record.state);
    this.store.setState({ record, draft, redactions, furthest, clashes: { ...state.clashes, ...clashes } });
  }
}
