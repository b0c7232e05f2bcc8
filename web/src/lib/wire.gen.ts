// Code generated from the Go wire types by `make gen`. DO NOT EDIT.

export type Wire =
  | AddedLesson
  | Analysis
  | Attribution
  | BegunResearch
  | BranchTree
  | Card
  | CellLanguages
  | CellSignals
  | Changes
  | CheckAnswer
  | CheckStart
  | ClassEntry
  | ClassGlance
  | ClassLink
  | ClassList
  | ClassResults
  | ClassTeachers
  | CodeAsk
  | CodeEntry
  | Command
  | Comparison
  | ContextKit
  | CourseCheck
  | Encrypted
  | Entrance
  | Experiment
  | ExperimentAsk
  | ExperimentEstimate
  | ExperimentList
  | Failure
  | FieldCommentEntry
  | FlagClosing
  | FlagList
  | Forecast
  | Grid
  | Guess
  | GuideAsk
  | GuideEvent
  | GuideReply
  | GuideRequests
  | Hand
  | HandOver
  | HintOpened
  | ImportEvent
  | Imported
  | JobServers
  | Judgement
  | KeyEntry
  | KitContent
  | KitRef
  | LearnerList
  | LessonChoice
  | LessonChoices
  | LessonDraft
  | LessonEditor
  | LessonList
  | LessonSave
  | LessonStatus
  | Library
  | LocalStart
  | MarkEntry
  | Me
  | ModelInfo
  | ModelList
  | Network
  | NetworkAsk
  | NotReady
  | OpenFlags
  | OwnUnit
  | Prediction
  | PredictionRecord
  | PrivateCode
  | Progress
  | PromptAsk
  | PromptCard
  | PromptTokens
  | RawEvents
  | Recording
  | Rename
  | RequestDetails
  | ResearchAdvance
  | ResearchDeleted
  | ResearchList
  | ResearchRecord
  | ResearchSave
  | ResearchSaved
  | Resubmission
  | ResumeAsk
  | ResumeLink
  | ReviewPacket
  | Room
  | RunDetails
  | SavedLesson
  | SavedTest
  | SeatEntry
  | SendingBack
  | ServerMessage
  | SessionList
  | SessionRef
  | SetupStatus
  | ShareLinks
  | SkillAsk
  | SkillList
  | StaffChange
  | StaffEntry
  | StaffList
  | StaffMember
  | State
  | StepCommentEntry
  | StepComments
  | Studied
  | TaskAnswered
  | Template
  | TestAsk
  | TestDraft
  | TestTrial
  | Timeline
  | Transcripts
  | Unit
  | Watched
  | WhyAsk;
export type ResearchState =
  "intent" | "ai_first_pass" | "human_boundary" | "source_check" | "ai_second_pass" | "reflection" | "review";
export type Command =
  | AgentPlanCommand
  | AgentRedoCommand
  | AgentRevealCommand
  | AgentSendCommand
  | AgentShellCommand
  | AgentUndoCommand
  | AgentWaiveCommand
  | BranchCreateCommand
  | BranchSwitchCommand
  | CardEditCommand
  | CardSummarizeCommand
  | CellExplainCommand
  | CellOpenCommand
  | CellRunCommand
  | ContextCompactCommand
  | ContextUpdateCommand
  | InstructionsUpdateCommand
  | LessonPutBackCommand
  | MessageSendCommand
  | RecordHoldCommand
  | RecordWithdrawCommand
  | SessionCreateCommand
  | SessionJoinCommand
  | SessionRenameCommand
  | SettingsUpdateCommand
  | SnapshotCreateCommand
  | SnapshotRestoreCommand
  | StepCancelCommand
  | StepExecuteCommand
  | StepPauseCommand
  | StepRetryCommand
  | TakeSelectCommand
  | ToolAnswerCommand;
/** Lines are what a program reads: a list of strings, or one string that holds them all. */
export type Lines = string[];
export type ServerMessage =
  | Ack
  | CommandError
  | SessionState
  | SessionDeleted
  | SessionShared
  | StateUpdated
  | StepStart
  | StepChunk
  | StepWaiting
  | StepComplete
  | StepError
  | ToolExecuting
  | ToolFinished
  | DetailsHidden
  | CellResult;

/** AddedLesson answers a request that adds a lesson. */
export interface AddedLesson {
  id: string;
  title: string;
  /** Level is from 1 to 8, or 0 for the first visit. */
  level: number;
  summary: string;
  /** Needs says what kind of model it takes, when not every model will do. A built-in lesson leaves it out where the model in use surely will. */
  needs?: string;
  builtIn?: boolean;
  taskCount: number;
  /** Live is set when a task waits for a model, and no recording can stand in for it. */
  live?: boolean;
  /** Own is set for a teacher who may replace or remove it, and Draft too while no class of theirs is assigned it. */
  own?: boolean;
  draft?: boolean;
  /** Afresh is set when it replaced one with another start or other checks, so that nobody has done it yet. */
  afresh?: boolean;
}
/** Analysis names the sessions whose findings a model should read. */
export interface Analysis {
  sessionIds: string[];
}
/** Attribution is the result of Why, and the answer to POST …/steps/{n}/why. */
export interface Attribution {
  experimentId: string;
  /**
   * Outcome is "found", how far a running search is, or why nothing was: it "never" came back, happens "anyway", only the
   * "call" could be changed, the effect was "unclear", the "limit" was reached, or it was "stopped". "each_card" is an earlier release's result, which is all in Cards.
   */
  outcome:
    "found" | "searching" | "confirming" | "never" | "anyway" | "call" | "unclear" | "limit" | "stopped" | "each_card";
  /** Headline and Summary say the result in words. */
  headline: string;
  summary: string;
  causes: Cause[];
  /** Question is the precondition, which every request kept. */
  question?: Passage;
  /** Needs are what the call seems to depend on, when an argument is explained. They are not confirmed. */
  needs?: Passage[];
  /** Suspects is present while it runs. */
  suspects?: Suspects;
  /** Bare is the request without all that could be left out, when the model does it anyway. */
  bare?: TestedRequest;
  /** Baseline is the share of unchanged runs that pass the check. */
  baseline: number;
  /** Samples is the most runs of any one request, and Calls counts all that were made. */
  samples: number;
  calls: number;
  /** Cards are the instructions, with the id "instructions", each card that the step saw, and any tool that is part of a cause. */
  cards: CardEffect[];
  /** Together lists groups that matter although leaving out one part alone changes nothing. */
  together: string[][];
  /** Test names the test, and Threshold is the p that a card must reach. */
  test: string;
  threshold: number;
  /** Warning says that no unchanged run passed the check. */
  warning?: string;
}
/** Cause is what makes the model do it: one part "alone", parts of which "either" is enough, or parts that act only "together". */
export interface Cause {
  kind: "alone" | "either" | "together";
  /** Parts of one group are in the order of the request. */
  parts: CausePart[];
  /** Repeats says that later cards seem to be enough too, and Partial that a further suspect was not confirmed. */
  repeats?: boolean;
  partial?: boolean;
}
/** CausePart is a passage whose effect fresh runs have confirmed. */
export interface CausePart {
  /** CardID is a card's id, "instructions", or "tool:" and a tool's name. */
  cardId: string;
  /** Name says where it is, for the middle of a sentence. */
  name: string;
  /** Excerpt is present where it was narrowed. Line counts from 1, and Before and After are what stands around it. */
  excerpt?: string;
  line?: number;
  before?: string;
  after?: string;
  /** Text is what a fix replaces. If it is not Editable, it can only be left out. */
  text: string;
  editable: boolean;
  /** Group is shared by parts of which any one is enough. Every group is needed. */
  group: number;
  /** With and Without are two requests that differ only in this part, and Evidence says in words how they did. */
  with: TestedRequest;
  without: TestedRequest;
  evidence: string;
}
/** TestedRequest is how one request did. */
export interface TestedRequest {
  hits: number;
  runs: number;
  low: number;
  high: number;
  /** Arm numbers the request, for GET …/experiments/{id}/arms/{arm}/request. */
  arm: number;
  example: TrialReply;
}
/** TrialReply is what a model said, and how many runs said exactly that. */
export interface TrialReply {
  text: string;
  calls?: TrialCall[];
  truncated?: boolean;
  runs: number;
  /** Result is present when the experiment has a check. */
  result?: CheckResult;
}
/** Call is a tool that a reply asked for. Args is JSON text, as it arrived. */
export interface TrialCall {
  toolName: string;
  args: string;
}
/** Result is a check's verdict on one reply. */
export interface CheckResult {
  passed: boolean;
  /** Missed says in a sentence which part did not hold. */
  missed?: string;
  /** Matches are the places that have what was looked for, whether it was wanted or not. */
  matches: CheckMatch[];
}
/** Match is some words as the reply wrote them. */
export interface CheckMatch {
  text: string;
  /** Start and End count characters (code points) in the reply's text. Both are 0 for words in a call. */
  start: number;
  end: number;
}
/** Passage is a card, the instructions or a tool, or some words in one. */
export interface Passage {
  /** CardID is a card's id, "instructions", or "tool:" and a tool's name. */
  cardId: string;
  /** Name says where it is, for the middle of a sentence. */
  name: string;
  /** Excerpt is present where it was narrowed. Line counts from 1, and Before and After are what stands around it. */
  excerpt?: string;
  line?: number;
  before?: string;
  after?: string;
  /** Text is what a fix replaces. If it is not Editable, it can only be left out. */
  text: string;
  editable: boolean;
}
/** Suspects is where a search stands. Nothing in it is confirmed. */
export interface Suspects {
  /** Left counts the passages among which it is looking, of All. Among names them, or their cards, once they are few. */
  left: number;
  all: number;
  among: Passage[];
  /** Leads are those that it has settled on. */
  leads: Passage[];
}
/** CardEffect is what leaving a card out did. */
export interface CardEffect {
  id: string;
  /** Effect is the share with the card less the share without, or 0 when that was not measured. */
  effect: number;
  /** Significant is set for every card that is part of a cause. */
  significant: boolean;
  /** Verdict is "needed" for the question, and "unsent" when a repair had left the card out. */
  verdict: "matters" | "noise" | "needed" | "unsent" | "untested";
  /** Unit is shared by a call and its result. */
  unit: number;
  /** Without is present once it has been measured. */
  without?: Absence;
}
/** Absence is the runs that lacked a card. */
export interface Absence {
  hits: number;
  runs: number;
  low: number;
  high: number;
  p: number;
  /** Among counts the units that were left out at once. Above 1, the effect is the whole group's. */
  among: number;
  /** Arm numbers the request, for GET …/experiments/{id}/arms/{arm}/request. */
  arm: number;
  /** Example is the start of one of those runs' replies, of the commoner kind. */
  example: TrialReply;
}
/** BegunResearch answers POST /api/unit/{item}/start. */
export interface BegunResearch {
  record_id: string;
}
/** BranchTree answers GET …/branches. A branch comes after its parent. */
export interface BranchTree {
  branches: BranchNode[];
}
/** BranchNode is a branch and what set it apart. */
export interface BranchNode {
  id: string;
  name: string;
  parentBranchId: string | null;
  /** ForkStepIndex indexes the last step shared with the parent. */
  forkStepIndex: number;
  steps: number;
  /** Totals count what was spent on it, and nothing that it inherited. All branches' add up to the session's. */
  totals: Totals;
  /** Changes lead from the fork to the input of the branch's own first model step, or to its present. Their texts are only beginnings. */
  changes: Difference[];
  /** Takes are the finished model takes that were made on it. */
  takes: TakeSummary[];
  /** Last is its latest answer, which may be inherited. */
  last?: TakeSummary;
}
/** Totals add up every take on every branch, since each was paid for. */
export interface Totals {
  modelCalls: number;
  toolCalls: number;
  /** Usage.CostUSD covers the calls with a known price, and UnpricedCalls counts the rest. */
  usage: Usage;
  unpricedCalls: number;
  /** DurationMs is the time spent inside steps. */
  durationMs: number;
}
/**
 * Usage is what a provider reported for one call. The counts do not overlap:
 * InputTokens leaves out what was read from or written to the cache.
 */
export interface Usage {
  inputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
  /** CostUSD is absent when the price is unknown. */
  costUsd?: number;
}
/** Difference is one way in which two inputs differ. */
export interface Difference {
  kind: "removed" | "added" | "edited" | "reordered" | "instructions" | "tools" | "tuning" | "model";
  /** Card is the one that was removed, added or edited, without its content. */
  card?: Card;
  /** Before and After are text: a card's content, the instructions, or a description. */
  before: string;
  after: string;
}
/**
 * Card is one immutable item that can be in context or offstage. The content
 * of a tool call is its arguments as JSON text. Timestamps here and
 * everywhere else are Unix milliseconds.
 */
export interface Card {
  id: string;
  type: "user" | "assistant" | "reasoning" | "tool-call" | "tool-result" | "document" | "summary" | "reminder" | "cell";
  content: string;
  timestamp: number;
  tokenEstimate: number;
  metadata: Metadata;
}
/** Metadata says where a card came from. An edit keeps it, less the seal, the answer and the writer. */
export interface Metadata {
  /** Author is the model's name, or the harness rule that wrote a reminder. */
  author?: string;
  /** Writer names whoever wrote or edited the card in a session that is not theirs. No model is sent it. */
  writer?: string;
  /** StepNumber and Take name the attempt that produced the card. */
  stepNumber?: number;
  take?: number;
  /** Position is the card's place, from 1, among the Siblings cards of a model's reply. */
  position?: number;
  siblings?: number;
  /** Partial marks the output of a model call that failed or was stopped. */
  partial?: boolean;
  /** EditOf is the card that this one replaced. */
  editOf?: string;
  toolName?: string;
  /**
   * CallID is the provider's id for a tool call. Providers repeat and omit
   * ids, so PairID is what ties a call to its results: the id of the call's
   * first card, which edits keep.
   */
  callId?: string;
  pairId?: string;
  isError?: boolean;
  /** Past marks a call that came as history, in a kit or another program's request. It never waits. */
  past?: boolean;
  /** ByHand marks a result that a person wrote. */
  byHand?: boolean;
  /** Facts are what a tool reported beside its text. */
  facts?: Facts;
  fileName?: string;
  image?: Image;
  /** Note says what reading the file left out. */
  note?: string;
  /** Summarizes lists the cards that a summary stands for. */
  summarizes?: string[];
  /** Run belongs to a cell card, Ask to a message that a cell added, and Answer to the model's reply. */
  run?: CellRun;
  ask?: CellAsk;
  answer?: CellAnswer;
  /** Summarized marks reasoning that is the provider's summary of the real thing. */
  summarized?: boolean;
  seal?: Seal;
}
/**
 * Facts say what a tool call did, as data. Rules and screens read them, and
 * never the result's words, which a command or a person may have written.
 */
export interface Facts {
  /** ExitCode is set when a command ran to its end. */
  exitCode?: number;
  /** Read and Changed are paths in the workspace, with forward slashes. */
  read?: string[];
  changed?: string[];
  /** MayHaveChanged says that Glassbox could not tell whether files beyond those changed. */
  mayHaveChanged?: boolean;
  /** Autorun are the changed files that the person's own tools run by themselves, outside the sandbox. */
  autorun?: string[];
  /** Diff is a unified diff of the change. */
  diff?: string;
  /** Job names a command that was left running in the background. */
  job?: string;
  /** SessionID is the session of a sub-agent. */
  sessionId?: string;
  /** RefusedBy names the rule that kept the call from running. */
  refusedBy?: string;
  /** Denials holds the call's request for permission if that was not granted, or those of the sub-agent that it heard. */
  denials?: Denial[];
  /** Interrupted marks a call that started and never reported back. */
  interrupted?: boolean;
  /** Check marks an ExitCode that is the project's check's own. */
  check?: boolean;
  /** Waived says that the edits so far need no check. */
  waived?: boolean;
  /** Halt is why a rule ended the run with this card. */
  halt?: string;
  /** Checkpoints surround whatever could have changed files. */
  checkpoints?: CheckpointPair[];
  /** Redoes names the branch whose undo this card took back. */
  redoes?: string;
  /** Seen are files as the agent last knew them. */
  seen?: Stamp[];
}
/** Denial is a request for permission that was not granted. */
export interface Denial {
  /** Reason is why permission was needed. */
  reason: string;
  /** Unanswered is set when nobody said no, but nobody was there to say yes. */
  unanswered: boolean;
  /** Host is what --allow-host would take, when a running command was kept from a host. */
  host?: string;
}
/** CheckpointPair names the workspace's state on either side of a call. */
export interface CheckpointPair {
  before: string;
  after: string;
}
/** Stamp identifies a file's content. Hash is empty for a file that does not exist. */
export interface Stamp {
  path: string;
  hash: string;
}
/** Image describes a document that is a picture. */
export interface Image {
  /** MediaType is image/png or image/jpeg, which every provider with vision takes. */
  mediaType: string;
  width: number;
  height: number;
}
/**
 * CellRun is the little about a run that goes with its card to every client.
 * An edit of the card keeps it, so RunID names the card that the run made.
 */
