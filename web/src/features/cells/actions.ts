import { unlessIdle } from "@/lab/commands/command";
import { scene } from "@/lab/commands/run";
import { act, takeStep } from "@/lab/session/actions";
import { pickCards } from "@/lab/session/session";
import { shown } from "@/lab/session/store";
import { askForModel } from "@/lab/steps/take-step";
import { followStream } from "@/lab/steps/use-follow";
import { showTab, useView } from "@/lab/view";
import { newId } from "@/lib/browser";
import { chordLabel } from "@/lib/keys";
import { announce, notify } from "@/lib/notify";
import type { CellAnswer, CellAsk, CellRun, CellRunCommand, LessonCell, RunDetails } from "@/lib/wire.gen";
import { changeDraft, type Draft, draftOf, editedCells, useFocusRequest, useJustRan } from "./drafts";
import { outcomeOf, runsIn, runsOf } from "./history";
import { askOf, usePlace } from "./place";
import { fetchRun } from "./runs";

const newCellId = () => `cell_${newId().slice(0, 10)}`;

/** Brings a cell down to the end of the stream, where its next step will be. */
const bringDown = (cellId: string) => usePlace.setState({ cellId, after: shown().steps.length });

function open(cellId: string, change: Partial<Draft>, focus?: "editor" | "trace"): void {
  changeDraft(cellId, change);
  showTab("steps");
  if (usePlace.getState().cellId !== cellId) bringDown(cellId);
  useFocusRequest.setState({ focus }, true);
}

export function closeCell(): void {
  usePlace.setState({ cellId: undefined });
  document.querySelector<HTMLElement>("[data-steps]")?.focus({ preventScroll: true });
}

const whyNot = () => unlessIdle(scene());

/** Says why no step can be taken now, if none can. */
function blocked(): boolean {
  const reason = whyNot();
  if (reason) notify(reason);
  return Boolean(reason);
}

/** Code that was typed and never run has no card to reopen it from, so it comes back in place of a new cell. */
const unfinished = () => editedCells().find((cellId) => runsOf(shown(), cellId).length === 0);

export function openBlank(): void {
  const cellId = unfinished() ?? newCellId();
  bringDown(cellId);
  open(cellId, { tab: "code" }, "editor");
}

/** Opens a cell, and has the model start it off if there is a model and something to be about. */
export async function openOnTopic(topic?: string): Promise<void> {
  const { selectedModel, cards, contextIds } = shown();
  const talked = pickCards(cards, contextIds).some((card) => card.type === "user" && !card.metadata.ask?.runId);
  if (!selectedModel || (!topic && (!talked || unfinished() || whyNot()))) return openBlank();
  if (blocked()) return;
  const cellId = newCellId();
  await act({ type: "cell:open", cellId, content: topic && `Show me this in code: ${topic}` });
  await openAsked(askOf(shown(), -1), true);
}

/** Opens the cell that a message has asked for. */
export async function openAsked(ask: CellAsk | undefined, thenStep: boolean): Promise<void> {
  if (!ask) return;
  open(ask.cellId, { language: ask.language }, "editor");
  followStream();
  if (thenStep && shown().selectedModel) await takeStep({ type: "step:execute" });
}

export function openSignals(): void {
  open(usePlace.getState().cellId ?? runsIn(shown()).at(-1)?.cellId ?? newCellId(), { tab: "signals" });
}

export async function runCell(cellId: string): Promise<void> {
  const { language, code = "", prediction } = draftOf(cellId) ?? {};
  if (!language || !code.trim()) return notify("The cell is empty. Write some code first.");
  if (useView.getState().lesson?.cells?.some(({ id, predict }) => id === cellId && predict) && !prediction?.trim()) {
    return notify("First write what you think it will print. A wrong guess is fine.");
  }
  const run = await takeRun({ cellId, language, code, prediction });
  if (!run) return;
  const edited = draftOf(cellId)?.code !== code;
  changeDraft(cellId, { edited, runId: undefined, at: 1, prediction: run.stopped ? prediction : undefined });
}

