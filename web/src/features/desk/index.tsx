import { onDemand } from "@/components/on-demand";
import type { Feature } from "@/lab/feature";
import { useLab } from "@/lab/session/store";

const WatchBar = onDemand(async () => (await import("./watch-bar")).WatchBar);

const BarForTeacher = () => useLab((lab) => lab.asTeacher === true) && <WatchBar />;

export const desk = { slots: { belowHeader: BarForTeacher } } satisfies Feature;
