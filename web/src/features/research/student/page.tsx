import { useSearch } from "@tanstack/react-router";
import { WithVisitor } from "../frame";
import { Desk } from "./desk";
import { Start } from "./start";

export function ResearchPage() {
  const { record, view } = useSearch({ from: "/research" });
  return (
    <WithVisitor>{record ? <Desk key={record} id={record} printing={view === "print"} /> : <Start />}</WithVisitor>
  );
}
