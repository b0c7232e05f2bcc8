import { unlessIdle } from "@/lab/commands/command";
import { scene } from "@/lab/commands/run";
import { useView } from "@/lab/view";
import { useWindowEvent } from "@/lib/hooks";
import { notify } from "@/lib/notify";
import { attachFiles } from "./attach";

const carriesFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") === true;

function attach(event: Event, files: FileList | undefined): void {
  event.preventDefault();
  const reason = unlessIdle(scene());
  if (reason) notify(reason);
  else attachFiles([...(files ?? [])]);
}

const onDragOver = (event: DragEvent) => carriesFiles(event) && event.preventDefault();
const onDrop = (event: DragEvent) => carriesFiles(event) && attach(event, event.dataTransfer?.files);

function onPaste(event: ClipboardEvent): void {
  const data = event.clipboardData;
  // Office programs put a picture of the copied text beside the text, which is what was meant.
  if (data?.files.length && !data.getData("text/plain") && !useView.getState().dialog) attach(event, data.files);
}

/** Attaches files that are pasted, or dropped anywhere on the lab, where the browser would otherwise leave the page. */
export function useFileDrop(): void {
  useWindowEvent("dragover", onDragOver);
  useWindowEvent("drop", onDrop);
  useWindowEvent("paste", onPaste);
}
