import { LinkButton } from "@/components/ui/button";
import { Dialog, useDialog } from "@/components/ui/dialog";
import { LoadError } from "@/components/ui/notice";
import { RequestView } from "@/lab/request/request-view";
import { useResource } from "@/lib/hooks";
import { experiments } from "./api";

interface Props {
  id: string;
  arm: number;
  label: string;
}

/** Opens one of an experiment's requests. */
export function RequestLink(props: Props) {
  const [dialog, openDialog] = useDialog();
  return (
    <>
      <LinkButton className="self-start" onClick={() => openDialog(<ArmRequest {...props} />)}>
        {props.label}
      </LinkButton>
      {dialog}
    </>
  );
}

function ArmRequest({ id, arm, label }: Props) {
  const request = useResource(experiments.request, [id, arm]);
  return (
    <Dialog width="wide" title={label} description="This is all that the model got in these runs, byte for byte.">
      <LoadError resource={request} />
      {request.data && <RequestView request={request.data} />}
    </Dialog>
  );
}
