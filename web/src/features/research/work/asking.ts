import { createStore } from "zustand";
import { type Fault, toFault } from "@/lib/api";
import { announce } from "@/lib/notify";
import { forSpeech } from "@/lib/speech";
import type { GuideEvent, GuideReply } from "@/lib/wire.gen";
import type { Following } from "../api";

export interface AskState {
  /** Set for as long as the guide is at work. */
  progress?: GuideEvent;
  reply?: GuideReply;
  error?: Fault;
}

/** One question to the guide at a time, which can be followed and stopped. */
export class Asking {
  readonly store = createStore<AskState>(() => ({}));
  private controller?: AbortController;

  /** Reports whether a reply came. */
  async run(ask: (following: Following) => Promise<GuideReply>): Promise<boolean> {
    if (this.controller) return false;
    this.controller = new AbortController();
    const { signal } = this.controller;
    this.store.setState({ progress: { type: "progress", stage: "waiting" }, error: undefined });
    try {
      const reply = await ask({ signal, onProgress: (progress) => this.store.setState({ progress }) });
      this.store.setState({ reply });
      announce(`The guide has replied. ${forSpeech(reply.reply, "The rest is on the page.")}`);
      return true;
    } catch (error) {
      const fault = signal.aborted ? undefined : toFault(error);
      if (fault?.code !== "flagged") this.store.setState({ error: fault });
      return false;
    } finally {
      this.controller = undefined;
      this.store.setState({ progress: undefined });
    }
  }

  stop = () => this.controller?.abort();
}
