import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { count } from "@/lib/format";

const pageSize = 100;

/** The first rows of a list that may have thousands, and the button that shows more. */
export function usePages<T>(rows: T[], first: number, others: string): [T[], ReactNode] {
  const [limit, setLimit] = useState(first);
  const more = rows.length > limit && (
    <Button className="self-center" onClick={() => setLimit(limit + pageSize)}>
      Show {others} ({count(rows.length - limit)} more)
    </Button>
  );
  return [rows.slice(0, limit), more];
}
