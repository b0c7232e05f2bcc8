import { NameDialog } from "@/components/ui/field";
import { sessionKey } from "@/lib/drafts";

interface RenameDialogProps {
  session: { sessionId: string; title: string };
  onSubmit: (title: string) => Promise<unknown>;
}

export function RenameDialog({ session, ...dialog }: RenameDialogProps) {
  return (
    <NameDialog
      title="Rename session"
      description="The name is for you. The model never sees it."
      action="Rename"
      draftKey={sessionKey(session.sessionId, "title")}
      suggestion={session.title}
      {...dialog}
    />
  );
}
