// The cells that a lesson sets.
import { useEffect } from "react";
import { Button } from "@/components/ui/button";
import { useLab } from "@/lab/session/store";
import { useView } from "@/lab/view";
import { report } from "@/lib/notify";
import { openLessonCell } from "./actions";
import { usePlace } from "./place";

export const useLessonCell = (cellId: string) => useView((view) => view.lesson?.cells?.find(({ id }) => id === cellId));

const usePresent = () => useView((view) => view.lesson?.cells?.find((cell) => cell.present));

/** Opens the cell of the present task, unless that would take away a result that has only just come. */
export function TaskCell({ afterRun }: { afterRun: boolean }) {
  const cell = usePresent();
  const watching = useLab((lab) => lab.shared === "watch");
  // biome-ignore lint/correctness/useExhaustiveDependencies: once for each cell, so that it can be closed
  useEffect(() => {
    if (cell && !watching && !(afterRun && usePlace.getState().cellId)) openLessonCell(cell).catch(report);
  }, [cell?.id]);
  return <OpenTaskCell />;
}

/** Shows while the present task's cell is not the open one. */
export function OpenTaskCell() {
  const cell = usePresent();
  const openId = usePlace((place) => place.cellId);
  if (!cell || cell.id === openId) return null;
  return (
    <Button variant="primary" className="self-start" onClick={() => openLessonCell(cell).catch(report)}>
      Open this task’s program
    </Button>
  );
}
