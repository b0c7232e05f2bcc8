import { useState } from "react";
import { FormDialog } from "@/components/ui/dialog";
import { SelectField } from "@/components/ui/field";
import { notify } from "@/lib/notify";
import { attachFile, type Refused, useRefused } from "./attach";

const encodings = {
  "windows-1252": "Western European",
  macintosh: "Western European, from an older Mac",
  "windows-1250": "Central European",
  "windows-1257": "Baltic",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-874": "Thai",
  "windows-1258": "Vietnamese",
  gb18030: "Chinese, simplified",
  big5: "Chinese, traditional",
  shift_jis: "Japanese",
  "euc-jp": "Japanese",
  "euc-kr": "Korean",
};

/** A few lines, from the first that is not plain ASCII. */
function sample(bytes: Uint8Array, encoding: string): string {
  const first = bytes.findIndex((byte) => byte > 127);
  const start = Math.max(bytes.lastIndexOf(10, first) + 1, first - 80);
  const text = new TextDecoder(encoding).decode(bytes.subarray(start, first + 200), { stream: true });
  return text.split(/\r\n?|\n/, 4).join("\n");
}

export function EncodingDialog({ id, file, bytes, message }: Refused) {
  const [encoding, setEncoding] = useState("");
  return (
    <FormDialog
      title={`Attach ${file.name}`}
      description={message}
      action="Attach"
      onSubmit={async () => notify(await attachFile(file, encoding))}
      onClose={() => useRefused.setState((all) => all.filter((refused) => refused.id !== id), true)}
    >
      <SelectField
        label="Encoding"
        hint="Choose the one in which the lines below read right."
        value={encoding}
        options={[
          ["", "Choose…"],
          ...Object.entries(encodings).map(([name, label]) => [name, `${label} (${name})`] as const),
        ]}
        onChange={setEncoding}
        required
        data-autofocus
      />
      <output dir="auto" className="whitespace-pre-wrap break-all rounded-lg bg-well p-3 font-mono text-sm">
        {sample(bytes, encoding || "utf-8")}
      </output>
    </FormDialog>
  );
}