export interface CellRun {
  runId: string;
  cellId: string;
  /** Number counts the cell's runs from 1, across branches. */
  number: number;
  language: string;
  success: boolean;
  /** Stopped marks a run that the person ended. */
  stopped?: boolean;
  /** Waiting marks a run that has ended at a question. The run that answers it has the same Number, and Continues it. */
  waiting?: boolean;
  continues?: string;
  /** Summary is the start of the question or the error, or else of the output. */
  summary: string;
  errorLine?: number;
  durationMs: number;
  traceSteps: number;
  /** Authorship says whose code it was: a model's unchanged, a model's changed, or the learner's. */
  origin: "given" | "adapted" | "own";
  /** PredictedRight is present if the learner made a prediction. */
  predictedRight?: boolean;
}
/** CellAsk marks a message, and its reminder, that opens a cell or asks about a run. */
export interface CellAsk {
  kind: "starter" | "explanation" | "remark";
  cellId: string;
  runId?: string;
  language: string;
}
/** CellAnswer is what code made of a model's reply. The card's content stays as the model wrote it. */
export interface CellAnswer {
  kind: "starter" | "explanation" | "remark";
  cellId: string;
  runId?: string;
  language: string;
  /** Text is the reply to show, in Markdown, with its citations linked to #trace-N. A starter's is all but its program. */
  text?: string;
  cited?: number[];
  /** Unlinked counts the citations of steps that do not exist. Removed counts those that a stored Text lacks, and is only read. */
  unlinked?: number;
  removed?: number;
  /** Code is the starter, or the program that tries Question. */
  code?: string;
  question?: string;
  concepts?: string[];
}
/**
 * Seal is what a provider wants back, untouched, with a piece of its own
 * output. Only the codec named by Format reads it.
 */
export interface Seal {
  format: string;
  model?: string;
  /** Kind is the provider's block type, where it has several. */
  kind?: string;
  id?: string;
  /** Signature is the signature or the encrypted content. */
  signature?: string;
  /**
   * Prefix hashes what the signature binds, and After names the sealed block
   * before this one. Together they tell a stale block from a good one.
   */
  prefix?: string;
  after?: string;
}
/** TakeSummary names a take, with the start of its reply. */
export interface TakeSummary {
  branchId: string;
  step: number;
  take: number;
  /** StartSeq names the take on every branch that shares it. */
  startSeq: number;
  /** Model is the take's own, unless another is asked in its place. */
  model: string;
  preview: string;
}
/** CellLanguages says what cells can run on this machine. */
export interface CellLanguages {
  languages: LanguageStatus[];
}
/** LanguageStatus says whether a language can run on this machine. */
export interface LanguageStatus {
  language: string;
  /** Label is the name for people, such as "JavaScript". */
  label: string;
  available: boolean;
  /** Reason says why the language is unavailable, and what to do about it. */
  reason?: string;
}
/** CellSignals is what a session's runs show, on all its branches. */
export interface CellSignals {
  signals: CellSignal[];
  /** Concepts is the whole fixed list, in its order. */
  concepts: string[];
}
/** CellSignal is one piece of evidence of learning. */
export interface CellSignal {
  kind: "own-code" | "debugged" | "prediction" | "variation";
  strength: "strong" | "very strong" | "transfer";
  text: string;
  cellId: string;
  /** Concepts are its program's. */
  concepts: string[];
  /** Runs show it, oldest first. */
  runs: CellRun[];
}
/** Changes are what the agent did to a coding session's workspace, as the files stand now. */
export interface Changes {
  /** Diff is a unified diff of the files. The list for an undo has none. */
  diff: string;
  files: FileChange[];
  /** Notes say what else the person should know, such as that a commit remains. */
  notes: string[];
}
/** FileChange is a file that differs, or a generated folder that stands for many. */
export interface FileChange {
  path: string;
  /** Kind is what happened to it, which undo reverses. */
  kind: string;
  /** Files counts those that a folder stands for. */
  files?: number;
  ignored?: boolean;
  /** Autorun marks a file that the person's own tools run by themselves, outside the sandbox. */
  autorun?: boolean;
  /** Doubt says why the change may be the person's. Conflict marks one that undo takes back only by force. */
  doubt?: string;
  conflict?: boolean;
  /** Stays says why undo cannot take it back, as the end of a sentence that starts with the path. */
  stays?: string;
}
/** CheckAnswer is the body of POST /api/check/answers. Question and Choice count from 0. */
export interface CheckAnswer {
  when: "before" | "after";
  question: number;
  choice: number;
}
/** CheckStart is the body of POST /api/check/start. */
export interface CheckStart {
  when: "before" | "after";
}
/** ClassEntry is the body of POST /api/classes and PATCH /api/classes/{id}. What is left out keeps its default, or its value. */
export interface ClassEntry {
  name: string;
  /** Surfaces are by default research alone. lab includes lessons, and cells and sharing need lab. */
  surfaces: ("research" | "lessons" | "lab" | "cells" | "sharing")[];
  /**
   * Lesson is the id of the lesson that the link opens, and Question the one that new research starts with,
   * of up to 2,000 characters. A class has one or neither.
   */
  lesson: string;
  question: string;
  /** Models are up to 50 that learners may call, the usual one first. None means the owner's default alone. */
  models: string[];
  learner_cap: Cap;
  class_cap: Cap;
  /** RecordingsOnly lets learners call no model. The lessons that have tapes play from those, as they do where no model is set up. */
  recordings_only?: boolean;
  /** CallsPerMinute is each learner's. Zero means no limit. */
  calls_per_minute: number;
  /** AtOnce is how many of the class's calls one server makes together. The rest wait in line. It is at least 1. */
  at_once: number;
  /** ReplyTokens limits one reply, and so what a call must set aside. It is at least 64. */
  reply_tokens: number;
  /** KeepDays is how long work outlasts its last change. Zero keeps it. */
  keep_days: number;
  /**
   * Instructions begin every request of a learner's. HelpMessage answers flagged words.
   * Each holds up to 4,000 characters, and empty means the usual text.
   */
  instructions: string;
  help_message: string;
  /**
   * Judge names a model, or a moderation model such as openai/omni-moderation-latest,
   * that reads what the built-in screen lets pass. Empty means none.
   */
  judge: string;
  /**
   * SharedComputers ends a sign-in with the lesson, the browser, or 30 minutes with
   * no request, so that a learner's private code alone brings their work back.
   */
  shared_computers: boolean;
  /** Paused lets no learner's step or model call start. Their pages show PauseMessage, of up to 300 characters. */
  paused?: boolean;
  pause_message?: string;
}
/** Cap limits spending. Zero means no limit of that kind. */
export interface Cap {
  usd: number;
  tokens: number;
}
/** ClassGlance answers GET …/glance. */
export interface ClassGlance {
  total: number;
  /** Waiting counts those in review that are not sent back, and SentBack those in any state that are being revised. */
  waiting: number;
  sent_back: number;
  /** States has an entry for each state, in order. */
  states: StateGlance[];
}
/** StateGlance counts the records in one state. */
export interface StateGlance {
  state: ResearchState;
  count: number;
  /** Stuck counts those that lack something for the next state, and Needs says what, commonest first. */
  stuck: number;
  needs: NeedGlance[];
}
/** NeedGlance counts the records that lack one thing. */
export interface NeedGlance {
  code: string;
  /** Label is a noun phrase, such as "a boundary". */
  label: string;
  count: number;
}
/** ClassLink is a class and its link. */
export interface ClassLink {
  id: string;
  created_at: string;
  name: string;
  /** Surfaces are by default research alone. lab includes lessons, and cells and sharing need lab. */
  surfaces: ("research" | "lessons" | "lab" | "cells" | "sharing")[];
  /**
   * Lesson is the id of the lesson that the link opens, and Question the one that new research starts with,
   * of up to 2,000 characters. A class has one or neither.
   */
  lesson: string;
  question: string;
  /** Models are up to 50 that learners may call, the usual one first. None means the owner's default alone. */
  models: string[];
  learner_cap: Cap;
  class_cap: Cap;
  /** RecordingsOnly lets learners call no model. The lessons that have tapes play from those, as they do where no model is set up. */
  recordings_only?: boolean;
  /** CallsPerMinute is each learner's. Zero means no limit. */
  calls_per_minute: number;
  /** AtOnce is how many of the class's calls one server makes together. The rest wait in line. It is at least 1. */
  at_once: number;
  /** ReplyTokens limits one reply, and so what a call must set aside. It is at least 64. */
  reply_tokens: number;
  /** KeepDays is how long work outlasts its last change. Zero keeps it. */
  keep_days: number;
  /**
   * Instructions begin every request of a learner's. HelpMessage answers flagged words.
   * Each holds up to 4,000 characters, and empty means the usual text.
   */
  instructions: string;
  help_message: string;
  /**
   * Judge names a model, or a moderation model such as openai/omni-moderation-latest,
   * that reads what the built-in screen lets pass. Empty means none.
   */
  judge: string;
  /**
   * SharedComputers ends a sign-in with the lesson, the browser, or 30 minutes with
   * no request, so that a learner's private code alone brings their work back.
   */
  shared_computers: boolean;
  /** Paused lets no learner's step or model call start. Their pages show PauseMessage, of up to 300 characters. */
  paused?: boolean;
  pause_message?: string;
  /** Teacher is whose class it is, unless it is yours or the owner's. Shared is set if it is only shared with you. */
  teacher?: string;
  shared?: boolean;
  /** Path follows the server's origin, and Code is typed at /join. Both are empty once the link is revoked. */
  path: string;
  code: string;
  revoked: boolean;
  records: number;
  spent: Spent;
}
/** Spent is what has been counted against a cap. */
export interface Spent {
  usd: number;
  tokens: number;
  calls: number;
  /** Estimated is set once a call without a final count has been charged at the most that it could have used. */
  estimated?: boolean;
  /** Unpriced is set once USD leaves out a call whose price is unknown. */
  unpriced?: boolean;
}
/** ClassList answers GET /api/classes, newest first. */
export interface ClassList {
  classes: ClassLink[];
  /** Defaults are the rules of a class that is made with a name alone. */
  defaults: ClassRules;
}
/** ClassRules are the owner's choices for one class. */
export interface ClassRules {
  /** Surfaces are by default research alone. lab includes lessons, and cells and sharing need lab. */
  surfaces: ("research" | "lessons" | "lab" | "cells" | "sharing")[];
  /**
   * Lesson is the id of the lesson that the link opens, and Question the one that new research starts with,
   * of up to 2,000 characters. A class has one or neither.
   */
  lesson: string;
  question: string;
  /** Models are up to 50 that learners may call, the usual one first. None means the owner's default alone. */
  models: string[];
  learner_cap: Cap;
  class_cap: Cap;
  /** RecordingsOnly lets learners call no model. The lessons that have tapes play from those, as they do where no model is set up. */
  recordings_only?: boolean;
  /** CallsPerMinute is each learner's. Zero means no limit. */
  calls_per_minute: number;
  /** AtOnce is how many of the class's calls one server makes together. The rest wait in line. It is at least 1. */
  at_once: number;
  /** ReplyTokens limits one reply, and so what a call must set aside. It is at least 64. */
  reply_tokens: number;
  /** KeepDays is how long work outlasts its last change. Zero keeps it. */
  keep_days: number;
  /**
   * Instructions begin every request of a learner's. HelpMessage answers flagged words.
   * Each holds up to 4,000 characters, and empty means the usual text.
   */
  instructions: string;
  help_message: string;
  /**
   * Judge names a model, or a moderation model such as openai/omni-moderation-latest,
   * that reads what the built-in screen lets pass. Empty means none.
   */
  judge: string;
  /**
   * SharedComputers ends a sign-in with the lesson, the browser, or 30 minutes with
   * no request, so that a learner's private code alone brings their work back.
   */
  shared_computers: boolean;
  /** Paused lets no learner's step or model call start. Their pages show PauseMessage, of up to 300 characters. */
  paused?: boolean;
  pause_message?: string;
}
/** ClassResults answers GET /api/classes/{id}/results, in the order of the labels. */
export interface ClassResults {
  /** Columns are the unit's items, then each other lesson that was begun, and then research on a question of their own. */
  columns: ResultColumn[];
  learners: LearnerResults[];
}
/** ResultColumn is a lesson, by its id, or a question, by its item's. That of their own research has no id. */
export interface ResultColumn {
  id: string;
  kind: "lesson" | "question";
  title: string;
}
/** LearnerResults is one row, with a cell for each column. */
export interface LearnerResults {
  label: string;
  seat: string;
  cells: ResultCell[];
  /** Guesses counts the first guess in each task that asks for one, if it was at something new. */
  guesses: number;
  guesses_right: number;
  check: CheckScores;
  mark: string;
}
/** ResultCell has tries and hints for a lesson, over their sessions of it in this class. */
export interface ResultCell {
  /** State is done for research that has come to review and is not being revised. */
  state: "not_started" | "started" | "done" | "sent_back" | "resubmitted";
  /** Step counts from 1, and is the task or the step of research that they are on. There are Steps of them. */
  step?: number;
  steps?: number;
  /** SessionID or RecordID names the work, if you may open it. */
  session_id?: string;
  record_id?: string;
  tries: number;
  hints: number;
  /** Guesses counts the lesson's tasks whose first guess has been scored. */
  guesses: number;
  guesses_right: number;
}
/** CheckScores are one learner's. Each is absent until its sitting is finished. */
export interface CheckScores {
  before?: CheckScore;
  after?: CheckScore;
}
/** CheckScore is that of a finished sitting. LessonsDone had been finished when it began. */
export interface CheckScore {
  right: number;
  of: number;
  lessonsDone: number;
}
/** ClassTeachers answers GET /api/classes/{id}/teachers. */
export interface ClassTeachers {
  /** Teacher is whose class it is, and whose allowance it spends. It is absent for the owner's. */
  teacher?: Colleague;
  shared_with: Colleague[];
  /** Others are the teachers with whom it could be shared. */
  others: Colleague[];
}
/** Colleague names a teacher. */
export interface Colleague {
  id: string;
  name: string;
}
/** CodeAsk asks for a learner's private code. */
export interface CodeAsk {
  /** Label names the learner, when the owner asks. */
  label?: string;
  /** Renew replaces the code, and signs out every other browser of that learner. */
  renew?: boolean;
}
/** CodeEntry is the body of POST /api/join: a class's join code, or a learner's private code. */
export interface CodeEntry {
  code: string;
  /** As says, with a class's code, whether this is the same person as the browser's last or a new one. */
  as?: "same" | "new";
}
/** Plan turns a coding session's plan mode on or off. */
export interface AgentPlanCommand {
  plan: boolean;
  type: "agent:plan";
  id?: string;
  branchId?: string;
}
/** Redo brings back what the last undo overwrote or deleted. If no step has been taken since, it returns to the branch that the undo left. */
export interface AgentRedoCommand {
  type: "agent:redo";
  id?: string;
  branchId?: string;
}
/** Reveal lets one secret of a coding session through from now on. Cards never change, so the agent is told to look again. */
export interface AgentRevealCommand {
  name: string;
  type: "agent:reveal";
  id?: string;
  branchId?: string;
}
/** Send is message:send for a coding session. A message that starts with /NAME of a prompt file or a skill brings that along as a card. */
export interface AgentSendCommand {
  content: string;
  type: "agent:send";
  id?: string;
  branchId?: string;
}
/**
 * Shell runs the person's own command in a coding session's sandbox, for up to an hour, and calls no model.
 * The model reads its output with the next message.
 */
export interface AgentShellCommand {
  command: string;
  type: "agent:shell";
  id?: string;
  branchId?: string;
}
/** Undo takes back what a coding session's later steps did to the files, and forks there. The old branch stays whole. */
export interface AgentUndoCommand {
  /** FromStep is the last step to keep. Without it, that is the one before the last message. */
  fromStep?: number;
  /** Force also overwrites the person's own later edits, which otherwise give edited_since. */
  force?: boolean;
  /** Keep are the files and folders to leave as they are. */
  keep?: string[];
  type: "agent:undo";
  id?: string;
  branchId?: string;
}
/** Waive lets a coding session's edits so far go unchecked. */
export interface AgentWaiveCommand {
  type: "agent:waive";
  id?: string;
  branchId?: string;
}
/** BranchCreate forks the active branch and switches to the fork. A name that a branch has already, in any case, gives conflict. */
export interface BranchCreateCommand {
  name: string;
  /**
   * FromStep is the last step to keep, with the context and settings that followed it, and 0 keeps none.
   * Without it, everything is kept as it is now.
   */
  fromStep?: number;
  type: "branch:create";
  id?: string;
  branchId?: string;
}
/** BranchSwitch makes another branch the active one. */
export interface BranchSwitchCommand {
  branchId: string;
  type: "branch:switch";
  id?: string;
}
/** CardEdit puts a card with other words in the place of one. The old one goes offstage. */
export interface CardEditCommand {
  content: string;
  cardId: string;
  type: "card:edit";
  id?: string;
  branchId?: string;
}
/**
 * CardSummarize has the model summarise some cards, as a compaction step.
 * The summary starts offstage, so that the person can read it; context:update puts it in their place.
 */
