import { use } from "react";
import { LinkBox } from "@/components/link-box";
import { LinkButton } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { LoadError, Notice } from "@/components/ui/notice";
import { useResource, useTask } from "@/lib/hooks";
import { notify } from "@/lib/notify";
import { research } from "./api";
import { Visitor } from "./frame";

interface ResumeDialogProps {
  id: string;
  /** That of the learner whose record it is, if it is a learner's. */
  label?: string;
  title: string;
}

export function ResumeDialog({ id, label, title }: ResumeDialogProps) {
  const link = useResource(research.resumeLink, [{ session_id: id }]);
  const baseUrl = use(Visitor)?.origin ?? location.origin;
  const renewing = useTask();
  const renew = async () => {
    await research.resumeLink({ session_id: id, renew: true });
    link.reload();
    notify(
      `Here is the new link. The old one no longer works.${label ? ` ${label}’s private code and other links are new too.` : ""}`,
    );
  };
  return (
    <Dialog title={title} description="It opens this work on any computer or phone that can reach this Glassbox.">
      <LoadError resource={link} />
      {link.data && <LinkBox label="Private link" link={baseUrl + link.data.path} />}
      <p>
        Keep it somewhere safe, like a key. Anyone who has it can read, change or delete this work.
        {label && ` It signs them in as ${label}, with all the other work and the same allowance.`}
      </p>
      <LinkButton className="self-start" onClick={() => renewing.run(renew)}>
        Someone else has it? Make a new link
      </LinkButton>
      {renewing.error && <Notice tone="danger">{renewing.error.message}</Notice>}
    </Dialog>
  );
}
