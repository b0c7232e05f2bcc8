import { FormDialog } from "@/components/ui/dialog";

/** Asks before a change that takes a lesson's results away from a class. */
export function AfreshDialog({
  title,
  ...props
}: {
  title: string;
  onSubmit: () => Promise<unknown>;
  onClose: () => void;
}) {
  return (
    <FormDialog
      destructive
      title="Make everyone begin it afresh?"
      description={`A class has “${title}”, and you have changed its start, its checks or their order. Their progress, first guesses and written answers in it will leave the results, so download the sheet first.`}
      action="Save it anyway"
      {...props}
    />
  );
}
