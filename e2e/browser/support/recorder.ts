// The recorder, and someone else's agent that calls through it.
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { type Double, end, type Glassbox, launch, providerKey } from "./programs";

interface Block {
  type: string;
  [field: string]: unknown;
}

export class Recorder {
  private constructor(
    private readonly child: ChildProcess,
    readonly url: string,
  ) {}

  /** It shares the lab's data folder, and is a process of its own. */
  static async start(glassbox: Glassbox, double: Double): Promise<Recorder> {
    const args = ["record", "--listen", "127.0.0.1:0", "--upstream", double.url];
    return new Recorder(...(await launch("glassbox", args, glassbox.env, "base URL to ")));
  }

  interrupt = () => Promise.all([once(this.child, "exit"), this.child.kill("SIGINT")]);
  kill = () => end(this.child);
}

/** Keeps its own history and resends all of it with each call, as real agents do. */
export class Agent {
  private readonly messages: { role: string; content: Block[] }[] = [];

  constructor(
    private readonly url: string,
    private readonly setup: { system: string; tools?: object[]; cache_control?: object },
  ) {}

  say = (text: string) => this.call({ type: "text", text });

  /** Gives the result of the tool that the last reply asked for. */
  answer(content: string): Promise<Block[]> {
    const asked = this.messages.at(-1)?.content.find(({ type }) => type === "tool_use");
    return this.call({ type: "tool_result", tool_use_id: asked?.id, content });
  }

  async call(...content: Block[]): Promise<Block[]> {
    this.messages.push({ role: "user", content });
    const response = await fetch(`${this.url}/v1/messages`, {
      method: "POST",
      headers: { "x-api-key": providerKey, "anthropic-version": "2023-06-01", "content-type": "application/json" },
      body: JSON.stringify({ model: "claude-sonnet-5-5", max_tokens: 1000, ...this.setup, messages: this.messages }),
    });
    const body = await response.text();
    if (!response.ok) throw new Error(body);
    const reply: Block[] = JSON.parse(body).content;
    this.messages.push({ role: "assistant", content: reply });
    return reply;
  }
}
