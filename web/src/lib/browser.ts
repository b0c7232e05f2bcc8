// Browser services, in forms that also work on plain HTTP and with storage switched off.

export function newId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Reports whether the text reached the clipboard. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const supply = (event: ClipboardEvent) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    return copied;
  }
}

export function saveFile(name: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Safari on an iPad may collect a chooser that nothing refers to while it is open, and its files then never come. */
let chooser: HTMLInputElement;

export function chooseFiles(onChosen: (files: File[]) => void): void {
  chooser = document.createElement("input");
  chooser.type = "file";
  chooser.multiple = true;
  chooser.addEventListener("change", () => onChosen([...(chooser.files ?? [])]));
  chooser.click();
}

type Area = "localStorage" | "sessionStorage";

export function recall<T>(area: Area, key: string): T | undefined {
  try {
    return JSON.parse(window[area].getItem(`glassbox:${key}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Undefined forgets the key. It reports false when storage is full or off. */
export function remember(area: Area, key: string, value: unknown): boolean {
  try {
    window[area].removeItem(`glassbox:${key}`);
    if (value !== undefined) window[area].setItem(`glassbox:${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function rememberedKeys(area: Area, prefix: string): string[] {
  try {
    const keys = Object.keys(window[area]).filter((key) => key.startsWith(`glassbox:${prefix}`));
    return keys.map((key) => key.slice("glassbox:".length));
  } catch {
    return [];
  }
}
