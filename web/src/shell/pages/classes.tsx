import { Classes } from "@/features/class/classes-page";
import { ResearchProgress } from "@/features/class/learners";
import { LearnerProgress } from "@/features/research/review/learner-progress";

export const ClassesPage = () => (
  <ResearchProgress value={LearnerProgress}>
    <Classes />
  </ResearchProgress>
);
