import { useSearch } from "@tanstack/react-router";
import { WithVisitor } from "../frame";
import { OneRecord } from "./one-record";
import { Overview } from "./overview";

export function ReviewPage() {
  const { record } = useSearch({ from: "/research/review" });
  return <WithVisitor>{record ? <OneRecord key={record} id={record} /> : <Overview />}</WithVisitor>;
}