/** Gives a waiting run its next line, or with none ends its input. Calls onRead once it has gone on. */
export async function answerRun(run: RunDetails, line: string | undefined, onRead: () => void): Promise<void> {
  const { cellId, language, code, input = [] } = run;
  // Until the next question has been fetched, the box still belongs to the last.
  if (runsOf(shown(), cellId).at(-1)?.runId !== run.runId) return;
  const more = line === undefined ? { input, endInput: true } : { input: [...input, line] };
  if (!(await takeRun({ cellId, language, code, ...more }))) return;
  onRead();
  changeDraft(cellId, { runId: undefined });
}

async function takeRun(fields: Omit<CellRunCommand, "type"> & { cellId: string }): Promise<CellRun | undefined> {
  if (blocked()) return;
  const latest = () => runsOf(shown(), fields.cellId).at(-1);
  const before = latest()?.runId;
  bringDown(fields.cellId);
  await takeStep({ type: "cell:run", ...fields });
  const run = latest();
  if (!run || run.runId === before) return;
  if (run.waiting) changeDraft(fields.cellId, { tab: "code" });
  useJustRan.setState(run.runId, true);
  announce(`Run ${run.number} ${outcomeOf(run)}. ${run.summary}`);
  return run;
}

/** Opens a lesson's cell with what the learner last had in it, which on another computer is its latest run. */
export async function openLessonCell({ id, language, code, asGiven }: LessonCell): Promise<void> {
  const last = runsOf(shown(), id).at(-1);
  const kept = asGiven ? code : (draftOf(id)?.code ?? (last ? (await fetchRun(last.runId)).code : code));
  open(id, { language, code: kept, tab: "code" });
}

export async function runThis(language: string, code: string, cellId = newCellId()): Promise<void> {
  load(cellId, language, code);
  await runCell(cellId);
}

function load(cellId: string, language: string, code: string, runId?: string): void {
  const before = draftOf(cellId);
  if (before?.edited && before.code.trim() && before.code !== code) {
    // Undo belongs to the editor on the screen, so anywhere else the edits get a cell of their own.
    const undoable = usePlace.getState().cellId === cellId;
    if (!undoable) changeDraft(newCellId(), { language: before.language, code: before.code, edited: true });
    notify(`That replaced code you had not run. ${undoable ? chordLabel("Mod+Z") : "/blank"} brings it back.`);
  }
  open(cellId, { language, code, edited: false, tab: "code", runId }, "editor");
}

/** Shows a run, at a step of its trace if one is given. Its code replaces the editor's only if that loses nothing. */
export async function showRun(runId: string, at?: number): Promise<void> {
  const { cellId, language, code } = await fetchRun(runId);
  const draft = draftOf(cellId);
  const tab = at || (draft?.tab === "trace" && usePlace.getState().cellId === cellId) ? "trace" : "code";
  open(cellId, { runId, at: at ?? 1, tab, ...(!draft?.edited && { language, code }) }, at ? "trace" : undefined);
}

export async function restoreCode(runId: string): Promise<void> {
  const { cellId, language, code } = await fetchRun(runId);
  load(cellId, language, code, runId);
}

export interface Experiment {
  cellId: string;
  runId: string;
  language: string;
  /** The code that would be replaced, and what would replace it. */
  before: string;
  after: string;
  /** Set if the model gave a question and no code. */
  onlyAsks: boolean;
}

/** An experiment that came without code is a comment above the run's own, for the learner to carry out. */
export async function experimentOf({ cellId, runId = "", language, code, question }: CellAnswer): Promise<Experiment> {
  const ran = (await fetchRun(runId)).code;
  const after = code || `${language === "python" ? "#" : "//"} ${question}\n${ran}`;
  return { cellId, runId, language, before: draftOf(cellId)?.code ?? ran, after, onlyAsks: !code };
}

export function loadExperiment({ cellId, runId, language, after }: Experiment, inNewCell = false): void {
  if (inNewCell) load(newCellId(), language, after);
  else load(cellId, language, after, runId);
}

interface Question {
  runId: string;
  /** Empty asks for an explanation. */
  content: string;
  traceStep?: number;
}

/** Calls onSaved once the question is a card, and then takes the model's step. */
export async function explain(cellId: string, question: Question, onSaved: () => void): Promise<void> {
  if (!shown().selectedModel) return askForModel();
  if (blocked()) return;
  bringDown(cellId);
  await act({ type: "cell:explain", ...question });
  onSaved();
  await takeStep({ type: "step:execute" });
}