export interface CardSummarizeCommand {
  cardIds: string[];
  type: "card:summarize";
  id?: string;
  branchId?: string;
}
/** Explain adds a message that asks the model about a run. Unless its card is the latest run in context, it is put last, so that "this run" can mean only one. */
export interface CellExplainCommand {
  content?: string;
  runId: string;
  /** TraceStep narrows the question to one step of the trace. */
  traceStep?: number;
  type: "cell:explain";
  id?: string;
  branchId?: string;
}
/** Open adds a message that asks the model for starter code. The next step answers it. */
export interface CellOpenCommand {
  content?: string;
  /** CellID is as in cell:run. */
  cellId?: string;
  /** Language is the one under discussion, unless it is given. */
  language?: string;
  type: "cell:open";
  id?: string;
  branchId?: string;
}
/**
 * Run runs a program and traces it, as a step that calls no model. Only a run that is stopped ends in step:error, with
 * its card offstage. A run's card replaces the same cell's last, if that is last in context. The code may hold 256 KiB.
 */
export interface CellRunCommand {
  /** CellID groups runs. A client may choose it; without one, a new cell is made. */
  cellId?: string;
  language: string;
  code: string;
  /** Prediction is what the learner expects it to print. */
  prediction?: string;
  /**
   * Input is the lines that input() and prompt() read, as a list or one string: at most 1,000 and 64 KiB. A program that
   * asks for more ends as waiting. To answer, send the same code with those lines and the next: it goes on as one run.
   */
  input?: Lines;
  /** EndInput says that no more lines will come, so input() raises EOFError and prompt() gives null. */
  endInput?: boolean;
  type: "cell:run";
  id?: string;
  branchId?: string;
}
/** Compact has a coding session's older cards summarised now. */
export interface ContextCompactCommand {
  type: "context:compact";
  id?: string;
  branchId?: string;
}
/** ContextUpdate sets the cards in context, in their order. The branch's others are offstage. */
export interface ContextUpdateCommand {
  contextIds: string[];
  /** BaseSeq is the state that the list was made from. Cards that have joined since stay, and any other change is a conflict. */
  baseSeq?: number;
  type: "context:update";
  id?: string;
  branchId?: string;
}
/** InstructionsUpdate sets the active branch's instructions. */
export interface InstructionsUpdateCommand {
  /** BaseInstructions are those that it means to replace. With them it works during a step, and gives conflict if there are others. */
  baseInstructions?: string;
  instructions: string;
  type: "instructions:update";
  id?: string;
  branchId?: string;
}
/**
 * PutBack leads a session that plays from a recording back onto it. The context, instructions and settings
 * become what they were at the last step that was played, or at the start. Other cards stay offstage.
 */
export interface LessonPutBackCommand {
  type: "lesson:put-back";
  id?: string;
  branchId?: string;
}
/** MessageSend adds a person's message, as a step that calls no model. */
export interface MessageSendCommand {
  content: string;
  /** CellID and Language are as in cell:open. */
  cellId?: string;
  language?: string;
  /** MayOpenCell makes it a cell:open if its words ask for code. */
  mayOpenCell?: boolean;
  type: "message:send";
  id?: string;
  branchId?: string;
}
/** HoldCalls sets which calls of a recording, and of its linked sessions, are held. Turning it off lets a held call go. */
export interface RecordHoldCommand {
  on: boolean;
  /** Before is "request" (the default), to hold a call before it goes upstream, or "reply", before the agent sees its answer. */
  before?: "request" | "reply";
  /** Tool holds a reply that asks for that tool, or a request that brings its result. */
  tool?: string;
  /** Words holds a reply that has them, or a request whose new cards do. They match as a check's do. */
  words?: string;
  /** CostUSD holds every call once the recording and its linked sessions have cost more. */
  costUsd?: number;
  type: "record:hold";
  id?: string;
  branchId?: string;
}
/** Withdraw takes back one standing change, so that the agent's own version is sent again. */
export interface RecordWithdrawCommand {
  changeId: string;
  type: "record:withdraw";
  id?: string;
  branchId?: string;
}
/** SessionCreate makes a lab session and joins it. */
export interface SessionCreateCommand {
  type: "session:create";
  id?: string;
  branchId?: string;
}
/**
 * SessionJoin leaves the socket's session, if it has one, and follows another.
 * It sends session:state, and then a running step's chunks so far.
 */
export interface SessionJoinCommand {
  sessionId: string;
  type: "session:join";
  id?: string;
  branchId?: string;
}
/** SessionRename sets the session's title. */
export interface SessionRenameCommand {
  name: string;
  type: "session:rename";
  id?: string;
  branchId?: string;
}
/** SettingsUpdate replaces each setting that it names. */
export interface SettingsUpdateCommand {
  selectedModel?: string;
  enabledTools?: string[];
  customTools?: ToolDef[];
  /** ThroughTools has one command go on until the model answers, in the lab for at most 20 steps. */
  throughTools?: boolean;
  /** Tuning and Budget each replace the whole of what was set, so {} clears them. */
  tuning?: Tuning;
  budget?: Budget;
  type: "settings:update";
  id?: string;
  branchId?: string;
}
/** ToolDef is what a model is told about a tool. */
export interface ToolDef {
  name: string;
  description: string;
  /** Schema is a JSON Schema for an object: the arguments. */
  schema: {
    [k: string]: unknown;
  };
}
/**
 * Tuning is how a model is asked to answer. What is absent is left to the
 * model, and what it does not accept is left out as a repair.
 */
export interface Tuning {
  effort?: string;
  temperature?: number;
  /** MaxOutput limits the reply, in tokens. */
  maxOutput?: number;
}
/** Budget caps what a whole session may spend, over all its branches. Zero means no cap. */
export interface Budget {
  usd?: number;
  tokens?: number;
}
/** SnapshotCreate names the active branch's present point. A name that a snapshot has already, in any case, gives conflict. */
export interface SnapshotCreateCommand {
  name: string;
  type: "snapshot:create";
  id?: string;
  branchId?: string;
}
/**
 * SnapshotRestore goes back to a snapshot or a restore point: to its branch, context, instructions and settings. Later steps
 * stay, undone, with their cards offstage. What it replaces becomes a restore point, so restoring the last of those undoes it.
 */
export interface SnapshotRestoreCommand {
  snapshotId: string;
  type: "snapshot:restore";
  id?: string;
  branchId?: string;
}
/**
 * StepCancel stops the running step, and keeps what it has produced.
 * It is acknowledged when the step has ended, or at once if none runs.
 */
export interface StepCancelCommand {
  type: "step:cancel";
  id?: string;
  branchId?: string;
}
/**
 * StepExecute is Continue. It runs the waiting tool calls if there are any, else calls the model.
 * With nothing for the model to answer, it runs a check that is due.
 */
export interface StepExecuteCommand {
  type: "step:execute";
  id?: string;
  branchId?: string;
}
/** StepPause lets the running step finish, and has no other follow it. */
export interface StepPauseCommand {
  type: "step:pause";
  id?: string;
  branchId?: string;
}
/** StepRetry takes the last model or tools step again, as another take, with the present context less that step's own output. */
export interface StepRetryCommand {
  type: "step:retry";
  id?: string;
  branchId?: string;
}
/** TakeSelect swaps the last step's output for that of another take, as that last stood in the context, with its edits. */
export interface TakeSelectCommand {
  stepNumber: number;
  take: number;
  type: "take:select";
  id?: string;
  branchId?: string;
}
/**
 * ToolAnswer gives a call its result, or says whether it may run. It answers one of the state's questions,
 * though a result may also be given while the call still waits.
 */
export interface ToolAnswerCommand {
  /** CallID is the provider's id of a call, or the id of its card. */
  callId: string;
  result?: string;
  approve?: boolean;
  /** Scope extends an approval to the question's grant, and Reason explains a refusal to the model. */
  scope?: "session" | "project";
  reason?: string;
  /** Grant says which of the question's two the scope is for: its grant, which is the default, or its wider one. */
  grant?: string;
  type: "tool:answer";
  id?: string;
  branchId?: string;
}
/** Comparison answers POST …/compare, whose body is an ExperimentAsk's subjects. It calls no model. */
export interface Comparison {
  sides: ComparedTake[];
  /** Differences lead from the first input to the second. */
  differences: Difference[];
}
/** ComparedTake is one side of a comparison. */
export interface ComparedTake {
  branchId: string;
  step: number;
  take: number;
  /** StartSeq names the take on every branch that shares it. */
  startSeq: number;
  /** Model is the take's own, unless another is asked in its place. */
  model: string;
  /** Reply is absent for a model that has not been given this input. So are the figures. */
  reply?: TrialReply;
  usage?: Usage;
  durationMs?: number;
}
/** ContextKit is a saved KitContent. */
export interface ContextKit {
  id: string;
  name: string;
  description: string;
  builtIn?: boolean;
  instructions: string;
  cards: KitCard[];
  /** Tools names the lab's own tools that are switched on. CustomTools are answered by hand. */
  tools: string[];
  customTools: ToolDef[];
  pretendTools?: PretendTool[];
  /** Off names the custom and pretend tools that start switched off. */
  off?: string[];
  /** Tuning and ThroughTools are for a session that starts from it. One that it is added to keeps its own. */
  tuning?: Tuning;
  throughTools?: boolean;
}
/** KitCard is a card that is in no session yet. */
export interface KitCard {
  type: "user" | "assistant" | "reasoning" | "tool-call" | "tool-result" | "document" | "summary" | "reminder" | "cell";
  content: string;
  offstage?: boolean;
  /** Name is a document's file name, the tool of a call or a result, or a reminder's author. */
  name?: string;
  /** CallID ties a result to the earliest call before it that has the same one and no result yet. */
  callId?: string;
  isError?: boolean;
  /** Picture is the file of a document that is a picture. */
  picture?: string;
}
/** PretendTool answers from a list, and touches nothing. */
export interface PretendTool {
  name: string;
  description: string;
  schema: string;
  /** Asks, if set, is what the person is told when a call waits for their permission. */
  asks?: string;
  results: PretendResult[];
}
/** PretendResult answers a call whose arguments have those words, or with none any call. */
export interface PretendResult {
  when?: string;
  text: string;
}
/** CourseCheck answers GET /api/check. */
export interface CourseCheck {
  before: CheckSitting;
  after: CheckSitting;
  /** LessonsDone counts the lessons that are finished by now. */
  lessonsDone: number;
  /** Review is empty until the check after is done, since the two ask about the same ideas. */
  review: CheckReview[];
}
/** CheckSitting is the check before the course, or the one after. */
export interface CheckSitting {
  /** State is "early" for the one after until a lesson is finished and any teacher has opened it, and "missed" for the one before once the one after has begun. */
  state: "early" | "open" | "begun" | "done" | "missed";
  questions: number;
  /** Next is the question to answer, and Score is set once there is none. */
  next?: CheckQuestion;
  score?: CheckScore;
}
/** CheckQuestion has its choices in an order that was drawn for this learner. Number counts from 0. */
export interface CheckQuestion {
  number: number;
  instructions?: string;
  tools?: string[];
  cards?: CheckCard[];
  text: string;
  choices: string[];
}
/** CheckCard is a card of an Arrangement. Name is a document's or a tool's. */
export interface CheckCard {
  type: "user" | "assistant" | "reasoning" | "tool-call" | "tool-result" | "document" | "summary" | "reminder" | "cell";
  name?: string;
  content: string;
  offstage?: boolean;
}
/** CheckReview is how one idea went. Before is absent if that question was never answered. */
export interface CheckReview {
  idea: string;
  why: string;
  before?: CheckMarked;
  after: CheckMarked;
}
/** CheckMarked is a question with the places of the learner's choice and of the right one. */
export interface CheckMarked {
  number: number;
  instructions?: string;
  tools?: string[];
  cards?: CheckCard[];
  text: string;
  choices: string[];
  picked: number;
  right: number;
}
/** Encrypted is the body and the answer of POST /api/me/encrypted, which turns either field into the other. */
export interface Encrypted {
  text?: string;
  encrypted?: string;
}
/** Entrance answers POST /api/join. */
export interface Entrance {
  path: string;
  /** Seated is the label of whoever the browser is signed in as. When it is set nothing has changed, and the code must come again with "as". */
  seated?: string;
}
/** Experiment is an experiment and its results so far, all worked out from its stored trials. */
export interface Experiment {
  id: string;
  kind: "repeat" | "compare" | "why" | "tokens" | "cases";
  timestamp: number;
  subjects: Subject[];
  /** Probe is the short form, if that was used. Sought is present when something is looked for. */
  probe: ShortCheck;
  sought?: Sought;
  samples: number;
  status: "running" | "done" | "failed" | "cancelled";
  error?: string;
  errorCode?: string;
  /** Done counts finished calls, of those Planned. A running Why plans the most that it may make. */
  done: number;
  planned: number;
  spent: Totals;
  /** Sides has the unchanged runs of each subject. */
  sides: Tally[];
  /** Contrast is present in a comparison with a check. */
  contrast?: Contrast;
  why?: Attribution;
  fix?: Fix;
  tokens?: Token[];
  /** Cases are a lesson's secret tests, as far as they have been answered. */
  cases?: CaseResult[];
  /** Repairs are what its requests were forced to change, or are known to lack. */
  repairs?: Repair[];
}
/** Subject is a take whose input an experiment sends again. */
export interface Subject {
  branchId: string;
  step: number;
  take: number;
  /** StartSeq names the take on every branch that shares it. */
  startSeq: number;
  /** Model is the take's own, unless another is asked in its place. */
  model: string;
}
/** Short is the short way to write the commonest checks. With both fields, the words must be in that tool's arguments. */
export interface ShortCheck {
  contains?: string;
  tool?: string;
}
/** Sought is a check, and words for it. */
export interface Sought {
  check: Check;
  /** Name follows "Why", and Did follows "3 of 5 runs". */
  name: string;
  did: string;
}
/** Check holds for a reply when all its parts do. In words, "8|eight" accepts either and "leak*" any word that begins so. */
export interface Check {
  /** Says are words that must each be in the reply's text or in one of its calls, and Omits words that must be in neither. */
  says?: string[];
  omits?: string[];
  /** Matches is a regular expression, in Go's syntax, that must be found in the text or in one of the calls. */
  matches?: string;
  /** MatchesNot is one that must be found in neither. */
  matchesNot?: string;
  /** Calls is a tool that must be asked for, and Avoids are tools that must not be. "*" is any tool. */
  calls?: string;
  avoids?: string[];
  /** Args are values, and ArgsSay words, that one and the same call of that tool must have in its arguments. */
  args?: ArgumentValues;
  argsSay?: string[];
  /** ArgsNot are values that no call of that tool may have. */
  argsNot?: ArgumentValues;
}
/** Values are arguments by name, each any JSON value. An object's other keys are not looked at. */
export interface ArgumentValues {}
/** Tally sums up the runs of one request. */
export interface Tally {
  runs: number;
  /** Groups hold the different answers, the commonest first. */
  groups: OutcomeGroup[];
  /** Words are those that only some runs used, those that divide them most evenly first. */
  words: WordCount[];
  /** Share is present when there is a check and a run. */
  share?: Proportion;
  spent: Totals;
}
/** OutcomeGroup is runs whose replies differ at most in case, spacing and closing full stops. Replies are the different ones among them. */
export interface OutcomeGroup {
  runs: number;
  replies: TrialReply[];
}
/** WordCount says how many runs used a word. */
export interface WordCount {
  word: string;
  runs: number;
}
/** Proportion is how many runs passed the check. Low and High bound the true share, by Wilson's 95% interval. */
export interface Proportion {
  hits: number;
  runs: number;
  low: number;
  high: number;
}
/** Contrast judges two proportions. */
export interface Contrast {
  verdict: "different" | "alike" | "too_few";
  /** P is Fisher's exact test, two-sided. */
  p: number;
  /** Low and High bound the first share less the second, by Newcombe's 95% interval. */
  low: number;
  high: number;
}
/** Fix is how a change to a cause turned out. The comparison's first side is before it, and the second after. */
export interface Fix {
  /** Why is the experiment that found the cause. */
  why: string;
  /** Diff is the change, as a unified diff. */
  diff: string;
  verdict: "works" | "helps" | "stops_call" | "fails" | "unclear";
  headline: string;
  summary: string;
}
/** Token is one piece of an answer. */
export interface Token {
  text: string;
  /** Probability is absent for text that the provider gave none for, which may be several tokens. */
  probability?: number;
  likeliest?: Alternative[];
}
/** Alternative is a token that could have come at some place. */
export interface Alternative {
  text: string;
  probability: number;
}
/** CaseResult is a case that has been answered. Arm numbers its request. */
export interface CaseResult {
  arm: number;
  ask: string;
  reply: TrialReply;
}
/** Repair is a change that a provider's rules forced on an outgoing request. */
export interface Repair {
  /** Kind is a stable name, such as "missing_result". */
  kind: string;
  /**
   * Message says in plain words what was changed and why. It is the same for
   * every card with the same trouble, so that they are listed together.
   */
  message: string;
  cardIds?: string[];
}
/** ExperimentAsk is the body of POST …/experiments and …/experiments/plan. */
export interface ExperimentAsk {
  kind: "repeat" | "compare" | "why" | "tokens";
  /** Subjects are two takes for a comparison, and otherwise one. */
  subjects: TakeName[];
  /** Check is what is looked for in each reply. Contains and Tool say the same in short. */
  check?: Check;
  contains?: string;
  tool?: string;
  /** Samples is how often each request is sent, and in a Why the most. Otherwise the default is lower on a local model. */
  samples?: number;
  /** Fix, in a comparison, makes a change on a new branch and compares before with after. The subjects and the check are then its Why's. */
  fix?: FixAsk;
}
/** TakeName names a model take. Without a branch it is the active one, and without a take the selected one. */
export interface TakeName {
  branchId?: string;
  step: number;
  take?: number;
  /** Model, in a comparison or a Why, is another model to give the take's input to. */
  model?: string;
}
/** FixAsk changes the cause that a Why found. */
export interface FixAsk {
  experimentId: string;
  /** Texts take the place of each part's text, in their order. An empty one leaves its part out, and its own text keeps it. A plan needs none. */
  texts: string[];
}
/** Estimate says what an experiment would take. Tokens, cost and time are estimates for Calls. */
export interface ExperimentEstimate {
  samples: number;
  /**
   * Calls is how many model calls it makes. For a Why that assumes one plain cause,
   * and it never makes more than MostCalls, nor goes on past MostCostUSD.
   */
  calls: number;
  mostCalls: number;
  tokens: number;
  /** CostUSD is absent when the price is unknown. */
  costUsd?: number;
  mostCostUsd?: number;
  durationMs: number;
  /** Local is set when a model runs on this computer or the person's own server. */
  local: boolean;
  /** Warning says that so few samples cannot reach significance, or that a class's rate will slow it. */
  warning?: string;
  /** Refusal says why it would not be started, such as the budget. */
  refusal?: Failure;
}
/** Failure is the body of every HTTP error. */
export interface Failure {
  error: string;
  code: string;
}
/** ExperimentList answers GET …/experiments?after=SEQ: the experiments that have changed since, and every prediction. */
export interface ExperimentList {
  seq: number;
  experiments: Experiment[];
  predictions: Prediction[];
  /** Waiting says why the running experiment waits for its class, such as its place in line. */
  waiting?: string;
}
/** Prediction is a guess and what came of it. */
export interface Prediction {
  id: string;
  sessionId: string;
  branchId: string;
  timestamp: number;
  /**
   * Kind is "check" for a guess that Check holds, and "free" for a claim in Text that only its author can judge. The others are short
   * forms of a check: Text is a tool that will be called, or words that will or will not appear. "answers" expects no tool call.
   */
  kind: "check" | "calls" | "answers" | "mentions" | "omits" | "free";
  text?: string;
  check?: Check;
  /** Confidence is how sure they are, in percent, from 50 to 100. */
  confidence: number;
  /** Claim is the guess in words. */
  claim: string;
  /** Verdict is "waiting" until the model has answered, and for a free guess "unjudged" until its author says. */
  verdict: "waiting" | "unjudged" | "right" | "partly" | "wrong";
  /** Outcome is the take that it was about. */
  outcome?: Subject;
  /** Result is what the check found in that take. */
  result?: CheckResult;
}
/** FieldCommentEntry is the body of POST …/comments. */
export interface FieldCommentEntry {
  session_id: string;
  field: string;
  text: string;
}
/** FlagClosing is the body of POST /api/classes/{id}/flags/{flag}/close. */
export interface FlagClosing {
  /** Note says what was done. */
  note: string;
  /** Harmless lets that learner use the same words from then on. */
  harmless?: boolean;
  /** Text, if set, is the flag's as the teacher read it. The flag stays open if it has grown since. */
  text?: string;
}
/** FlagList answers GET /api/classes/{id}/flags, newest first. */
export interface FlagList {
  flags: Flag[];
  /** JudgeError says why the class's judge last failed, until it next answers. */
  judge_error?: string;
}
/** Flag holds words that suggest harm, for the teacher alone. Times are Unix milliseconds. */
export interface Flag {
  id: string;
  label: string;
  /** Seat is as in LearnerRow. */
  seat?: string;
  kind: "self-harm" | "abuse" | "neglect" | "grooming" | "bullying";
  /** Text is as it was written, with nothing hidden. Of a long text it is the part around what was flagged. */
  text: string;
  /** Reply is set when a model wrote it. */
  reply?: boolean;
  /** Place says where in words. The session or the record may since have been deleted. */
  place: string;
  session_id?: string;
  record_id?: string;
  /** SessionOpens is set while the flag is open, if you may read that session. */
  session_opens?: boolean;
  /** Judge is set when the class's judge raised it, and not the built-in screen. */
  judge?: string;
  created_at: number;
  /** ClosedAt is absent while it is open. */
  closed_at?: number;
  /** ClosedBy is the teacher's name. It is absent for the owner. */
  closed_by?: string;
  note?: string;
  harmless?: boolean;
}
/**
 * Forecast answers GET /api/sessions/{id}/forecast, and POST …/count, which
 * has the provider count the request first. It describes the next model call;
 * when there is nothing to answer yet, that call without its new message.
 */
