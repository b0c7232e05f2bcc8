import { spelledOut } from "@/components/diff-text";
import { Notice } from "@/components/ui/notice";
import { count } from "@/lib/format";
import type { Changes, FileChange } from "@/lib/wire.gen";

export function AutorunWarning({ paths }: { paths: string[] }) {
  if (paths.length === 0) return null;
  return (
    <Notice tone="warn">
      <span className="font-sans">
        <strong>Your own tools run these by themselves, outside the sandbox.</strong> Read them first:{" "}
      </span>
      <span className="break-all font-data text-xs">{spelledOut(paths.join(", "))}</span>
    </Notice>
  );
}

export function ChangeNotes({ changes: { files, notes } }: { changes: Changes }) {
  return (
    <>
      <AutorunWarning paths={files.filter((file) => file.autorun).map((file) => file.path)} />
      {notes.map((note) => (
        <Notice key={note} tone="info">
          {note}
        </Notice>
      ))}
    </>
  );
}

const undoing: Record<string, string> = { added: "Delete", modified: "Revert", deleted: "Restore" };

interface FileRowProps {
  file: FileChange;
  chosen: boolean;
  onChange: (chosen: boolean) => void;
}

/** A file in the list of an undo. */
export function FileRow({ file: { path, kind, files, doubt, stays }, chosen, onChange }: FileRowProps) {
  return (
    <li className="border-b last:border-b-0">
      <label className={`flex items-start gap-2 px-3 py-1.5 text-sm ${stays ? "" : "cursor-pointer"}`}>
        <input
          type="checkbox"
          className="mt-0.5 size-4 shrink-0 accent-accent"
          checked={chosen}
          disabled={stays !== undefined}
          onChange={({ target }) => onChange(target.checked)}
        />
        <span className="w-14 shrink-0">{stays ? "Stays" : chosen ? undoing[kind] : "Keep"}</span>
        <span className="min-w-0">
          <span className="break-all font-data text-xs">
            {spelledOut(path)}
            {files && `/ (${count(files)} files)`}
          </span>
          {stays && <span className="block text-muted text-xs">{`It was ${kind}, and ${stays}.`}</span>}
          {!stays && doubt && <span className="block text-danger text-xs">{`It ${doubt}.`}</span>}
        </span>
      </label>
    </li>
  );
}
