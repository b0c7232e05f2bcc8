import { useState } from "react";
import { Button, type ButtonProps, LinkButton } from "@/components/ui/button";
import { MenuItem } from "@/components/ui/menu";
import type { CommandId } from "@/lab/feature";
import { useTimeout } from "@/lib/hooks";
import { ariaChord, chordLabel } from "@/lib/keys";
import { isOffered, type ListedCommand, labelOf, runCommand, useCommands, useScene } from "./run";

/** How long after the first tap a second still counts as the same gesture. */
const doubleTapMs = 500;

/** The props that make any button stand for a command. With anyLevel it works even where a lesson's level hides it. */
export function useCommand(id: CommandId, anyLevel = false) {
  const command = useCommands().find((one) => one.id === id) as ListedCommand;
  const offered = useScene((scene) => isOffered(command, scene));
  const label = useScene((scene) => labelOf(command, scene));
  const reason = useScene((scene) => command.blocked?.(scene) || undefined);
  const hint = [command.title, command.keys && `(${chordLabel(command.keys)})`].filter(Boolean).join(" ");
  const [early, setEarly] = useState(command.interrupts === true);
  useTimeout(() => setEarly(false), early && doubleTapMs);
  return {
    command,
    offered,
    label,
    props: {
      title: reason ?? (hint || undefined),
      "aria-disabled": early || reason !== undefined,
      "aria-keyshortcuts": command.keys && ariaChord(command.keys),
      onClick: (event?: { detail?: number }) => {
        if (!early && !(command.once && (event?.detail ?? 0) > 1)) runCommand(command, undefined, anyLevel);
      },
    },
  };
}

/** Children, such as an icon, take the label's place on the screen. */
export function CommandButton({ id, children, ...rest }: Omit<ButtonProps, "id"> & { id: CommandId }) {
  const { offered, label, props } = useCommand(id);
  if (!offered) return null;
  return (
    <Button aria-label={children ? label : undefined} {...props} {...rest}>
      {children ?? label}
    </Button>
  );
}

/** A notice's way out. It shows only while it can work, and at every level of a lesson. */
export function Remedy({ id, children }: { id: CommandId; children?: string }) {
  const { command, label, props } = useCommand(id, true);
  if (!useScene((scene) => (command.offered?.(scene) ?? true) && !command.blocked?.(scene))) return null;
  return <LinkButton {...props}>{children ?? label}</LinkButton>;
}

export function CommandItem({ id }: { id: CommandId }) {
  const { command, offered, label } = useCommand(id);
  const { title, keys } = command;
  if (!offered) return null;
  return (
    <MenuItem detail={keys && chordLabel(keys)} onSelect={() => runCommand(command)}>
      {title ?? label}
    </MenuItem>
  );
}
