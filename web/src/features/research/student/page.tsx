import { useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { WithVisitor } from "../frame";
import { StudentRecord } from "./record";
import { Start } from "./start";

/** Assigned is what the class has been set, which leads the start page. */
export function Research({ assigned }: { assigned: ReactNode }) {
  const { record, view } = useSearch({ from: "/research" });
  return (
    <WithVisitor>
      {record ? <StudentRecord key={record} id={record} printing={view === "print"} /> : <Start assigned={assigned} />}
    </WithVisitor>
  );
}
