interface Slashed {
  slash?: string;
  argument?: string;
}

/** Finds the command that a draft spells out in full. Anything else, such as "/etc/hosts is…", is a message. */
export function parseSlash<C extends Slashed>(
  draft: string,
  commands: C[],
): { command: C; argument?: string } | undefined {
  const [, name, rest] = /^\/([a-z]+)(?: ([^\n]*))?$/.exec(draft.trimEnd()) ?? [];
  const command = commands.find((c) => name !== undefined && c.slash === name);
  const argument = rest?.trim();
  return command && (!argument || command.argument) ? { command, argument } : undefined;
}

/** Whether adding, dropping, changing or swapping at most that many letters turns one word into the other. */
function within(most: number, a: string, b: string): boolean {
  if (a && a[0] === b[0]) return within(most, a.slice(1), b.slice(1));
  if (a === b || most === 0) return a === b;
  const swapped = a.charAt(1) + a.charAt(0) + a.slice(2);
  const edits = [a.slice(1), b.charAt(0) + a, b.charAt(0) + a.slice(1), swapped];
  return edits.some((edited) => within(most - 1, edited, b));
}

/** What to say of a draft that is no whole command on offer but is very like one. Short names, such as /root, get less leeway. */
export function typoIn(draft: string, offered: Slashed[], all: Slashed[]): string | undefined {
  const [, typed] = /^\/([a-z]{1,20})(?: [^\n]*)?$/i.exec(draft.trimEnd()) ?? [];
  if (!typed || parseSlash(draft, offered)) return undefined;
  const asMessage = "To send it as a message, start it with a space.";
  if (offered.some((c) => c.slash === typed)) return `/${typed} takes nothing after it, so send it alone. ${asMessage}`;
  const near = (typed.length > 4 ? [0, 1, 2] : [0, 1]).flatMap((most) =>
    all.filter((c) => c.slash && within(most, typed.toLowerCase(), c.slash)),
  )[0];
  if (!near) return undefined;
  const advice = offered.some((c) => c.slash === near.slash) ? `Did you mean /${near.slash}?` : "Type / to list them.";
  return `There is no command /${typed} here. ${advice} ${asMessage}`;
}

/** The commands that a draft is the start of. */
export function suggestSlash<C extends Slashed>(draft: string, commands: C[]): C[] {
  return /^\/[a-z]*$/.test(draft) ? commands.filter((c) => c.slash?.startsWith(draft.slice(1))) : [];
}
