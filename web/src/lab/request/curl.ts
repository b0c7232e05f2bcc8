import type { Endpoint, Header } from "@/lib/wire.gen";

const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

/** A terminal would act on a pasted control character, so printf makes those from their bytes. */
function words(text: string): string[] {
  return text.split(/([^\P{Cc}\n]+)/u).flatMap((part, index) => {
    if (index % 2 === 0) return part ? quote(part) : [];
    const octal = Array.from(new TextEncoder().encode(part), (byte) => `\\${byte.toString(8).padStart(3, "0")}`);
    return `"$(printf '${octal.join("")}')"`;
  });
}

function header({ name, value, keyVariable }: Header): string {
  const key = keyVariable ? `"$${keyVariable.replace(/\W/g, "_")}"` : "";
  return `-H ${quote(`${name}: ${value}`)}${key}`;
}

/**
 * A command for a POSIX shell that sends exactly these bytes. The body goes through the shell's own printf and
 * a pipe, since the system limits the length of a program's arguments.
 */
export function curlCommand({ url, headers }: Endpoint, body: string): string {
  return [
    `printf '%s' ${words(body).join(" ")} |\n  curl --no-buffer --globoff --url ${quote(url)}`,
    ...headers.map(header),
    "--data-binary @-",
  ].join(" \\\n  ");
}