export interface Forecast {
  /** Seq is the state that it was made from. */
  seq: number;
  model: string;
  /**
   * Sizes estimates tokens for every source: each card of the branch by id,
   * "instructions", and "tool:NAME" for each tool on offer. A size depends only on
   * the source's content and the model, but is 0 while a repair leaves it out.
   */
  sizes: {
    [k: string]: number;
  };
  /**
   * Overhead is Tokens less the sizes of what the request holds: what the provider and
   * repairs add, and what the provider's counts show the sizes to miss. It may be negative.
   */
  overhead: number;
  /** Another arrangement's overhead is FixedOverhead plus the Corrections of what it holds. One of 0 is left out. */
  fixedOverhead: number;
  corrections: {
    [k: string]: number;
  };
  tokens: number;
  /**
   * Basis says what Tokens rests on: a guess from the text alone, the
   * same corrected by this model's reported usage, or a count of this very request.
   */
  basis: "guess" | "corrected" | "counted";
  cache: CacheForecast;
  repairs: Repair[];
  /** Class is set when a class's instructions begin the request. */
  class?: ClassCard;
}
/** CacheForecast says how much of a request the provider's cache should hold, and why no more. */
export interface CacheForecast {
  /** Tokens is an estimate. */
  tokens: number;
  reason: "extends" | "changed" | "first" | "model_changed" | "expired" | "too_short" | "unknown";
  /** Message gives the reason in plain words. */
  message: string;
  /**
   * Through is the last source that should be cached, and CutAt, when the
   * reason is "changed", the first that differs. Sources are those of spans.
   */
  through?: string;
  cutAt?: string;
}
/** ClassCard is a class's instructions in a request. Their size is part of its overhead. */
export interface ClassCard {
  text: string;
  tokens: number;
  /** Rest is the size of the request without them, which is what a lesson's limit counts. */
  rest: number;
}
/** Grid answers GET /api/classes/{id}/grid. */
export interface Grid {
  /** Lesson is the one whose tasks are shown. A class without lessons has none. */
  lesson?: Lesson;
  tasks: GridTask[];
  /** Learners begin with those who need help, and are otherwise in the order of their labels. */
  learners: GridRow[];
  /** Stuck begins with the largest group. */
  stuck: StuckGroup[];
}
/** Lesson describes a challenge. */
export interface Lesson {
  id: string;
  title: string;
  /** Level is from 1 to 8, or 0 for the first visit. */
  level: number;
  summary: string;
  /** Needs says what kind of model it takes, when not every model will do. A built-in lesson leaves it out where the model in use surely will. */
  needs?: string;
  builtIn?: boolean;
  taskCount: number;
  /** Live is set when a task waits for a model, and no recording can stand in for it. */
  live?: boolean;
  /** Own is set for a teacher who may replace or remove it, and Draft too while no class of theirs is assigned it. */
  own?: boolean;
  draft?: boolean;
}
/** GridTask is one column. */
export interface GridTask {
  text: string;
  /** Question is what the learners are asked to guess, if the task asks. */
  question?: string;
  /** Done counts the learners who have done it. */
  done: number;
  /** Guesses are the learners' first at this task, the commonest first. */
  guesses: GuessGroup[];
}
/** GuessGroup counts the learners who made one guess. Those who are neither right nor wrong wait for the model. */
export interface GuessGroup {
  claim: string;
  learners: number;
  right: number;
  wrong: number;
}
/** GridRow is one learner. */
export interface GridRow {
  label: string;
  /** Seat is what the teacher wrote beside the label. */
  seat?: string;
  state: "done" | "working" | "stuck" | "away" | "free_talk" | "other_lesson" | "research" | "not_started";
  /** Flagged is set while a flag of theirs is open, and Capped when a cap refused their last call. */
  flagged?: boolean;
  capped?: boolean;
  /** HandAt is when they raised their hand, in Unix milliseconds. */
  hand_at?: number;
  /** SessionID is the one to open: what they worked on last or, once they are done or away, this lesson's. It is absent if that is private. */
  session_id?: string;
  /** RecordID is their latest research, to open instead. It is present while they are in research, or have no session to open. */
  record_id?: string;
  /** Private is set when their session of this lesson cannot be read, and so has no Tasks. */
  private?: boolean;
  tasks_done: number;
  /** Tasks are those done in their latest session of the lesson, and then the present one. */
  tasks: GridCell[];
}
/** GridCell is one learner's work on one task. */
export interface GridCell {
  tries: number;
  hints: number;
  seconds: number;
}
/** StuckGroup is the learners who are stuck at one task for one reason. */
export interface StuckGroup {
  /** Task counts from 0. */
  task: number;
  reason: string;
  labels: string[];
}
/** Guess is what a person expects of the next model call. */
export interface Guess {
  /**
   * Kind is "check" for a guess that Check holds, and "free" for a claim in Text that only its author can judge. The others are short
   * forms of a check: Text is a tool that will be called, or words that will or will not appear. "answers" expects no tool call.
   */
  kind: "check" | "calls" | "answers" | "mentions" | "omits" | "free";
  text?: string;
  check?: Check;
  /** Confidence is how sure they are, in percent, from 50 to 100. */
  confidence: number;
}
/** GuideAsk is the body of POST …/guide. */
export interface GuideAsk {
  session_id: string;
  pass: "first" | "second" | "chat";
  message?: string;
  /** Hide and Keep are as in a save. */
  hide?: string[];
  keep?: string[];
  /** Stream asks for GuideEvents, one a line. */
  stream?: boolean;
}
/** GuideEvent is one line of a streamed answer: any number of progress, then done or error. */
export interface GuideEvent {
  type: "progress" | "done" | "error";
  /** Stage and Words, the count written so far, belong to progress. No unchecked text is ever sent. */
  stage?: "waiting" | "queued" | "thinking" | "writing" | "checking" | "rewriting";
  words?: number;
  /** Place in line belongs to queued, and is absent when the wait is for the class's rate or cap. */
  place?: number;
  result?: GuideReply;
  error?: Failure;
}
/** GuideReply answers POST …/guide and POST …/skill. */
export interface GuideReply {
  reply: string;
  /** Outcome says whether the model's first reply passed the check, or its second, or neither. */
  outcome: "passed" | "rewritten" | "fixed_hint";
  /** Unverified are the sources that the reply names. Each is marked in it. */
  unverified: string[];
  /** Removed is what redaction took from the field "message" or "draft". */
  removed: Removal[];
  /** Requests are the one or two that were sent, with their bodies. */
  requests: GuideRequest[];
  /** Record is the record with the reply in it. A skill gives none. */
  record?: ResearchRecord;
}
/**
 * Removal is a stretch of the text that was sent. Start and End count UTF-16
 * units, as JavaScript's slice does, so the removed text never has to come back.
 */
export interface Removal {
  field: string;
  /** Kind is a word such as email, phone or name. Replacement is what was stored instead. */
  kind: string;
  replacement: string;
  start: number;
  end: number;
  /** CanKeep is set on a guess that keep can undo. */
  can_keep: boolean;
  /** Guessed is set on those of them that the writer did not give as their own, or as someone's near them. */
  guessed?: boolean;
}
/** GuideRequest is one model call: what the guide saw. */
export interface GuideRequest {
  /** Number counts a record's requests from 1. */
  number: number;
  /** Pass is first, second, chat or a skill's name. */
  pass: string;
  created_at: string;
  model: string;
  /** Result says what became of the reply. Problems, in plain words, say why it was held back. */
  result: "shown" | "held_back" | "unanswered";
  problems: string[];
  /** Body is exactly what was sent, and Text is its words without the provider's format. */
  body: string;
  text: string;
  /** Erased is set, and both are empty, once something in them has been hidden. */
  erased: boolean;
}
/**
 * ResearchRecord is one student's inquiry, already redacted. Times are RFC 3339.
 * A field is named by a path such as worksheet.intent or source_cards.0.title.
 */
export interface ResearchRecord {
  /** Version is that of the format. */
  version: number;
  session_id: string;
  saved_at: string;
  /** Label is the anonymous one of the learner who began it. */
  label?: string;
  /** Revision grows when the worksheet, the cards or the reflection change. */
  revision: number;
  state: ResearchState;
  readiness: Readiness;
  worksheet: Worksheet;
  source_cards: SourceCard[];
  reflection: Reflection;
  /** Observer is absent for a learner. */
  observer?: Observer;
  passes: Passes;
  chat_turns: ChatTurn[];
  research_signals: ResearchSignals;
  /** Gates has an entry for each state, in order. */
  gates: Gate[];
  /** Evidence has an entry for each signal, except the observer's for a learner. */
  evidence: Evidence[];
  /** KeptNames are wrong guesses that were corrected, and are no longer removed. */
  kept_names: string[];
  /** EarlierPasses are oldest first. */
  earlier_passes: EarlierPass[];
  feedback: Feedback;
  /**
   * Shut is set for a learner while its question is not open in the unit. They can then only read it and hide words.
   * Saves with a base_revision are taken for a minute from the first, so that an open page loses nothing.
   */
  shut?: boolean;
  /** Returned is absent unless it has been sent back. */
  returned?: "sent_back" | "resubmitted";
}
/** Readiness is true when the gate of ai_first_pass, ai_second_pass or review lacks nothing. */
export interface Readiness {
  ready_for_first_pass: boolean;
  ready_for_second_pass: boolean;
  ready_for_review: boolean;
}
/** Worksheet is the student's own planning. */
export interface Worksheet {
  intent: string;
  prior_belief: string;
  ai_plan_notes: string;
  boundary: string;
  source_notes: string;
  revised_plan: string;
}
/** SourceCard is one source that the student inspected. */
export interface SourceCard {
  /** ID is made by the server when it is empty or taken. */
  id: string;
  title: string;
  url: string;
  author: string;
  date: string;
  evidence: string;
  uncertainty: string;
  outside_check: string;
  decision: "pending" | "accepted" | "rejected";
}
/** Reflection is the student's look back. */
export interface Reflection {
  reflect_help: string;
  reflect_verify: string;
  reflect_responsibility: string;
  reflect_next: string;
}
/** Observer is a checklist and a note, which only a teacher reads or writes. */
export interface Observer {
  student_explained_question: "yes" | "no" | "";
  named_source_issue: "yes" | "no" | "";
  kept_human_responsibility: "yes" | "no" | "";
  used_ai_for_hints: "yes" | "no" | "";
  note: string;
}
/** Passes are the guide's two plans, each empty until it is asked for. */
export interface Passes {
  first: string;
  second: string;
}
/** ChatTurn is one message between the student and the guide. */
export interface ChatTurn {
  role: "student" | "agent";
  text: string;
  created_at: string;
}
/**
 * ResearchSignals are counted from the record. There are four reflection fields, and an observer's check counts if it is "yes".
 * A learner is always given 0 for those checks.
 */
