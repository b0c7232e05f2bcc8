import { useEffect, useState } from "react";
import { leave, saveTyping } from "@/components/leave";
import { Button } from "@/components/ui/button";
import { recall, remember } from "@/lib/browser";
import { visitorMark } from "@/lib/visitor";

/** As long as the server lets a sign-in on a shared computer go unused. */
export const idleMinutes = 30;

const checkMs = 5000;

/** Keys and presses in any of the browser's tabs count, so that a forgotten tab does not end a seat that is in use. */
function useLeaveWhenIdle(): void {
  useEffect(() => {
    const tabs = new BroadcastChannel("glassbox:active");
    let activeAt = Date.now();
    const isIdle = () => Date.now() - activeAt >= idleMinutes * 60_000;
    // A press that wakes a sleeping computer comes before the timer does, and may be the next child's.
    const note = () => {
      if (!isIdle()) activeAt = Date.now();
    };
    const tell = () => {
      note();
      tabs.postMessage(null);
    };
    tabs.onmessage = note;
    tell();
    const listening = new AbortController();
    for (const type of ["pointerdown", "keydown", "input", "wheel"]) {
      addEventListener(type, tell, { capture: true, passive: true, signal: listening.signal });
    }
    const timer = setInterval(() => {
      if (!isIdle()) return;
      clearInterval(timer);
      saveTyping().then(leave);
    }, checkMs);
    return () => {
      clearInterval(timer);
      listening.abort();
      tabs.close();
    };
  }, []);
}

const seenKey = `code-seen:${visitorMark}`;

/** Ends an idle seat on a shared computer, and asks its learner to write down their code until they have looked at it. */
export function SharedSeat({ onShowCode }: { onShowCode: () => void }) {
  useLeaveWhenIdle();
  const [seen, setSeen] = useState(() => recall<boolean>("sessionStorage", seenKey));
  const show = () => {
    setSeen(true);
    onShowCode();
    remember("sessionStorage", seenKey, true);
  };
  if (seen) return null;
  return (
    <Button
      aria-haspopup="dialog"
      className="border-warn! bg-warn-soft! max-sm:fixed max-sm:top-36 max-sm:right-2 max-sm:z-10 print:hidden"
      onClick={show}
    >
      Get my private code
    </Button>
  );
}
