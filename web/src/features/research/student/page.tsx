import { useSearch } from "@tanstack/react-router";
import { WithVisitor } from "../frame";
import { StudentRecord } from "./record";
import { Start } from "./start";

export function ResearchPage() {
  const { record, view } = useSearch({ from: "/research" });
  return (
    <WithVisitor>
      {record ? <StudentRecord key={record} id={record} printing={view === "print"} /> : <Start />}
    </WithVisitor>
  );
}