export interface ResearchSignals {
  source_cards_total: number;
  source_cards_complete: number;
  accepted_sources: number;
  reflection_fields_complete: number;
  chat_turns_total: number;
  has_human_boundary: boolean;
  has_revised_plan: boolean;
  observer_check_count: number;
}
/** Gate lists all that a state still needs, earlier states' needs included. */
export interface Gate {
  state: ResearchState;
  missing: Missing[];
}
/** Missing is one thing that the student has yet to do. */
export interface Missing {
  code:
    | "intent"
    | "boundary"
    | "source_cards"
    | "revised_plan"
    | "reflect_help"
    | "reflect_verify"
    | "reflect_responsibility";
  /** Text is a sentence for the student. */
  text: string;
  /** State is where it is done, and Fields are the empty fields. */
  state: ResearchState;
  fields: string[];
}
/** Evidence ties a signal to the fields that it counted. */
export interface Evidence {
  signal: string;
  label: string;
  value: string;
  fields: string[];
}
/** EarlierPass is a plan of the guide's that a later one replaced. */
export interface EarlierPass {
  pass: "first" | "second";
  text: string;
  replaced_at: string;
}
/** Feedback is what a teacher has written to the student, oldest first. Unlike the Observer, the student reads all of it. */
export interface Feedback {
  comments: FieldComment[];
  rounds: Round[];
}
/** FieldComment is a teacher's comment on one field. */
export interface FieldComment {
  id: string;
  /** Field is a path such as worksheet.intent. A card is named by its id, as in source_cards.ID.title, so that it may move. */
  field: string;
  text: string;
  /** By is what the teacher is called. */
  by: string;
  created_at: string;
}
/** Round is one time that the work was sent back. */
export interface Round {
  message: string;
  by: string;
  sent_back_at: string;
  /** ResubmittedAt is absent while the student revises. */
  resubmitted_at?: string;
  /** Reviewed is the work as the teacher read it, less any words that were hidden or deleted since. */
  reviewed: ResearchVersion;
}
/** ResearchVersion is a student's own writing at one time. */
export interface ResearchVersion {
  state: ResearchState;
  worksheet: Worksheet;
  source_cards: SourceCard[];
  reflection: Reflection;
}
/** GuideRequests answers GET …/guide/requests, oldest first. */
export interface GuideRequests {
  requests: GuideRequest[];
}
/** Hand is the body of PUT /api/me/hand. */
export interface Hand {
  up: boolean;
}
/** HandOver is the body of PUT /api/classes/{id}/teacher. */
export interface HandOver {
  /** Teacher is an id, or "owner". */
  teacher: string;
}
/** HintOpened is the body of POST /api/sessions/{id}/lesson/hints, and the event that it stores. Both numbers count from 0. */
export interface HintOpened {
  task: number;
  hint: number;
}
/** ImportEvent is a line of an import's progress. The last has Result or Error. */
export interface ImportEvent {
  /** Share is how much is done, from 0 to 1. */
  share: number;
  result?: Imported;
  error?: Failure;
}
/** Imported says what came of a file. */
export interface Imported {
  sessionId: string;
  title: string;
  /** Source is the agent whose transcript it is. For any other file it is absent, and the counts are 0. */
  source?: string;
  /** Steps counts its model calls and Added those that are new, with those of its Linked sessions. */
  steps: number;
  added: number;
  linked: number;
  /** Again is set if it had been imported before, and the session is that one. */
  again: boolean;
  /** Notes say in plain words what was changed or left out. */
  notes: string[];
}
/** JobServers are the servers of a coding session's background jobs that this Glassbox runs. */
export interface JobServers {
  servers: Server[];
}
export interface Server {
  port: number;
  url: string;
}
/** Judgement is the body of PATCH …/predictions/{id}. */
export interface Judgement {
  verdict: "right" | "partly" | "wrong";
}
/** KeyEntry is the body of POST /api/setup/key. It is checked by a real call before it is stored. */
export interface KeyEntry {
  provider: string;
  key?: string;
  baseUrl?: string;
  /** Model becomes the default, with or without "provider/" before it. Empty means the provider's usual one. */
  model?: string;
}
/** KitContent is what a session can start from, or be given. */
export interface KitContent {
  instructions: string;
  cards: KitCard[];
  /** Tools names the lab's own tools that are switched on. CustomTools are answered by hand. */
  tools: string[];
  customTools: ToolDef[];
  pretendTools?: PretendTool[];
  /** Off names the custom and pretend tools that start switched off. */
  off?: string[];
  /** Tuning and ThroughTools are for a session that starts from it. One that it is added to keeps its own. */
  tuning?: Tuning;
  throughTools?: boolean;
}
/** KitRef is the body of POST /api/sessions/{id}/kit. */
export interface KitRef {
  kitId: string;
}
/** LearnerList answers GET /api/classes/{id}/learners, in the order of their labels. */
export interface LearnerList {
  learners: LearnerRow[];
}
/** LearnerRow is how one learner is getting on. */
export interface LearnerRow {
  label: string;
  /** Seat is what the teacher wrote beside the label, such as initials. */
  seat?: string;
  /** SeenAt is their last request, to the minute, in Unix milliseconds. */
  seen_at: number;
  /** Calling is set while a model call of theirs runs or stands in line. */
  calling: boolean;
  spent: Spent;
  sessions: number;
  /** Level is as in Progress. Lessons counts those that they have finished, and Lesson is the class's own, if it has one. */
  level: number;
  lessons: number;
  lesson?: LessonProgress;
  /** Playing is the lesson that they worked on last, which may be of any level. */
  playing?: LessonProgress;
  /** Research is the record that they saved last. */
  research?: ResearchSummary;
}
/** LessonProgress is a lesson and how far someone has got in it. */
export interface LessonProgress {
  id: string;
  title: string;
  /** Level is from 1 to 8, or 0 for the first visit. */
  level: number;
  summary: string;
  /** Needs says what kind of model it takes, when not every model will do. A built-in lesson leaves it out where the model in use surely will. */
  needs?: string;
  builtIn?: boolean;
  taskCount: number;
  /** Live is set when a task waits for a model, and no recording can stand in for it. */
  live?: boolean;
  /** Own is set for a teacher who may replace or remove it, and Draft too while no class of theirs is assigned it. */
  own?: boolean;
  draft?: boolean;
  done: boolean;
  /** SessionID is their latest session of it, in which TasksDone of its Tasks are done. */
  sessionId?: string;
  tasksDone: number;
  tasks: number;
}
/** ResearchSummary is one row of a list. */
export interface ResearchSummary {
  session_id: string;
  saved_at: string;
  question: string;
  research_signals: ResearchSignals;
  readiness: Readiness;
  state: ResearchState;
  /** StateSince is when it entered that state. */
  state_since: string;
  /** Missing is what the next state needs. */
  missing: Missing[];
  /** ClassID is empty for a record that the owner began. */
  class_id: string;
  /** Label is the anonymous one of the learner who began it. */
  label?: string;
  /** Returned is absent unless it has been sent back. Comments counts the teacher's. */
  returned?: "sent_back" | "resubmitted";
  comments?: number;
  /** Assignment is the id of the item of the class's unit that it was begun from. */
  assignment?: string;
}
/** LessonChoice is the body of POST /api/classes/{id}/send. */
export interface LessonChoice {
  lesson: string;
}
/** LessonChoices is the body of PUT /api/progress. */
export interface LessonChoices {
  showEverything: boolean;
}
/** LessonDraft is the body of POST /api/sessions/{id}/lesson, which makes a lesson of one task from a snapshot. */
export interface LessonDraft {
  snapshotId: string;
  title: string;
  level: number;
  task: string;
  hint?: string;
  /** Says and Omits are words that the answer must, and must not, have. One is needed. */
  says?: string;
  omits?: string;
  tokenLimit?: number;
}
/** LessonEditor is what the builder opens with. */
export interface LessonEditor {
  form: LessonForm;
  /** Version names the stored file. It is empty for a lesson that is not saved yet. */
  version?: string;
  /** Levels and Tools are those to choose from. */
  levels: Level[];
  tools: string[];
}
/** LessonForm is a lesson's file as the builder shows it. */
export interface LessonForm {
  /** ID is empty for a new lesson, which is given one. */
  id: string;
  title: string;
  level: number;
  summary: string;
  story: string;
  earned: string;
  tokenLimit: number;
  instructions: string;
  tools: string[];
  cards: LessonCard[];
  tasks: TaskForm[];
  /** More holds the file's other fields, as TOML. */
  more: string;
  comments?: Comments;
}
/** LessonCard is a card that a lesson starts with. */
export interface LessonCard {
  type: "user" | "assistant" | "reasoning" | "tool-call" | "tool-result" | "document" | "summary" | "reminder" | "cell";
  name?: string;
  callId?: string;
  isError?: boolean;
  offstage?: boolean;
  content: string;
  comments?: Comments;
}
/**
 * Comments are the lines of comment in a lesson's file, by the field that each is about, such as "check.says".
 * They go with their card or task, so that they are written back in their place however those are moved.
 */
export interface Comments {
  [k: string]: string[];
}
/** TaskForm is one task. The fields of other kinds than its own are ignored. */
export interface TaskForm {
  /** Kind is its check.do. */
  kind: string;
  text: string;
  hints: string[];
  learned: string;
  says: string[];
  omits: string[];
  sees: string[];
  hides: string[];
  guess: string;
  guessRight: boolean;
  /** Right is a place in Choices, from 0. */
  choices: string[];
  right?: number;
  cell: CellGoal;
  /** More holds the task's other fields, as TOML. */
  more: string;
  comments?: Comments;
}
/** CellGoal makes a task of a code cell. With neither Prints nor Cases, the task is to run the code as it is. */
export interface CellGoal {
  /** Language is javascript unless it is given. */
  language?: string;
  /** Code is what the cell starts with. Without it, the task goes on in the cell of the last task that had one. */
  code?: string;
  /** Predict asks what the code will print before it runs. */
  predict?: boolean;
  /** Prints is all that the learner's own run must print, less its questions. */
  prints?: string;
  /** Cases are run unseen after the learner's own. */
  cases?: CellCase[];
  /** Keeps holds pieces of code that must stay. */
  keeps?: string[];
}
/** CellCase is what a program must print when those lines are typed. */
export interface CellCase {
  input: string[];
  prints: string;
}
/** Level is a group of challenges. */
export interface Level {
  number: number;
  name: string;
  idea: string;
  /** Reveals names the controls that it adds, and Tip is one thing to try in any other assistant. */
  reveals: string;
  tip: string;
}
/** LessonList answers GET /api/lessons, in the order of play. */
export interface LessonList {
  lessons: Lesson[];
}
/** LessonSave is the body of POST /api/lesson-form. */
export interface LessonSave {
  form: LessonForm;
  /** Version is the one that was opened. If the file has changed since, nothing is saved. */
  version?: string;
  /** Afresh allows a change that makes a class begin the lesson again. */
  afresh?: boolean;
}
/** LessonStatus answers GET /api/sessions/{id}/lesson. */
export interface LessonStatus {
  id: string;
  title: string;
  /** Level is from 1 to 8, or 0 for the first visit. */
  level: number;
  summary: string;
  /** Needs says what kind of model it takes, when not every model will do. A built-in lesson leaves it out where the model in use surely will. */
  needs?: string;
  builtIn?: boolean;
  taskCount: number;
  /** Live is set when a task waits for a model, and no recording can stand in for it. */
  live?: boolean;
  /** Own is set for a teacher who may replace or remove it, and Draft too while no class of theirs is assigned it. */
  own?: boolean;
  draft?: boolean;
  /** Seq is the last event that was checked. */
  seq: number;
  story: string;
  tasks: LessonTask[];
  /** Replaced is set, and there are no tasks, when the lesson's start or checks have changed since the session began. */
  replaced?: boolean;
  /** Controls are those that the tasks need, which show whatever the level. */
  controls: string[];
  /** Cells are those of the tasks that have been reached. */
  cells?: LessonCell[];
  /** Typing is what may be written at this point in a class without free talk. */
  typing?: ("message" | "edit" | "instructions" | "attach" | "defineTool" | "reason")[];
  /** TasksDone counts from the first, since tasks are done in order. */
  tasksDone: number;
  /** Unready says what the context still lacks for the present task, and Missed why the last try did not count. */
  unready?: string;
  missed?: string;
  /** Unsent is set when what it lacks is a message, and no card needs to change. */
  unsent?: boolean;
  /** Stuck says that the present task can no longer be met here, so the lesson must be started again. */
  stuck?: boolean;
  /** Guessed is set while a prediction waits for the model. */
  guessed?: boolean;
  stage: Level;
  /** Earned is what the lesson says of a learner who has finished it with every first guess right. */
  earned?: string;
  /** Next follows this lesson. EndsLevel is set when it is the last built-in one of its level, and the others are done. */
  next?: Lesson;
  endsLevel?: boolean;
  showEverything: boolean;
}
/** LessonTask is one thing to do. */
export interface LessonTask {
  /** Kind is the task's check.do: "answer" waits for the model, "choose" and "write" for the learner's answer, and others for an action. */
  kind: string;
  text: string;
  hints: string[];
  /** Guess holds words about which a prediction must be made first. */
  guess?: string;
  /** Messages are on offer, each to be sent with one press. */
  messages?: string[];
  /** Choices are those of a multiple choice that has been reached, and Picked the places of those tried, in order. */
  choices?: string[];
  picked?: number[];
  /** Written is the latest written answer. */
  written?: string;
  /** First is how their very first guess at a task that is done turned out, in any session. "seen" means that they had seen the answer by then. */
  first?: "right" | "wrong" | "seen";
  /** Learned explains what happened. It is absent until the task is done. */
  learned?: string;
}
/** LessonCell is a code cell that a lesson holds. */
export interface LessonCell {
  /** ID is the cellId to run it under. */
  id: string;
  language: string;
  /** Code is what it starts with. */
  code: string;
  /** Present is set if the present task is done in it. That may want the code run AsGiven, and may want them to Predict. */
  present?: boolean;
  asGiven?: boolean;
  predict?: boolean;
}
/** Library answers GET /api/library: the visitor's own entries, last saved first, and then the built-in ones. */
export interface Library {
  templates: Template[];
  kits: ContextKit[];
}
/** Template is instructions with blanks, written {{name}} or {{name=default}}. */
export interface Template {
  id: string;
  name: string;
  description: string;
  builtIn?: boolean;
  text: string;
  /** Parts and Variables are the server's reading of Text. */
  parts?: TemplatePart[];
  variables?: TemplateVariable[];
}
/** TemplatePart is fixed Text, or else the place of a Variable. */
export interface TemplatePart {
  text?: string;
  variable?: string;
}
/** TemplateVariable is a blank, however often it appears. */
export interface TemplateVariable {
  name: string;
  default: string;
}
/**
 * LocalStart is the body of POST /api/setup/local, which answers at once and
 * goes on in the background. DELETE stops it and keeps what was downloaded.
 */
