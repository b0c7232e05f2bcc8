// Keeps the store in step with one session on the server.
import { spokenNews } from "@/lab/steps/spoken";
import { useView } from "@/lab/view";
import { api, Fault, query } from "@/lib/api";
import { browserKey } from "@/lib/browser-key";
import { forgetDrafts, sessionKey } from "@/lib/drafts";
import { noteHidden } from "@/lib/hidden-store";
import { announce, notify, report } from "@/lib/notify";
import type { Command, ServerMessage, State, StatePatch } from "@/lib/wire.gen";
import { Connection } from "./connection";
import { addChunk, clearLive, setWaiting } from "./live";
import { applyPatch, branchName, type Session, toSession } from "./session";
import { update, useLab } from "./store";

let connection: Connection | undefined;

export const reconnect = () => connection?.reconnect();

export const send = (command: Command) =>
  connection?.send(command) ?? Promise.reject(new Fault("left", "No session is open."));

export const socketUrl = (brief?: "1") =>
  `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}/ws${query({ key: browserKey(), brief })}`;

/** Longer than the minute to which a browser slows a hidden tab's timers. */
const sleptMs = 90_000;

/** A device that has slept may hold a socket which the server gave up, and never hear of it. The clock's jump tells. */
function reconnectOnWaking() {
  let awake = Date.now();
  return setInterval(() => {
    if (Date.now() - awake > sleptMs) reconnect();
    awake = Date.now();
  }, 1000);
}

/** Joins a session, and returns the function that leaves it. */
export function openSession(sessionId: string): () => void {
  const refused = (fault: Fault) => {
    if (fault.code === "not_found") forgetDrafts(sessionKey(sessionId));
    update({ gone: { title: "This session cannot be opened", detail: fault.message } });
  };
  const opened: Connection = new Connection(socketUrl("1"), sessionId, {
    message: (message) => receive(sessionId, message),
    link: (link) => update({ link }),
    // HTTP can tell a server that is down from being shut out, or signed out, which api notes.
    unreachable: () =>
      api.models().catch((fault: Fault) => {
        if (fault.code !== "forbidden" || connection !== opened) return;
        opened.close();
        refused(fault);
      }),
    refused,
  });
  connection = opened;
  window.addEventListener("online", reconnect);
  const waking = reconnectOnWaking();
  return () => {
    clearInterval(waking);
    window.removeEventListener("online", reconnect);
    connection?.close();
    connection = undefined;
    clearLive();
    useLab.setState(useLab.getInitialState(), true);
  };
}

/** Shows a branch without making it the active one. */
export function viewBranch(sessionId: string, branchId: string | undefined): void {
  const { active, viewing } = useLab.getState();
  if (!branchId || branchId === active?.activeBranchId) {
    update({ viewing: undefined });
  } else if (branchId !== viewing?.branchId) {
    update({ viewing: { branchId } });
    // Until the socket has answered, nobody knows whether this is the active branch.
    if (active) fetchViewed(sessionId, branchId);
  }
}

async function fetchViewed(sessionId: string, branchId: string): Promise<void> {
  const wanted = () => useLab.getState().viewing?.branchId === branchId;
  try {
    const session = toSession(await api.session(sessionId, branchId));
    if (wanted()) update({ viewing: { branchId, session } });
  } catch (error) {
    if (!wanted()) return;
    update({ viewing: undefined });
    report(error);
  }
}

function replaceState(state: State): void {
  const { viewing, active, saving } = useLab.getState();
  const elsewhere = viewing?.branchId === state.activeBranchId ? undefined : viewing;
  const session = toSession(state);
  clearLive();
  update({ active: session, viewing: elsewhere, overBudget: undefined, offTape: undefined });
  speakOf(active);
  if (elsewhere) fetchViewed(state.sessionId, elsewhere.branchId);
  else if (active && saving === 0 && active.branchId !== state.branchId) {
    notify(`Another tab switched this session to the branch “${branchName(session, state.branchId)}”.`);
  }
}

const spendingTerms = ({ budget, selectedModel }: Session) => [budget.usd, budget.tokens, selectedModel].join();

function patchState(patch: StatePatch): void {
  const before = useLab.getState().active;
  update(({ active, saveError, overBudget, offTape }) => {
    if (!active) return {};
    const next = applyPatch(active, patch);
    return {
      active: next,
      saveError: patch.seq > active.seq ? undefined : saveError,
      offTape: patch.seq > active.seq ? undefined : offTape,
      overBudget: next.running || spendingTerms(next) !== spendingTerms(active) ? undefined : overBudget,
    };
  });
  speakOf(before);
}

function speakOf(before: Session | undefined): void {
  const { active, viewing } = useLab.getState();
  if (!active || viewing || active.branchId !== before?.branchId) return;
  for (const line of spokenNews(before, active, useView.getState().tab === "steps")) announce(line);
}

function receive(sessionId: string, message: ServerMessage): void {
  switch (message.type) {
    case "session:state":
      replaceState(message.state);
      break;
    case "state:updated":
      patchState(message.partial);
      break;
    case "session:shared":
      update({
        shared: message.access,
        asTeacher: message.asTeacher,
        people: { host: message.host, you: message.you },
        maskedKeys: message.maskedKeys,
      });
      break;
    case "session:deleted":
      connection?.close();
      forgetDrafts(sessionKey(sessionId));
      update({ gone: { title: "This session was deleted", detail: "It was removed while this page was open." } });
      break;
    case "details:hidden":
      noteHidden(message);
      break;
    case "step:start":
      clearLive();
      break;
    case "step:chunk":
      addChunk(message.chunk);
      break;
    case "step:waiting":
      setWaiting(message);
      break;
    case "error":
      if (message.code === "over_budget") update({ overBudget: message.message });
      else if (message.message !== useLab.getState().active?.halted.message) notify(message.message, "danger");
      break;
  }
}
