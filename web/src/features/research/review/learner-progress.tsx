import { Link } from "@tanstack/react-router";
import type { LearnerRow } from "@/lib/wire.gen";
import { Track } from "../marks";
import { stepLabel } from "../words";

export function LearnerProgress({ record }: { record: LearnerRow["research"] }) {
  if (!record) return <span className="text-muted">No research yet</span>;
  return (
    <Link to="/research/review" search={{ record: record.session_id }} className="group flex flex-col gap-1 rounded">
      <span className="text-accent group-hover:underline">{stepLabel(record.state)}</span>
      <Track step={record.state} />
    </Link>
  );
}