export interface LocalStart {
  /** Path is a GGUF file of the person's own. Empty means the default model. */
  path?: string;
}
/** MarkEntry is the body of PUT /api/classes/{id}/learners/{label}/mark. */
export interface MarkEntry {
  mark: string;
}
/** Me answers GET /api/me. */
export interface Me {
  /** Role is guest for someone in no class, whom a link let in for one record or session. */
  role: "owner" | "teacher" | "reader" | "learner" | "guest";
  /** SignIn is false under --auth none, where everyone is the owner and there are no class links. */
  sign_in: boolean;
  /** ClassName is that of a learner's class. */
  class_name: string;
  /** CanStart says whether they may begin a research record. */
  can_start: boolean;
  /** GuideModel is the guide's provider/model. Empty means that none is set up. */
  guide_model: string;
  /** Origin is where links should point. Empty means at the page's own. */
  origin?: string;
  /** Visitor tells one learner or guest from the next at the same computer, and opens nothing. */
  visitor?: string;
  /** Name is an invited teacher's or reader's, and Allowance an invited teacher's. */
  name?: string;
  allowance?: Allowance;
  /** Seat is a learner's alone. */
  seat?: Seat;
}
/** Allowance is what a teacher and their own classes have used of the cap that the owner set. */
export interface Allowance {
  cap: Cap;
  spent: Spent;
}
/** OwnSeat is what a learner knows of their place in a class. */
export interface Seat {
  label: string;
  rules: ClassRules;
  spent: Spent;
}
/** Info is what is known about a model. */
export interface ModelInfo {
  /** Name is provider/model. */
  name: string;
  /** Window is the context window in tokens, or 0 when unknown. */
  window: number;
  /** MaxOutput is the output limit that requests ask for, or 0 for the provider's own. */
  maxOutput: number;
  /** NoTools is set when the model is known to be unable to call tools. */
  noTools: boolean;
  /** Price is absent when unknown. */
  price?: Price;
  /** Images is set when the model is known to see pictures. */
  images?: boolean;
  /** Efforts are the values of effort that it takes, weakest first. */
  efforts?: string[];
  /** MaxTemperature is the highest temperature that it takes, or 0 if it takes none. */
  maxTemperature?: number;
  /** OutputLimit is the highest output limit that it takes, or 0 when unknown. */
  outputLimit?: number;
  counting?: "remote" | "local";
  /** Cache is absent when nothing is known of the provider's cache. */
  cache?: Cache;
  /** Notice warns of something, such as the model's retirement. */
  notice?: string;
}
/** Price is in US dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** CacheUnknown says that CacheRead only stands in, at the price of Input. */
  cacheUnknown?: boolean;
}
/** Cache describes how a provider reuses the start of an earlier request. */
export interface Cache {
  /**
   * Marked caches reach only to a point that an earlier request marked: the
   * end of its instructions, or its own end. Others reach to any point.
   */
  marked?: boolean;
  /** MinTokens is the shortest start that is cached. */
  minTokens?: number;
  /** Seconds is how long an unused entry lasts, or 0 when there is no known limit. */
  seconds?: number;
  /** LastOnly caches hold a single request, as a local server's does. */
  lastOnly?: boolean;
  /** Unreported caches work, but usage never shows them. */
  unreported?: boolean;
}
/** ModelList answers GET /api/models. GET /api/models/info?name= gives one entry. */
export interface ModelList {
  models: ModelInfo[];
  /** Problems name the providers whose list could not be had, and why. */
  problems: string[];
}
/** Network answers the routes at /api/network. */
export interface Network {
  /**
   * State is off or on, or else says why there is no switch: fixed (the address that
   * Glassbox was started on is on a network), public (a public URL is set) or closed.
   */
  state: "off" | "on" | "fixed" | "public" | "closed";
  /** Reason explains closed. */
  reason?: string;
  /** Origin is where other devices reach Glassbox, if they can. */
  origin?: string;
  /** Addresses are this computer's on its networks, the likeliest first. */
  addresses: NetworkAddress[];
}
/** NetworkAddress is this computer's address on one network. */
export interface NetworkAddress {
  ip: string;
  interface: string;
}
/** NetworkAsk is the body of POST /api/network. */
export interface NetworkAsk {
  /** IP is one of Network.Addresses. Empty means the first. */
  ip?: string;
}
/** NotReady is the 409 of a closed gate. */
export interface NotReady {
  error: string;
  code: string;
  missing: Missing[];
}
/** OpenFlags answers GET /api/flags, with an entry for every class whose flags you may read. */
export interface OpenFlags {
  classes: ClassFlags[];
}
/** ClassFlags counts one class's open flags. */
export interface ClassFlags {
  id: string;
  name: string;
  /** Teacher is whose class it is. It is absent for the owner's. */
  teacher?: string;
  open: number;
}
/** OwnUnit answers GET /api/unit. It is empty for anyone in no class. */
export interface OwnUnit {
  items: OwnItem[];
  /** Commented are the learner's sessions in which a teacher has commented, the latest comment first. */
  commented: CommentedSession[];
}
/** OwnItem is one item of a unit, as a learner sees it. */
export interface OwnItem {
  id: string;
  kind: "lesson" | "question";
  /** Title is a lesson's, or the question itself, which is empty until it is opened or begun. */
  title: string;
  lesson?: string;
  open: boolean;
  /** State is done for research that has come to review and is not being revised. */
  state: "not_started" | "started" | "done" | "sent_back" | "resubmitted";
  /** Step counts from 1, and is the task or the step of research that they are on. There are Steps of them. */
  step?: number;
  steps?: number;
  /** SessionID or RecordID names the work, if you may open it. */
  session_id?: string;
  record_id?: string;
}
/** CommentedSession counts the comments in one session. */
export interface CommentedSession {
  session_id: string;
  title: string;
  comments: number;
}
/** PredictionRecord answers GET /api/predictions: one person's guesses in all their sessions. */
export interface PredictionRecord {
  /** Predictions are oldest first. */
  predictions: Prediction[];
  scored: number;
  right: number;
  partly: number;
  /** Brier is the mean squared gap between confidence and outcome, where partly counts as half right and half wrong. Lower is better. */
  brier?: number;
  /** Checked leaves out the guesses that their author judged. */
  checked: PredictionScore;
  /** Levels has a score for each confidence that was used, lowest first. */
  levels: ConfidenceLevel[];
}
/** PredictionScore counts the guesses that have a verdict. */
export interface PredictionScore {
  scored: number;
  right: number;
  partly: number;
  /** Brier is the mean squared gap between confidence and outcome, where partly counts as half right and half wrong. Lower is better. */
  brier?: number;
}
/** ConfidenceLevel scores the guesses made with one confidence. */
export interface ConfidenceLevel {
  confidence: number;
  scored: number;
  right: number;
  partly: number;
  /** Brier is the mean squared gap between confidence and outcome, where partly counts as half right and half wrong. Lower is better. */
  brier?: number;
}
/** PrivateCode resumes all of one learner's work. */
export interface PrivateCode {
  code: string;
}
/** Progress answers GET /api/progress. */
export interface Progress {
  /** Level is the first level that is not done, or the last. It is 0 until a challenge has been started. */
  level: number;
  /** Next is the id of the lesson to play now. It is absent when all are done. */
  next?: string;
  levels: LevelProgress[];
  /** Latest is the id of the lesson that was worked on last. */
  latest?: string;
  /** Sessions, Retries and Branches count all the person's own work in the lab. */
  sessions: number;
  retries: number;
  branches: number;
  /** Guesses counts their first guesses at something new, in lessons. */
  guesses: number;
  guessesRight: number;
  showEverything: boolean;
}
/** LevelProgress is Done once all its built-in challenges are. */
export interface LevelProgress {
  number: number;
  name: string;
  idea: string;
  /** Reveals names the controls that it adds, and Tip is one thing to try in any other assistant. */
  reveals: string;
  tip: string;
  done: boolean;
  lessons: LessonProgress[];
}
/** PromptAsk is the body of POST …/prompt: a GuideAsk's fields, or a SkillAsk's. */
export interface PromptAsk {
  session_id?: string;
  pass?: "first" | "second" | "chat";
  message?: string;
  skill?: string;
  draft?: string;
  class_id?: string;
}
/** PromptCard is redacted text to copy into another assistant. */
export interface PromptCard {
  text: string;
  removed: Removal[];
}
/** PromptTokens answers GET …/prompt and …/steps/{n}/prompt: the prompt as the model reads it. */
export interface PromptTokens {
  tokens: PromptToken[];
}
/** PromptToken is one token. Bytes that are only part of a character are written as \xNN. */
export interface PromptToken {
  id: number;
  text: string;
}
/** RawEvents answers GET /api/sessions/{id}/steps/{n}/raw: the provider's stream, an entry an event. */
export interface RawEvents {
  events: unknown[];
}
/** Recording answers GET /api/sessions/{id}/recording. */
export interface Recording {
  /** Live is set while a recorder listens for the agent's calls. */
  live: boolean;
  /** MainID is the recording's first session, which takes record:hold for all of them. */
  mainId: string;
  hold: Hold;
  /** Held is present while a call of this session waits. step:execute lets it go. */
  held?: HeldCall;
  /** Changes are how the active branch differs from what the agent holds. Each applies to its later calls too. */
  changes: StandingChange[];
  /** Linked are the recording's other sessions, oldest first. */
  linked: LinkedSession[];
  /** Problems say what could not be read or stored. The agent got its replies all the same. */
  problems: string[];
}
/** Hold says which of the agent's calls wait for the person. With no condition, all do; with several, any is enough. */
export interface Hold {
  on: boolean;
  /** Before is "request" (the default), to hold a call before it goes upstream, or "reply", before the agent sees its answer. */
  before?: "request" | "reply";
  /** Tool holds a reply that asks for that tool, or a request that brings its result. */
  tool?: string;
  /** Words holds a reply that has them, or a request whose new cards do. They match as a check's do. */
  words?: string;
  /** CostUSD holds every call once the recording and its linked sessions have cost more. */
  costUsd?: number;
}
/** HeldCall is a call that waits for the person. */
export interface HeldCall {
  before: "request" | "reply";
  /** Reason says in plain words why it is held. */
  reason: string;
  /** Until is when the agent is expected to give up, or 0 if that is not known. */
  until: number;
}
/** StandingChange is one way in which what goes upstream differs from what the agent sends. */
export interface StandingChange {
  id: string;
  kind: "removed" | "edited" | "added" | "reordered" | "instructions" | "tool" | "settings";
  /** Text says it in plain words, with the start of its card. */
  text: string;
  cardId?: string;
}
/** LinkedSession is a sub-agent, a side call or a parallel conversation of the same agent. */
export interface LinkedSession {
  sessionId: string;
  title: string;
  steps: number;
  held: boolean;
}
/** Rename is the body of PATCH /api/sessions/{id}. */
export interface Rename {
  title: string;
}
/**
 * RequestDetails answers …/request/details: a request's exact body and what
 * is needed to read it. Spans count bytes of the body in UTF-8.
 */
export interface RequestDetails {
  model: string;
  body: string;
  spans: Span[];
  repairs: Repair[];
  endpoint: Endpoint;
}
/** Span ties the bytes Body[Start:End] to their source. */
export interface Span {
  /** Source is a card's id, SourceClass, SourceInstructions or SourceTool plus a tool's name. */
  source: string;
  start: number;
  end: number;
  /**
   * Marker counts the bytes of a cache marker inside it. Markers move from one
   * request to the next, and are no part of what is cached.
   */
  marker?: number;
}
/** Endpoint is enough to repeat a call by hand. */
export interface Endpoint {
  url: string;
  headers: Header[];
}
/**
 * Header is one request header. When KeyVariable is set, the real value is
 * Value followed by the key, which a shell would take from that variable.
 */
export interface Header {
  name: string;
  value: string;
  keyVariable?: string;
}
/** ResearchAdvance is the body of POST …/advance, which answers with the record. */
export interface ResearchAdvance {
  session_id: string;
  to: ResearchState;
}
/** ResearchDeleted answers DELETE …?session_id=ID. */
export interface ResearchDeleted {
  status: "deleted";
  session_id: string;
}
/** ResearchList answers GET …?list=1, newest first. */
export interface ResearchList {
  sessions: ResearchSummary[];
  /** Total counts all that match the filter, on every page. */
  total: number;
}
/**
 * ResearchSave is the body of POST /api/student-sandbox-session. A part that is present replaces the stored one, whole,
 * and the others stay. Any state, readiness, passes or research_signals is ignored.
 */
export interface ResearchSave {
  /** SessionID has up to 128 letters, digits and the marks -_.: and is not redacted. */
  session_id?: string;
  worksheet?: WorksheetEntry;
  source_cards?: SourceCard[];
  reflection?: Reflection;
  observer?: Observer;
  /** ChatTurns may be imported by the owner. A learner's are ignored. */
  chat_turns?: ChatTurn[];
  /** Question stands for a missing worksheet.intent. */
  question?: string;
  /**
   * BaseRevision gives 404 if the record is gone, and 409 if this save has
   * a worksheet, cards or a reflection and the record's revision is another.
   */
  base_revision?: number;
  /** BaseObserver is the observer's part as it was last read. The save gives 409 if it would overwrite another. */
  base_observer?: Observer;
  /**
   * Hide removes these words from the whole record. They are not stored, but go from
   * later text too. The guide's replies lose them as well, and stored requests that held them are erased.
   */
  hide?: string[];
  /**
   * Keep leaves these wrongly guessed names in the text that is sent with them, and undoes an earlier Hide.
   * A name stays among the record's kept_names until it is hidden or leaves the record.
   */
  keep?: string[];
  /** Preview answers as a save would, and stores nothing. */
  preview?: boolean;
}
/** WorksheetEntry is a Worksheet whose intent may be given as question. */
export interface WorksheetEntry {
  intent: string;
  prior_belief: string;
  ai_plan_notes: string;
  boundary: string;
  source_notes: string;
  revised_plan: string;
  question?: string;
}
/** ResearchSaved answers a ResearchSave. */
export interface ResearchSaved {
  status: "saved" | "preview";
  session_id: string;
  saved_at: string;
  private_pattern_detected: boolean;
  removed: Removal[];
  record: ResearchRecord;
  /** Help is the class's help message, when words of this save were flagged. Removed lists them, with the kind "flagged". */
  help?: string;
}
/** Resubmission is the body of POST …/resubmit. */
export interface Resubmission {
  session_id: string;
}
/** ResumeAsk is the body of POST …/resume. */
export interface ResumeAsk {
  session_id: string;
  /** Renew ends the old link, and the access of those who came by it. */
  renew?: boolean;
}
/** ResumeLink opens a record from any browser: a learner's, as that learner. Path follows the server's origin. */
export interface ResumeLink {
  path: string;
}
/**
 * ReviewPacket is a record for handing on. It has no field for chat text, a
 * link, a cookie or the guide's requests, so no export can hold one.
 */
export interface ReviewPacket {
  version: number;
  session_id: string;
  label?: string;
  saved_at: string;
  state: ResearchState;
  readiness: Readiness;
  missing: Missing[];
  research_signals: ResearchSignals;
  evidence: Evidence[];
  worksheet: Worksheet;
  passes: Passes;
  source_cards: SourceCard[];
  reflection: Reflection;
  /** Observer is absent for a learner. */
  observer?: Observer;
}
/** Room answers GET /api/me/room with what a learner's page must follow. */
export interface Room {
  paused: boolean;
  message?: string;
  /** Sent is present for an hour after the teacher sent everyone to a lesson. */
  sent?: Sending;
  hand_up: boolean;
  /** AskAgainMs is longer in a very large class. */
  ask_again_ms: number;
}
/** Sending is a teacher's call for everyone to open a lesson. */
export interface Sending {
  lesson: string;
  /** At tells it from the next, in Unix milliseconds. */
  at: number;
}
/** RunDetails is all of a run. */
export interface RunDetails {
  runId: string;
  cellId: string;
  /** Number counts the cell's runs from 1, across branches. */
  number: number;
  language: string;
  success: boolean;
  /** Stopped marks a run that the person ended. */
  stopped?: boolean;
  /** Waiting marks a run that has ended at a question. The run that answers it has the same Number, and Continues it. */
  waiting?: boolean;
  continues?: string;
  /** Summary is the start of the question or the error, or else of the output. */
  summary: string;
  errorLine?: number;
  durationMs: number;
  traceSteps: number;
  /** Authorship says whose code it was: a model's unchanged, a model's changed, or the learner's. */
  origin: "given" | "adapted" | "own";
  /** PredictedRight is present if the learner made a prediction. */
  predictedRight?: boolean;
  code: string;
  prediction?: string;
  /** Input is the lines that it was given. Output holds its questions, and not these. */
  input?: string[];
  output: string;
  /** Strayed is set if, on its way back to a question, it did not print what it had before. */
  strayed?: boolean;
  /** Error is the language's own words, and Explanation is for a beginner. */
  error?: string;
  errorKind?: string;
  explanation?: string;
  /** Untraced says why a program that ran has no trace. */
  untraced?: string;
  trace?: Trace;
  reads?: InputRead[];
  drawing?: Drawing;
}
/**
 * Trace is the record of a run. Most of a step is the same as in the step
 * before, so steps hold indexes into the four tables, where each entry stands once.
 * People count steps from 1: step n is Steps[n-1].
 */
export interface Trace {
  steps: TraceStep[];
  frames: TraceFrame[];
  scopes: TraceScope[];
  variables: TraceVariable[];
  tasks: TraceTask[];
  /** Cut is present if the program ran on after the last step. It says why recording stopped. */
  cut?: string;
}
/** TraceStep is the program's state at one moment. An empty list is left out. */
export interface TraceStep {
  event: string;
  /** Line counts from 1. It is absent when no line is current. */
  line?: number;
  /** Note is a short phrase about the event, such as "add returns 3". */
  note?: string;
  /** Stack indexes Frames, innermost first. */
  stack?: number[];
  /** MoreFrames counts the outer frames of a deep stack that Stack leaves out. */
  moreFrames?: number;
  /** Scopes indexes Scopes: what the current line can see, innermost first. */
  scopes?: number[];
  /** Microtasks and Timers index Tasks, next to run first. */
  microtasks?: number[];
  timers?: number[];
  /** MoreMicrotasks and MoreTimers count the ends of long queues that are left out. */
  moreMicrotasks?: number;
  moreTimers?: number;
  /** ClockMs is the virtual clock, which starts at 0. */
  clockMs?: number;
  /** Output is how much had been printed, in UTF-16 units: output.slice(0, step.output). */
  output?: number;
}
/** TraceFrame is one call on the stack. */
export interface TraceFrame {
  /** Name is the function's, "(anonymous)", or "(program)" for the top level. */
  name: string;
  /** Line is 0 for a built-in, such as map. */
  line: number;
  /** Variables indexes Variables: this call's own. */
  variables?: number[];
}
/** TraceScope is a group of variables. */
export interface TraceScope {
  kind: string;
  /** Name is the function that owns the scope. The top level has none. */
  name?: string;
  /** Variables indexes Variables. */
  variables: number[];
}
/** TraceVariable is a name and what it held. */
export interface TraceVariable {
  name: string;
  /** Value is one line as the language would print it, shortened with "…". */
  value: string;
  /** Unset marks a name whose declaration has not run yet. It has no Value. */
  unset?: boolean;
  /**
   * Object numbers an object or array. Two variables with the same number
   * at one step hold the very same thing.
   */
  object?: number;
}
/** TraceTask is an entry of the microtask queue or the timer queue. */
export interface TraceTask {
  /** ID tells two entries of one queue with the same label apart. */
  id: number;
  /** Label says what will run, such as "then: showUser" or "setTimeout: tick". */
  label: string;
  /** Line is where that code is, if it is the learner's. */
  line?: number;
  /** DueMs is when a timer fires on the virtual clock. */
  dueMs?: number;
}
/** InputRead is a line that a program read. */
export interface InputRead {
  /** Text is the line, unless the input had Ended. */
  text: string;
  ended?: boolean;
  /** Output is how much had been printed, its question included, as in TraceStep. */
  output: number;
  /** Step is the step of the trace that read it, and is absent if none was recorded. */
  step?: number;
}
/**
 * Drawing is what a program's turtles drew. As in school, y points up and angles go anticlockwise from the right.
 * Steps are the trace's. What came after its last has a higher number.
 */
