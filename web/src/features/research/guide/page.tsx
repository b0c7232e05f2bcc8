import { useResource } from "@/lib/hooks";
import { research } from "../api";
import { Explainer } from "../explainer";
import { Visitor } from "../frame";

export function GuidePage() {
  const me = useResource(research.me).data;
  return (
    <Visitor value={me}>
      <Explainer me={me} />
    </Visitor>
  );
}
