import type { ComponentType } from "react";
import { onDemand } from "@/components/on-demand";
import { BranchDialog, RestoreDialog, SnapshotDialog } from "@/features/branches/dialogs";
import { Palette } from "@/features/commands/palette";
import { EditCardDialog, ReadCardDialog } from "@/features/context/card-dialogs";
import { ExperimentDialog } from "@/features/experiments/entry";
import { RenameDialog } from "@/features/home/rename-dialog";
import { send } from "@/features/session/follow";
import { shown } from "@/features/session/store";
import { role } from "@/lib/visitor";
import { closeDialog, useView } from "./view";

// The dialogs above open with a key and are typed into at once, so they come with the page. These can wait.
const later = <P extends object>(load: () => Promise<ComponentType<P>>) => onDemand(load, closeDialog);
const BudgetDialog = later(async () => (await import("@/features/status/budget-dialog")).BudgetDialog);
const ChangesDialog = later(async () => (await import("@/features/coding/dialogs")).ChangesDialog);
const RewindDialog = later(async () => (await import("@/features/coding/dialogs")).RewindDialog);
const SecretsDialog = later(async () => (await import("@/features/coding/secrets-dialog")).SecretsDialog);
const StepDialog = later(async () => (await import("@/features/trace/step-dialog")).StepDialog);
const ImportDialog = later(async () => (await import("@/features/library/import-dialog")).ImportDialog);
const KeysDialog = later(async () => (await import("@/features/commands/keys-dialog")).KeysDialog);
const LabLibrary = later(async () => (await import("@/features/library/lab-library")).LabLibrary);
const MakeLessonDialog = later(async () => (await import("@/features/lessons/make-dialog")).MakeLessonDialog);
const ModelPicker = later(async () => (await import("@/features/models/model-picker")).ModelPicker);
const RawEventsDialog = later(async () => (await import("@/features/request/dialogs")).RawEventsDialog);
const SentRequestDialog = later(async () => (await import("@/features/request/dialogs")).SentRequestDialog);
const ShareDialog = later(async () => (await import("@/features/class/share-dialog")).ShareDialog);
const SetupDialog = later(async () => (await import("@/features/setup/setup-dialog")).SetupDialog);
const ToolDialog = later(async () => (await import("@/features/instructions/tool-dialog")).ToolDialog);
const TuningDialog = later(async () => (await import("@/features/models/tuning-dialog")).TuningDialog);

export function Dialogs() {
  const dialog = useView((view) => view.dialog);
  switch (dialog?.kind) {
    case undefined:
      return null;
    case "read":
      return <ReadCardDialog cardId={dialog.cardId} />;
    case "edit":
      return <EditCardDialog cardId={dialog.cardId} />;
    case "sent":
      return <SentRequestDialog take={dialog.take} />;
    case "raw":
      return <RawEventsDialog take={dialog.take} />;
    case "branch":
      return <BranchDialog fromStep={dialog.fromStep} />;
    case "rewind":
      return <RewindDialog fromStep={dialog.fromStep} />;
    case "changes":
      return <ChangesDialog />;
    case "secrets":
      return <SecretsDialog />;
    case "step":
      return <StepDialog stepNumber={dialog.stepNumber} />;
    case "snapshot":
      return <SnapshotDialog />;
    case "restore":
      return <RestoreDialog />;
    case "tool":
      return <ToolDialog name={dialog.name} />;
    case "library":
      return <LabLibrary />;
    case "lesson":
      return <MakeLessonDialog />;
    case "import":
      return <ImportDialog onClose={closeDialog} />;
    case "experiment":
      return <ExperimentDialog dialog={dialog} />;
    case "keys":
      return <KeysDialog />;
    case "palette":
      return <Palette />;
    case "rename":
      return (
        <RenameDialog
          session={shown()}
          onSubmit={(name) => send({ type: "session:rename", name })}
          onClose={closeDialog}
        />
      );
    case "share":
      return <ShareDialog />;
    case "setup":
      return role === "owner" ? <SetupDialog /> : <ModelPicker />;
    case "model":
      return <ModelPicker />;
    case "tuning":
      return <TuningDialog />;
    case "budget":
      return <BudgetDialog />;
  }
}
