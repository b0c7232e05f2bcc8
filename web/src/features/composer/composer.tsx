import { type KeyboardEvent, use, useEffect, useRef, useState } from "react";
import { onDemand } from "@/components/on-demand";
import { Button } from "@/components/ui/button";
import { GrowingText } from "@/components/ui/growing-text";
import { useOptions } from "@/components/ui/use-options";
import { whileRunning } from "@/lab/commands/command";
import { CommandButton } from "@/lab/commands/command-button";
import { CommandOptions } from "@/lab/commands/command-options";
import { isOffered, type ListedCommand, runCommand, useCommands, useScene } from "@/lab/commands/run";
import { Features } from "@/lab/feature";
import { useLevel } from "@/lab/level";
import { messageKey, noMessage, typeMessage } from "@/lab/session/message-draft";
import { useLab, useSession } from "@/lab/session/store";
import { useDraft } from "@/lib/drafts";
import { plural } from "@/lib/format";
import { useMedia } from "@/lib/hooks";
import { matches } from "@/lib/keys";
import { notify, report } from "@/lib/notify";
import { useAttaching, useRefused } from "./attach";
import { parseSlash, suggestSlash, typoIn } from "./slash";
import { submitDraft, useSending } from "./submit";

function runSlash(command: ListedCommand, argument?: string): void {
  if (runCommand(command, argument)) typeMessage("");
}

/** Made once, so that a keystroke does not draw them again. */
const links = (
  <>
    <CommandButton id="attach" variant="link" />
    <CommandButton id="code" variant="link" />
    <CommandButton id="predict" variant="link" className="max-sm:hidden" />
  </>
);

const EncodingDialog = onDemand(async () => (await import("./encoding-dialog")).EncodingDialog);

/** Asks for the encoding of each attachment that is not UTF-8, in turn. */
function AskEncoding() {
  const [next] = useRefused();
  useEffect(() => () => useRefused.setState([], true), []);
  return next && <EncodingDialog key={next.id} {...next} />;
}

/** In a lesson, brief keeps the row of buttons away until there is text, or the lesson needs one of them. */
export function Composer({ brief }: { brief?: boolean }) {
  const { text } = useDraft(messageKey(), noMessage).value;
  const sending = useSending();
  const running = useScene(whileRunning);
  const touch = useMedia("(pointer: coarse)");
  const box = useRef<HTMLDivElement>(null);
  const [dismissed, setDismissed] = useState<string>();
  const [focused, setFocused] = useState(false);
  const features = use(Features);
  const commands = useCommands();
  const offered = text.startsWith("/") ? commands.filter((command) => isOffered(command)) : [];
  const suggestions = !focused || text === dismissed ? [] : suggestSlash(text, offered);
  const options = useOptions(suggestions, (command) => runSlash(command));
  const slash = parseSlash(text, offered);
  const empty = text.trim() === "";
  const bare = Number.isFinite(useLevel("attach", "code")) && brief && empty;
  const reason = (empty && "Write a message first.") || (sending && "That message is still on its way.") || running;

  useEffect(() => {
    if (!touch && document.activeElement === document.body) box.current?.querySelector("textarea")?.focus();
  }, [touch]);

  const add = (thenStep: boolean) => (reason ? notify(reason) : submitDraft(thenStep, features).catch(report));
  const send = () => {
    if (slash) return runSlash(slash.command, slash.argument);
    const typo = typoIn(text, offered, commands);
    return typo ? notify(typo) : add(true);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const is = (chord: string) => matches(chord, event.nativeEvent);
    if (options.onKeyDown(event)) return;
    if (is("Escape")) setDismissed(text);
    // A phone's keyboard has no Shift+Enter, so there Enter makes a new line.
    if ((is("Enter") && !touch) || (is("Mod+Enter") && !empty)) {
      event.preventDefault();
      if (!empty) send();
    }
  };

  return (
    <div
      ref={box}
      className="panel relative has-[textarea:focus]:border-accent has-[textarea:focus]:shadow-[0_0_0_1px_var(--accent)]"
    >
      {suggestions.length > 0 && (
        <CommandOptions
          listbox={options}
          className="panel absolute -inset-x-px bottom-full z-20 mb-1.5 max-h-72 p-1 shadow-float"
        />
      )}
      <GrowingText
        aria-label="Message"
        data-message
        placeholder="Write a message, or / for commands"
        className={`max-h-[25dvh] px-3 outline-none typing:max-h-20 sm:min-h-11 ${bare ? "py-2" : "pt-2.5 pb-1"}`}
        value={text}
        onChange={(event) => typeMessage(event.target.value)}
        onKeyDown={onKeyDown}
        onFocus={() => setFocused(true)}
        onBlur={() => setFocused(false)}
        {...options.field}
      />
      <Progress hasText={!empty && !slash} />
      <AskEncoding />
      <div hidden={bare} className="flex items-center gap-2 px-3 pt-1 pb-2 sm:gap-3 sm:pb-2.5">
        {links}
        <Button
          className="ml-auto"
          title="Make a card without calling the model"
          aria-disabled={Boolean(reason)}
          onClick={(event) => event.detail > 1 || add(false)}
        >
          Add to context
        </Button>
        <Button
          variant={empty ? "plain" : "primary"}
          aria-disabled={Boolean(reason) && !slash}
          onClick={(event) => event.detail > 1 || send()}
        >
          {slash ? "Run command" : "Send"}
        </Button>
      </div>
    </div>
  );
}

/** Says what is holding a message up, or what sending it would do that the person may not expect. */
function Progress({ hasText }: { hasText: boolean }) {
  const attaching = useAttaching();
  const sending = useSending();
  const offline = useLab((lab) => lab.link !== "open");
  const waiting = useSession((s) => (s.next.action === "tools" && !s.running ? s.next.waitingIds.length : 0));
  const note =
    (attaching && `Reading ${attaching}…`) ||
    (sending && offline && "Not sent yet. It will go, once, when Glassbox is back.") ||
    (hasText &&
      waiting > 0 &&
      `Send will add your message and then run ${plural(waiting, "waiting tool call")}. The model comes after that.`);
  return (
    <p role="status" className="px-3 text-warn text-xs">
      {note}
    </p>
  );
}
