import { onDemand } from "@/components/on-demand";
import type { Feature, Slots } from "@/lab/feature";
import { useLab } from "@/lab/session/store";
import { isTeacher, role } from "@/lib/visitor";

const Follow = onDemand(async () => (await import("./step-comments")).FollowComments);
const OnStep = onDemand(async () => (await import("./step-comments")).StepComments);

/** Comments pass between a learner, in their own session, and a teacher who is reading it. */
const useHasComments = () => useLab(({ shared }) => (isTeacher ? shared === "watch" : role === "learner" && !shared));

const Banner = () => useHasComments() && <Follow />;
const BelowStep = ({ step }: Slots["belowStep"]) => useHasComments() && <OnStep step={step} />;

export const unit = { slots: { banner: Banner, belowStep: BelowStep } } satisfies Feature;
