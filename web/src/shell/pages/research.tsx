import { Research } from "@/features/research/student/page";
import { OwnUnitSection } from "@/features/unit/own-unit";

export const ResearchPage = () => <Research assigned={<OwnUnitSection />} />;
