import { Fault } from "@/lib/api";
import { newId } from "@/lib/browser";
import { byteLength } from "@/lib/format";
import type { Command, ServerMessage } from "@/lib/wire.gen";

export type Link = "connecting" | "open" | "lost";

export interface Listener {
  /** Every message but the answers to commands. */
  message(message: ServerMessage): void;
  link(link: Link): void;
  /** The socket did not open at all. A browser never says why. */
  unreachable(): void;
  /** The server will not give this session. The connection has ended. */
  refused(fault: Fault): void;
}

const textLimit = 2 * 1024 * 1024;
const closedTooBig = 1009;
const lastingRefusals = ["not_found", "forbidden", "bad_request"];

const tooLarge = () =>
  new Fault("too_large", "That text is over the limit of 2 MiB. Shorten it, or attach it as a file.");

/**
 * A socket that stays joined to one session. After each reconnection the server sends the whole state again,
 * and unanswered commands go again with the same id and content, which the server applies only once.
 */
export class Connection {
  private socket?: WebSocket;
  private joinId = "";
  private joined = false;
  private closed = false;
  private failures = 0;
  private timer?: ReturnType<typeof setTimeout>;
  private readonly pending = new Map<string, { frame: string; resolve(): void; reject(fault: Fault): void }>();

  constructor(
    private readonly url: string,
    private readonly sessionId: string,
    private readonly listener: Listener,
  ) {
    this.reconnect();
  }

  /** Resolves when the command's effect is on disk, however many reconnections that takes. */
  send(command: Command): Promise<void> {
    const texts = [
      "content" in command && command.content,
      "instructions" in command && command.instructions,
      "result" in command && command.result,
    ];
    if (texts.some((text) => text && byteLength(text) > textLimit)) return Promise.reject(tooLarge());
    const id = command.id ?? newId();
    const frame = JSON.stringify({ ...command, id });
    return new Promise((resolve, reject) => {
      this.pending.set(id, { frame, resolve, reject });
      if (this.closed) this.close();
      else if (this.joined) this.socket?.send(frame);
    });
  }

  /** Tries at once, without waiting for the next attempt. */
  reconnect(): void {
    if (this.closed) return;
    this.drop();
    const socket = new WebSocket(this.url);
    this.socket = socket;
    let opened = false;
    socket.onopen = () => {
      opened = true;
      this.joinId = newId();
      socket.send(
        JSON.stringify({ type: "session:join", id: this.joinId, sessionId: this.sessionId } satisfies Command),
      );
    };
    socket.onmessage = (event) => this.receive(JSON.parse(event.data));
    socket.onclose = (event) => {
      // Sending the same frame again would only close the next socket too.
      if (event.code === closedTooBig) this.rejectAll(tooLarge());
      if (!opened) this.listener.unreachable();
      this.retryLater();
    };
  }

  close(): void {
    this.closed = true;
    this.drop();
    this.rejectAll(new Fault("left", "The session was closed before Glassbox answered."));
  }

  private receive(message: ServerMessage): void {
    if (message.type !== "ack" && message.type !== "error") {
      this.listener.message(message);
      return;
    }
    const fault = message.type === "error" ? new Fault(message.code, message.message) : undefined;
    if (message.id === this.joinId) {
      this.finishJoin(fault);
    } else if (message.id) {
      const waiter = this.pending.get(message.id);
      this.pending.delete(message.id);
      if (fault) waiter?.reject(fault);
      else waiter?.resolve();
    } else {
      this.listener.message(message);
    }
  }

  private finishJoin(fault?: Fault): void {
    if (!fault) {
      this.joined = true;
      this.failures = 0;
      for (const { frame } of this.pending.values()) this.socket?.send(frame);
      this.listener.link("open");
    } else if (lastingRefusals.includes(fault.code)) {
      this.close();
      this.listener.refused(fault);
    } else {
      this.retryLater();
    }
  }

  private retryLater(): void {
    this.drop();
    this.listener.link("lost");
    const wait = Math.min(5000, 250 * 2 ** this.failures++);
    this.timer = setTimeout(() => this.reconnect(), wait * (0.75 + Math.random() / 2));
  }

  private drop(): void {
    clearTimeout(this.timer);
    this.joined = false;
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = undefined;
  }

  private rejectAll(fault: Fault): void {
    for (const waiter of this.pending.values()) waiter.reject(fault);
    this.pending.clear();
  }
}
