import { useEffect } from "react";
import { Dialog } from "@/components/ui/dialog";
import { act } from "@/lab/session/actions";
import { useSession } from "@/lab/session/store";
import { closeDialog } from "@/lab/view";
import { report } from "@/lib/notify";
import { useSettingUp } from "../use-model-info";
import { Setup } from "./setup-choices";

function onReady(selectedModel: string): void {
  closeDialog();
  act({ type: "settings:update", selectedModel }).catch(report);
}

export function SetupDialog() {
  const inUse = useSession((s) => s.selectedModel);
  useEffect(() => {
    useSettingUp.setState(true, true);
    return () => useSettingUp.setState(false, true);
  }, []);
  return (
    <Dialog holdsInput width="wide" title="Set up a model" description="This session will use it from the next step.">
      <Setup inUse={inUse} onReady={onReady} />
    </Dialog>
  );
}