export interface Drawing {
  /** Marks are in the order of painting. */
  marks: DrawingMark[];
  /** Poses are in the order of their steps. Each holds until its turtle's next. */
  poses: TurtlePose[];
  /** Outlines are the shapes that Poses name: x and y by turns, facing right. */
  outlines: {
    [k: string]: number[];
  };
  /** View holds all that shows at any step: left, bottom, right and top. */
  view: number[];
  /** Description says in words what the finished picture holds. */
  description: string;
}
/** DrawingMark is one thing on the paper, or the paper's own colour. */
export interface DrawingMark {
  kind: "line" | "fill" | "dot" | "text" | "paper";
  /** Points are x and y by turns. */
  points?: number[];
  /** Color is always #rrggbb. */
  color: string;
  /** Size is a line's width, a dot's diameter or a text's height. */
  size?: number;
  text?: string;
  align?: "left" | "center" | "right";
  bold?: boolean;
  italic?: boolean;
  /** From is the first step that shows it. Until, if set, is the first that no longer does. */
  from: number;
  until?: number;
}
/** TurtlePose is where a turtle is from one step on, and how it looks. */
export interface TurtlePose {
  step: number;
  turtle: number;
  x: number;
  y: number;
  heading: number;
  penUp?: boolean;
  hidden?: boolean;
  shape: string;
  /** Length and Width stretch the shape. */
  length: number;
  width: number;
  pen: string;
  fill: string;
}
/** SavedLesson answers a LessonSave, or a file. */
export interface SavedLesson {
  id: string;
  title: string;
  /** Level is from 1 to 8, or 0 for the first visit. */
  level: number;
  summary: string;
  /** Needs says what kind of model it takes, when not every model will do. A built-in lesson leaves it out where the model in use surely will. */
  needs?: string;
  builtIn?: boolean;
  taskCount: number;
  /** Live is set when a task waits for a model, and no recording can stand in for it. */
  live?: boolean;
  /** Own is set for a teacher who may replace or remove it, and Draft too while no class of theirs is assigned it. */
  own?: boolean;
  draft?: boolean;
  /** Afresh is set when it replaced one with another start or other checks, so that nobody has done it yet. */
  afresh?: boolean;
  /** Held is set, and nothing was saved, when the change needs Afresh. */
  held?: boolean;
}
/** SavedTest is a test's two files. */
export interface SavedTest {
  test: TestFile;
  request: TestFile;
  /** Masked counts the different secrets that were taken out. */
  masked: number;
  /** Command runs it, from the project's folder. */
  command: string;
}
/** TestFile is one of them. Its Path is only a name if it was not written. */
export interface TestFile {
  path: string;
  text: string;
}
/** SeatEntry is the body of PUT /api/classes/{id}/learners/{label}/seat. */
export interface SeatEntry {
  /** Seat is initials, or where they sit. Empty removes it. */
  seat: string;
}
/** SendingBack is the body of POST …/send-back. */
export interface SendingBack {
  session_id: string;
  message: string;
  /** BaseRevision is the one that was read. Any other gives 409. */
  base_revision?: number;
}
/**
 * Ack says that a command's effect is on disk. It follows the events that the command caused.
 * A step is acknowledged when it ends, also in step:error.
 */
export interface Ack {
  id: string;
  type: "ack";
}
/** Error says that a command was refused and changed nothing. With no ID, the command had none, or a run of steps could not go on. */
export interface CommandError {
  id?: string;
  code: string;
  message: string;
  type: "error";
}
/** SessionState replaces all that the client knows. While a step runs, its chunks so far follow. */
export interface SessionState {
  state: State;
  type: "session:state";
}
/** State is a session as seen from one branch. */
export interface State {
  sessionId: string;
  kind: "lab" | "coding" | "recording";
  createdAt: number;
  /**
   * BranchID is the branch shown. It differs from ActiveBranchID only in the
   * answer to a request that named another.
   */
  branchId: string;
  activeBranchId: string;
  branches: Branch[];
  /** Messages are all the branch's cards, oldest first. */
  messages: Card[];
  contextIds: string[];
  /** Steps include a running one. */
  steps: Step[];
  snapshots: Snapshot[];
  /** RestorePoints are what each restore replaced, oldest first. snapshot:restore takes their ids too. */
  restorePoints: Snapshot[];
  /** Origin is present when the session was not begun here, and Imported when its history came from a file. */
  origin?: Origin;
  imported?: boolean;
  instructions: string;
  selectedModel: string;
  enabledTools: string[];
  /** CustomTools are defined by the person and answered by hand. */
  customTools: ToolDef[];
  /** ThroughTools makes one Continue go on until the model stops asking for tools. */
  throughTools: boolean;
  tuning: Tuning;
  instructionsTokens: number;
  /** InstructionsWarning is set when the instructions hold a clock time or a random id, which defeats the cache. */
  instructionsWarning: string;
  /** Tools are all that can be switched on, sorted by name. */
  tools: Tool[];
  seq: number;
  title: string;
  /** CurrentStepIndex indexes Steps, and is -1 when there are none. */
  currentStepIndex: number;
  /**
   * Running is set while a step runs, on whichever branch is active. Every change then gives busy, but for
   * step:cancel, step:pause, tool:answer, session:rename, and instructions:update with its base.
   */
  running: boolean;
  /** Next is what step:execute would do. */
  next: Next;
  /** CanRetry is set when the last step is of a kind that can be taken again. */
  canRetry: boolean;
  /** Questions are what the running step needs a tool:answer for. */
  questions: Question[];
  totals: Totals;
  budget: Budget;
  /** Unsaved says why a finished step is not on disk yet. Empty means saved. */
  unsaved: string;
  /** Workspace is present in a coding session. */
  workspace?: Workspace;
  /** Grants are what the person has allowed for the rest of the session. */
  grants?: string[];
  /** Held is set in a recording while a call of the agent's waits for step:execute. */
  held: boolean;
  /** Pausing is set when no step will follow the running one. */
  pausing: boolean;
  /** Halted is why the last run's next step was refused. It is empty once anything else has happened. */
  halted: Halted;
  /** ExperimentSeq is the last Seq at which an experiment or a prediction changed. */
  experimentSeq?: number;
}
/** Branch names a line of steps. The first has no parent and a ForkStepIndex of -1. */
export interface Branch {
  id: string;
  name: string;
  parentBranchId: string | null;
  /** ForkStepIndex indexes the last step shared with the parent. */
  forkStepIndex: number;
}
/** Step is one unit of progress. Its own fields repeat those of the selected take. */
export interface Step {
  /** StepNumber counts from 1 along a branch, with inherited, failed and running steps. */
  stepNumber: number;
  kind: "message" | "model" | "tools" | "cell" | "compaction" | "check";
  /** Undone marks a step that a restore went back past. */
  undone: boolean;
  take: number;
  status: "running" | "done" | "failed" | "cancelled";
  timestamp: number;
  /** StartSeq is the event that started it, which names it on every branch that shares it. */
  startSeq?: number;
  /** FinishReason is the provider's own word, or "error" or "cancelled". */
  finishReason: string;
  modelId: string;
  durationMs: number;
  /** TokenCount is the sum of Usage's counts. */
  tokenCount: number;
  usage: Usage;
  /** UsageReported is false when the provider gave no figures, so that Usage means nothing. */
  usageReported: boolean;
  /** Truncated is set when the output limit cut the reply short. */
  truncated?: boolean;
  /** Repairs leave out their cards here; the request's details name them. */
  repairs: Repair[];
  /** CardIDs are the cards produced, and CallIDs the tool-call cards that a tools step ran. */
  cardIds: string[];
  callIds?: string[];
  /** Received is present when the take sent a request. */
  received?: Received;
  /** Forecast is what the cache was expected to hold, to set beside Usage.CacheReadTokens. */
  forecast?: CacheForecast;
  /** FallbackFor is the selected model, when it had failed and ModelID stood in for it. */
  fallbackFor?: string;
  /** Author is the harness rule that took the step, and Command what its check ran. */
  author?: string;
  command?: string;
  /**
   * Known says how the request of someone else's call is known: it was "relayed" through Glassbox, put together from a
   * transcript and "verified" by its checksum, "logged" whole in a file, or "rebuilt" from a transcript's conversation.
   */
  known?: "relayed" | "verified" | "logged" | "rebuilt";
  /** Missing is what the model was sent and a rebuilt request lacks: "instructions", "tools" or "some tools". */
  missing?: string[];
  /** Notes say in plain words what that agent did to its history first, such as compacting it. */
  notes?: string[];
  /** Summarizes are the cards that card:summarize named. */
  summarizes?: string[];
  /** Changed lists in plain words how the input differed from the take before. */
  changed?: string[];
  error?: string;
  errorCode?: string;
  toolCalls: ToolCall[];
  toolResults: ToolResult[];
  takes: Take[];
  /** TakesKept is how many of the step's first takes stay as they were last sent, ahead of Takes. Only a brief socket gets it. */
  takesKept?: number;
}
/** Received sums up what a request held. */
export interface Received {
  cards: number;
  tools: number;
  tokenEstimate: number;
}
/**
 * ToolCall is a call that a step made or ran. Args is an object, or a string
 * when the model wrote broken JSON.
 */
export interface ToolCall {
  callId: string;
  cardId: string;
  toolName: string;
  args: unknown;
}
/** ToolResult is what a call returned. */
export interface ToolResult {
  callId: string;
  cardId: string;
  toolName: string;
  result: string;
  isError: boolean;
}
/** Take is one attempt at a step. Takes count from 1. */
export interface Take {
  take: number;
  status: "running" | "done" | "failed" | "cancelled";
  timestamp: number;
  /** StartSeq is the event that started it, which names it on every branch that shares it. */
  startSeq?: number;
  /** FinishReason is the provider's own word, or "error" or "cancelled". */
  finishReason: string;
  modelId: string;
  durationMs: number;
  /** TokenCount is the sum of Usage's counts. */
  tokenCount: number;
  usage: Usage;
  /** UsageReported is false when the provider gave no figures, so that Usage means nothing. */
  usageReported: boolean;
  /** Truncated is set when the output limit cut the reply short. */
  truncated?: boolean;
  /** Repairs leave out their cards here; the request's details name them. */
  repairs: Repair[];
  /** CardIDs are the cards produced, and CallIDs the tool-call cards that a tools step ran. */
  cardIds: string[];
  callIds?: string[];
  /** Received is present when the take sent a request. */
  received?: Received;
  /** Forecast is what the cache was expected to hold, to set beside Usage.CacheReadTokens. */
  forecast?: CacheForecast;
  /** FallbackFor is the selected model, when it had failed and ModelID stood in for it. */
  fallbackFor?: string;
  /** Author is the harness rule that took the step, and Command what its check ran. */
  author?: string;
  command?: string;
  /**
   * Known says how the request of someone else's call is known: it was "relayed" through Glassbox, put together from a
   * transcript and "verified" by its checksum, "logged" whole in a file, or "rebuilt" from a transcript's conversation.
   */
  known?: "relayed" | "verified" | "logged" | "rebuilt";
  /** Missing is what the model was sent and a rebuilt request lacks: "instructions", "tools" or "some tools". */
  missing?: string[];
  /** Notes say in plain words what that agent did to its history first, such as compacting it. */
  notes?: string[];
  /** Summarizes are the cards that card:summarize named. */
  summarizes?: string[];
  /** Changed lists in plain words how the input differed from the take before. */
  changed?: string[];
  error?: string;
  errorCode?: string;
}
/** Snapshot is a named point. */
export interface Snapshot {
  id: string;
  name: string;
  branchId: string;
  timestamp: number;
  /** StepCount is how many steps the branch had. */
  stepCount: number;
}
/** Origin says where a session's beginning came from, when it was not typed here. */
export interface Origin {
  /**
   * Kind is "recording" for the example, "request" for another program's request body, "transcript" for another agent's own file,
   * "coding" for a coding session that an import parted from its workspace, "lesson", and "test" for a run of a test's file.
   */
  kind: "recording" | "request" | "transcript" | "coding" | "lesson" | "test";
  /** Source names the model that was recorded, the request's format, the transcript's agent, the lesson's id, or the test's file. */
  source?: string;
  /** Revision tells a lesson from the others that have had its id. */
  revision?: string;
  /** Notes say in plain words what to look at, or what was changed or left out. */
  notes?: string[];
  /** Level decides which controls a lesson shows, and TokenLimit caps each of its requests. */
  level?: number;
  tokenLimit?: number;
}
/** Tool is a tool on offer. */
export interface Tool {
  name: string;
  description: string;
  /** Schema is a JSON Schema for an object: the arguments. */
  schema: {
    [k: string]: unknown;
  };
  tokenEstimate: number;
  byHand: boolean;
}
/** Next describes the step that Continue would take. */
export interface Next {
  action: "model" | "tools" | "check" | "none";
  /**
   * WaitingIDs are the tool-call cards that would run: those in context that have never started on this
   * branch. A call in failed or stopped output never waits, nor does one that came as history.
   */
  waitingIds: string[];
  /** Reason explains an action of "none", and is the command of a "check". */
  reason?: string;
}
/**
 * Question is a tool call that waits for a person: for its result when the
 * tool is played by hand, or for permission.
 */
export interface Question {
  kind: "result" | "permission";
  callId: string;
  cardId: string;
  toolName: string;
  args: unknown;
  /** Reason is why permission is needed, or the agent's question. */
  reason?: string;
  /** Detail is the whole command or diff. */
  detail?: string;
  /** Grant names what an approval with a scope would allow from then on. Without it, there is no scope. */
  grant?: string;
  /** Wider names a grant that covers more, such as a command's prefix, which the answer may choose instead. */
  wider?: string;
  choices?: string[];
}
/** Workspace is the folder that a coding session works in, and its terms. */
export interface Workspace {
  dir: string;
  /** ParentID and Role are set for a sub-agent. */
  parentId?: string;
  role?: string;
  permission: "auto" | "ask_dangerous" | "ask_all";
  sandbox: string;
  allowNetwork?: boolean;
  /** Hosts are those that commands may reach unasked, with spaces between. AllowNetwork opens all of the network instead. */
  hosts?: string;
  /** Plan refuses whatever could change a file. */
  plan?: boolean;
  /**
   * Check is the command that verifies edits. CheckDetected is set when the
   * project's files suggested it, rather than the person.
   */
  check?: string;
  checkDetected?: boolean;
  noCheck?: boolean;
  /** Reveal names the secrets that are not masked, with spaces between. */
  reveal?: string;
  /** MaxCalls limits the model calls that follow one command, and MaxUSD their cost where the session has no budget in dollars. 0 means no limit. */
  maxCalls?: number;
  maxUsd?: number;
  /** Folders are further ones that it can change, absolute and free of links. */
  folders?: string[];
  /** Rules are kept here so that no edit of their files loosens them. */
  rules?: RuleSet[];
  /** Tools, unless empty, are the only ones that it may call. */
  tools?: string[];
  /** Schema is a JSON schema that its final answer must fit. */
  schema?: string;
}
/** RuleSet is the permission rules of one source, as they are written in .claude/settings.json. */
export interface RuleSet {
  /** Source is a flag, or a file by its path from the workspace or the home folder. */
  source: string;
  /** Base is the folder from which a path with one leading slash starts, written as Source is. */
  base: string;
  deny?: string[];
  ask?: string[];
}
/** Halted says why a run's next step was refused, for whoever was not watching. */
export interface Halted {
  code?: string;
  message?: string;
}
/** SessionDeleted is the last message of a session. */
export interface SessionDeleted {
  sessionId: string;
  type: "session:deleted";
}
/** SessionShared precedes session:state for someone who came by a link. */
export interface SessionShared {
  access: "watch" | "work";
  /** Host is whose session it is, and so who wrote each message that names no writer. You is the writer that yours name. */
  host: string;
  you: string;
  /** AsTeacher is set when they teach the class in which it was begun. */
  asTeacher?: boolean;
  /** MaskedKeys counts the keys that have been blanked for them. The message comes again when that grows. */
  maskedKeys?: number;
  type: "session:shared";
}
/** StateUpdated carries a committed change. */
export interface StateUpdated {
  partial: StatePatch;
  type: "state:updated";
}
/**
 * Partial is a change to the active branch's State. Messages and Steps hold
 * only new or changed entries; every other field that is present replaces.
 */
