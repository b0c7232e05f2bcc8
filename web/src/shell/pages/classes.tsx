import { onDemand } from "@/components/on-demand";
import { Classes, type ClassTab } from "@/features/class/classes-page";
import { ResearchProgress } from "@/features/class/learners";
import { LearnerProgress } from "@/features/research/review/learner-progress";

const LiveTab = onDemand(async () => (await import("@/features/desk/live-tab")).LiveTab);
const UnitTab = onDemand(async () => (await import("@/features/unit/unit-tab")).UnitTab);
const ResultsTab = onDemand(async () => (await import("@/features/unit/results-tab")).ResultsTab);

const tabs: ClassTab[] = [
  { id: "live", label: "Live lesson", wide: true, offered: (link) => !link.revoked, View: LiveTab },
  { id: "unit", label: "Unit", offered: (link) => !link.revoked, View: UnitTab },
  { id: "results", label: "Results", wide: true, View: ResultsTab },
];

export const ClassesPage = () => (
  <ResearchProgress value={LearnerProgress}>
    <Classes tabs={tabs} />
  </ResearchProgress>
);
