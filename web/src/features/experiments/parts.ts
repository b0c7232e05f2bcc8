// The parts that are fetched together, when an experiment is opened or the session has one.
export { BranchesTab } from "./branches";
export { RunCases } from "./cases";
export { CompareTab } from "./compare";
export { Findings, Pending } from "./findings";
export { PredictDialog } from "./predict-dialog";
export { RecordDialog } from "./record";
export { RepeatDialog } from "./repeat";
export { TokensDialog } from "./tokens";
export { WhyDialog } from "./why-dialog";