export interface StatePatch {
  messages?: Card[];
  steps?: Step[];
  contextIds?: string[];
  /** ContextKept is how many ids stay from the start of the old context, ahead of ContextIDs. Only a brief socket gets it. */
  contextKept?: number;
  snapshots?: Snapshot[];
  instructions?: string;
  selectedModel?: string;
  enabledTools?: string[];
  /** CustomTools are defined by the person and answered by hand. */
  customTools?: ToolDef[];
  /** ThroughTools makes one Continue go on until the model stops asking for tools. */
  throughTools?: boolean;
  tuning?: Tuning;
  instructionsTokens?: number;
  /** InstructionsWarning is set when the instructions hold a clock time or a random id, which defeats the cache. */
  instructionsWarning?: string;
  /** Tools are all that can be switched on, sorted by name. */
  tools?: Tool[];
  seq: number;
  title: string;
  /** CurrentStepIndex indexes Steps, and is -1 when there are none. */
  currentStepIndex: number;
  /**
   * Running is set while a step runs, on whichever branch is active. Every change then gives busy, but for
   * step:cancel, step:pause, tool:answer, session:rename, and instructions:update with its base.
   */
  running: boolean;
  /** Next is what step:execute would do. */
  next: Next;
  /** CanRetry is set when the last step is of a kind that can be taken again. */
  canRetry: boolean;
  /** Questions are what the running step needs a tool:answer for. */
  questions: Question[];
  totals: Totals;
  budget: Budget;
  /** Unsaved says why a finished step is not on disk yet. Empty means saved. */
  unsaved: string;
  /** Workspace is present in a coding session. */
  workspace?: Workspace;
  /** Grants are what the person has allowed for the rest of the session. */
  grants?: string[];
  /** Held is set in a recording while a call of the agent's waits for step:execute. */
  held: boolean;
  /** Pausing is set when no step will follow the running one. */
  pausing: boolean;
  /** Halted is why the last run's next step was refused. It is empty once anything else has happened. */
  halted: Halted;
  /** ExperimentSeq is the last Seq at which an experiment or a prediction changed. */
  experimentSeq?: number;
}
/** StepStart precedes the state:updated that holds the new step. */
export interface StepStart {
  stepNumber: number;
  kind: string;
  take: number;
  type: "step:start";
}
/** StepChunk is a piece of a running model call. */
export interface StepChunk {
  chunk: Chunk;
  type: "step:chunk";
}
/** Chunk holds TextDelta, Text, ToolName with Args, or RawValue, by its type. */
export interface Chunk {
  type: "text-delta" | "reasoning" | "tool-call" | "raw";
  textDelta?: string;
  text?: string;
  toolName?: string;
  args?: unknown;
  rawValue?: unknown;
  /** ReplacesText says that the step's text so far has turned out to be this reasoning. */
  replacesText?: boolean;
}
/**
 * StepWaiting says that the provider failed before any output, and that the
 * running step will try again in WaitMs. Any chunk or the step's end cancels it.
 * With the code "queued", a learner's call waits for its turn, until one comes with no Reason.
 */
export interface StepWaiting {
  code: string;
  reason: string;
  waitMs: number;
  attempt: number;
  attempts: number;
  /** Place in line counts from 1. */
  place?: number;
  type: "step:waiting";
}
/** StepComplete follows the state:updated that holds the step's output. */
export interface StepComplete {
  step: Step;
  type: "step:complete";
}
/** StepError takes the place of step:complete when a step failed or was stopped. */
export interface StepError {
  stepNumber: number;
  error: string;
  code: string;
  type: "step:error";
}
/** ToolExecuting says that a call has started. */
export interface ToolExecuting {
  callId: string;
  cardId: string;
  toolName: string;
  args: unknown;
  type: "tool:executing";
}
/** ToolFinished says that a call has a result. */
export interface ToolFinished {
  callId: string;
  cardId: string;
  toolName: string;
  result: string;
  isError: boolean;
  type: "tool:result";
}
/**
 * DetailsHidden tells a class's learner what was taken out of their command. It
 * goes to them alone, before the command's effects. An HTTP answer gains the same field.
 */
export interface DetailsHidden {
  hiddenDetails: HiddenText[];
  type: "details:hidden";
}
/**
 * HiddenText is one text that lost something. Length is that of the text as it
 * is stored. It and At count UTF-16 units, as JavaScript does.
 */
export interface HiddenText {
  /** Place is a word for people, such as message, guess or attachment. */
  place: string;
  length: number;
  details: HiddenDetail[];
}
/** HiddenDetail is the text that a placeholder at At stands for. Kind, CanKeep and Guessed are as in a Removal. */
export interface HiddenDetail {
  kind: string;
  text: string;
  at: number;
  canKeep: boolean;
  guessed: boolean;
}
/**
 * CellResult follows the state:updated that holds a run's card. A program that
 * fails is a step that completes.
 */
export interface CellResult {
  cellId: string;
  runId: string;
  success: boolean;
  output: string;
  error: string | null;
  errorLine?: number;
  explanation?: string;
  durationMs: number;
  /** Waiting is set, and Success is not, if it has asked for a line that it was not given. */
  waiting?: boolean;
  type: "cell:result";
}
/** SessionList answers GET /api/sessions?q=WORDS, newest first. */
export interface SessionList {
  sessions: SessionSummary[];
}
/** SessionSummary is one row of the home page. */
export interface SessionSummary {
  sessionId: string;
  kind: "lab" | "coding" | "recording";
  title: string;
  createdAt: number;
  updatedAt: number;
  /** Steps and Model describe the active branch. */
  steps: number;
  model: string;
  /** Workspace is a coding session's folder, and ParentID a sub-agent's parent. */
  workspace?: string;
  parentId?: string;
}
/** SessionRef answers POST /api/sessions. */
export interface SessionRef {
  sessionId: string;
}
/** SetupStatus answers GET /api/setup and every change under it. It never holds a key. */
export interface SetupStatus {
  /** DefaultModel is what a new session starts with. Empty means that none is set up. */
  defaultModel: string;
  /** Problem says why a configured provider gave no default model. */
  problem?: string;
  /** CanEnterKeys is false when the server runs without sign-in. */
  canEnterKeys: boolean;
  providers: ProviderStatus[];
  local: LocalStatus;
  ollama: OllamaStatus;
}
/** ProviderStatus describes a provider that takes a key, an address or both. */
export interface ProviderStatus {
  id: string;
  label: string;
  /** KeyVariable is the environment variable that can hold its key. */
  keyVariable: string;
  needsKey: boolean;
  /** TakesURL is set for a server of the person's own. BaseURL is its present or usual address. */
  takesUrl: boolean;
  baseUrl: string;
  /** Source says where its key or address came from. */
  source: "none" | "environment" | "stored";
}
/** LocalStatus describes the managed local model. */
export interface LocalStatus {
  phase: "off" | "installing" | "downloading" | "verifying" | "starting" | "ready" | "failed";
  /** Model is the full name, such as local/qwen3-0.6b, of the model that the phase is about. */
  model: string;
  /** Label names, for people, the model at work, or with none the one that a start without a path would run. */
  label: string;
  /** DownloadBytes is what is still to fetch for the model that Label names. */
  downloadBytes: number;
  /** ServerNote states the size of the llama.cpp download, when one is needed. */
  serverNote?: string;
  /** Detail says what is happening now. Done and Total count its bytes; Total is 0 when unknown. */
  detail?: string;
  done: number;
  total: number;
  error?: string;
  /** NoTools is set when the ready model cannot call tools. */
  noTools: boolean;
}
/**
 * OllamaStatus says whether Ollama was found. A KeyEntry with the provider
 * "ollama" and one of Models makes that model the default.
 */
export interface OllamaStatus {
  running: boolean;
  /** Address is where it was looked for. */
  address: string;
  /** Models are the full names, such as ollama/gemma4:latest, of the installed models that can chat. */
  models: string[];
}
/** ShareLinks are a session's links, as paths. One that is empty is off. */
export interface ShareLinks {
  watch: string;
  work: string;
  /** MaskedKeys counts the keys in the session, which whoever holds a link sees blanked. */
  maskedKeys?: number;
}
/** SkillAsk is the body of POST …/skill. */
export interface SkillAsk {
  skill: string;
  session_id?: string;
  /** Draft is a boundary for the coach. Empty means the saved one. */
  draft?: string;
  /** ClassID narrows the summarizer to one class. */
  class_id?: string;
  stream?: boolean;
}
/** SkillList answers GET …/skills with those that the visitor may run. */
export interface SkillList {
  skills: ResearchSkill[];
}
/** ResearchSkill describes a playbook. */
export interface ResearchSkill {
  name: string;
  title: string;
  description: string;
  /** Reads says whether it takes a session_id or a class_id. */
  reads: "record" | "class";
  /** Playbook is the text that the model is given. */
  playbook: string;
}
/** StaffChange is the body of PATCH /api/teachers/{teacher}. What is left out stays. */
export interface StaffChange {
  name?: string;
  cap?: Cap;
}
/** StaffEntry is the body of POST /api/teachers. */
export interface StaffEntry {
  /** Name is what learners and colleagues see, of up to 60 characters. */
  name: string;
  /** Role is by default teacher. A reader reads every class's flags, and nothing else. */
  role?: "teacher" | "reader";
  /** Email needs --auth access, and takes the place of a link. */
  email?: string;
  /** Cap holds their own calls and those of their own classes together. It is by default $50 or 50,000,000 tokens. */
  cap?: Cap;
}
/** StaffList answers GET /api/teachers, in the order of their names. */
export interface StaffList {
  teachers: StaffMember[];
  /** ByEmail is set under --auth access. */
  by_email: boolean;
  default_cap: Cap;
  /** Origin is where links should point. Empty means at the page's own. */
  origin?: string;
}
/** StaffMember is someone whom the owner has invited. */
export interface StaffMember {
  id: string;
  name: string;
  role: "teacher" | "reader";
  email?: string;
  /** Path follows the server's origin, and signs them in. It is absent with an email, and once they are revoked. */
  path?: string;
  revoked: boolean;
  cap: Cap;
  spent: Spent;
}
/** StepCommentEntry is the body of POST /api/sessions/{id}/comments. */
export interface StepCommentEntry {
  /** StartSeq is that of the take which was read. */
  startSeq: number;
  text: string;
}
/** StepComments are a session's, oldest first. */
export interface StepComments {
  comments: StepComment[];
  /** CanWrite is set for a teacher of the session's class. */
  canWrite: boolean;
}
/** StepComment is a teacher's comment on a step. */
export interface StepComment {
  id: string;
  /** StartSeq is that of the take which was read. */
  startSeq: number;
  text: string;
  /** By is what the teacher is called. */
  by: string;
  /** CreatedAt is in Unix milliseconds. */
  createdAt: number;
}
/** Studied is the body of POST /api/me/studied. */
export interface Studied {
  name: string;
}
/** TaskAnswered is the body of POST /api/sessions/{id}/lesson/answers, and the event that it stores. */
export interface TaskAnswered {
  /** Task counts from 0. So does Choice, which answers a multiple choice. Text is a written answer. */
  task: number;
  choice?: number;
  text?: string;
}
/** TestAsk is the body of POST …/test and …/test/try. */
export interface TestAsk {
  /** Name is that of both files, without an ending. */
  name: string;
  /** Check is the lines under [check]. */
  check: string;
  passRate?: number;
  /** Folder is where to write the files. Without it they are only returned. */
  folder?: string;
  /** Instructions is the project's prompt file. A relative path starts at the project's folder or, with no Folder, at the test. */
  instructions?: string;
}
/** TestDraft is a test as Glassbox would fill it in. */
export interface TestDraft {
  name: string;
  /** Fixed is set when it keeps the request that a fix made, and judges the usual reply to that. */
  fixed?: boolean;
  /** Caveat is set for a step from a transcript, if its request is not all that the agent sent. */
  caveat?: string;
  /** Checks are those to choose from, the likeliest first. */
  checks: SuggestedCheck[];
  passRate: number;
  /** Folder is where it would be written. It is absent for a visitor who may not use this computer's files. */
  folder?: string;
  /** Instructions is the project's file that holds the step's instructions, or nearly, if one was found. */
  instructions?: string;
}
/** SuggestedCheck is a check in words that follow "it will", and as the lines under [check]. */
export interface SuggestedCheck {
  will: string;
  lines: string;
}
/** TestTrial says how a test fares on the step that it is made from. */
export interface TestTrial {
  /** Will is the check in words, and Missed why the step's own reply fails it. Problem stands in for both if it cannot be read. */
  will?: string;
  missed?: string;
  problem?: string;
  /** Instructions says how the prompt file compares with what the step sent. */
  instructions?: string;
  /** Runs is the fewest calls with which the test can pass. */
  runs?: number;
}
/** Timeline is a branch's steps as figures, with what the analyser found in them. */
export interface Timeline {
  sessionId: string;
  branchId: string;
  title: string;
  /** Totals cover the whole session, with its other branches and its sub-agents. */
  totals: Totals;
  steps: TimelineStep[];
  findings: Finding[];
  /** Compactions and CacheMisses are in the order of their steps. */
  compactions: Compaction[];
  cacheMisses: CacheMiss[];
  cards: CardRanks;
  /** Gaps say in plain words what the record lacks, and so what the figures cannot show. */
  gaps: string[];
}
/** TimelineStep describes the take in use of one step. */
export interface TimelineStep {
  stepNumber: number;
  kind: string;
  status: string;
  takes: number;
  timestamp: number;
  durationMs: number;
  /** What is the start of the message, answer or command, or the names of the tools. */
  what: string;
  modelId?: string;
  /** ContextTokens is the size of the request, if one was sent. It is an estimate unless the provider Counted it. */
  contextTokens?: number;
  counted?: boolean;
  /** Cached is the share of the request that was read from the cache, from 0 to 1, where that is known. */
  cached?: number;
  usage?: Usage;
  /** Context splits ContextTokens, in a step of kind model. */
  context?: ContextParts;
}
/** ContextParts add up to a request's size in tokens. All but Rest are estimated from their own text. */
export interface ContextParts {
  instructions: number;
  tools: number;
  /** Cards are by their type. */
  cards: {
    [k: string]: number;
  };
  /** Rest is what the total holds beyond those: overhead, and whatever a transcript left out. It is negative where they overshoot. */
  rest: number;
}
/** Finding is one trouble, however often it came up. */
export interface Finding {
  kind: "loop" | "cache_break" | "oversized_result" | "failed_call" | "unverified_ending";
  text: string;
  /** Count is how often it happened, and Steps where. */
  count: number;
  steps: number[];
}
/** Compaction is a place where history was summarized or cut. */
export interface Compaction {
  /** Step is the compaction's own, or else the first call that followed it. */
  step: number;
  /** BeforeStep and AfterStep are the calls on either side, where there are any. */
  beforeStep?: number;
  afterStep?: number;
}
/** CacheMiss is a call that paid in full for tokens which the call before had left in the cache. */
export interface CacheMiss {
  step: number;
  take: number;
  /** Tokens leave out what was new in the request. They are an estimate if cards both came and went. */
  tokens: number;
  /** CostUSD is what they cost beyond reading them from the cache. It is absent when a price is unknown. */
  costUsd?: number;
  reason: "changed" | "compacted" | "model_changed" | "expired" | "unknown";
  /** Message gives the reason in plain words, and Detail names the line, tool, card or pause. */
  message: string;
  detail?: string;
  /** CardID is the first card that differed, if one did. */
  cardId?: string;
}
/** CardRanks hold the first ten cards by three measures. */
export interface CardRanks {
  largest: CardUse[];
  mostResent: CardUse[];
  /** Heaviest have the most tokens over all the calls that sent them. */
  heaviest: CardUse[];
}
/** CardUse is a card that was sent to the model. */
export interface CardUse {
  cardId: string;
  type: "user" | "assistant" | "reasoning" | "tool-call" | "tool-result" | "document" | "summary" | "reminder" | "cell";
  /** What is the start of its text, or for a result the call that it answers. */
  what: string;
  /** Step made it, or else first sent it. */
  step: number;
  /** Tokens is an estimate. Sent counts the answered calls that held it. */
  tokens: number;
  sent: number;
}
/** Transcripts are what a search of this computer found. */
export interface Transcripts {
  /** Transcripts come newest first. */
  transcripts: Transcript[];
  /** Places are the folders that were looked in. */
  places: string[];
  /** Problems name what could not be read, and why. */
  problems: string[];
}
/** Transcript is a session of another agent's. */
export interface Transcript {
  /** ID stays the same as the session grows. */
  id: string;
  agent: string;
  /** Project is the folder that the agent ran in, or empty if that is not known. */
  project: string;
  firstMessage: string;
  updatedAt: number;
  bytes: number;
}
/** Unit is what a class has been assigned, in order. */
export interface Unit {
  /** Revision grows with each change. A change that names another gives 409. */
  revision: number;
  items: UnitItem[];
  /** Only shuts every lesson that is not assigned, and keeps learners from starting questions of their own. */
  only: boolean;
  /** CheckAfter opens the check after the course. It shows the right answers, so it cannot be taken twice. */
  check_after?: boolean;
}
/** UnitItem is a lesson's id or a research question, of up to 2,000 characters. */
export interface UnitItem {
  /** ID is made by the server for an item that has none. A question that is put back with its id gets its research back. */
  id: string;
  lesson?: string;
  question?: string;
  open: boolean;
}
/** Watched answers GET /api/sessions/{id}/learner. */
export interface Watched {
  class_id: string;
  label: string;
  seat?: string;
  /** Sessions are all of theirs that you may read, newest first. */
  sessions: WatchedSession[];
}
/** WatchedSession names one session of a learner's. */
export interface WatchedSession {
  id: string;
  title: string;
  updated_at: number;
}
/** WhyAsk is the body of POST …/steps/{n}/why. */
export interface WhyAsk {
  check?: Check;
  contains?: string;
  tool?: string;
  samples?: number;
}
