// The real binary and the provider double, each started afresh for every test.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const providerKey = "sk-double-0123456789abcdef";
export const token = "browser-test-token-0123456789";

/** Resolves with the process and the first loopback address that it prints after those words. */
export function launch(
  name: string,
  args: string[],
  env: NodeJS.ProcessEnv,
  after = "",
  cwd?: string,
): Promise<[ChildProcess, string]> {
  const child = spawn(fileURLToPath(new URL(`../../../bin/${name}`, import.meta.url)), args, { env, cwd });
  let output = "";
  return new Promise((resolve, reject) => {
    const read = (data: Buffer) => {
      output += data;
      const url = new RegExp(`${after}(http://127\\.0\\.0\\.1:\\d+)(?=\\D)`).exec(output)?.[1];
      if (url) resolve([child, url]);
    };
    child.stdout.on("data", read);
    // The recorder leaves standard output to the agent.
    child.stderr.on(
      "data",
      after
        ? read
        : (data) => {
            output += data;
          },
    );
    child.on("error", (error) => reject(new Error(`bin/${name} did not start. Run make test-e2e. ${error}`)));
    child.on("exit", () => reject(new Error(`bin/${name} ended early:\n${output}`)));
  });
}

export async function end(child: ChildProcess): Promise<void> {
  if (child.exitCode === null && child.signalCode === null && child.kill("SIGKILL")) await once(child, "exit");
}

/** One queued answer, as e2e/double describes it. */
export interface Reply {
  text?: string;
  reasoning?: string;
  calls?: { name: string; args: string }[];
  truncated?: boolean;
  status?: number;
  retryAfter?: string;
  error?: string;
  cut?: boolean;
  hold?: boolean;
  wordMs?: number;
}

export class Double {
  private constructor(
    private readonly child: ChildProcess,
    readonly url: string,
    /** Where each provider is served, by the variable that takes its address. */
    readonly paths: Record<string, string>,
  ) {}

  static async start(): Promise<Double> {
    const [child, url] = await launch("double", ["-addr", "127.0.0.1:0"], {});
    return new Double(child, url, await (await fetch(`${url}/control/paths`)).json());
  }

  stop = () => end(this.child);
  queue = (...replies: Reply[]) => this.control("queue", replies);
  /** Once the queue is empty, the first rule whose texts are all in a request answers it. */
  rules = (rules: { ifHolds?: string[]; reply: Reply }[]) => this.control("rules", rules);
  release = () => this.control("release", {});
  configure = (options: { window?: number; open?: boolean; llama?: boolean; noTools?: boolean; thinking?: boolean }) =>
    this.control("configure", options);

  async requests(): Promise<{ body: string; refused: string; hungUp: boolean }[]> {
    return (await fetch(`${this.url}/control/requests`)).json();
  }

  lastBody = async () => (await this.requests()).at(-1)?.body ?? "";

  private async control(name: string, body: unknown): Promise<void> {
    const response = await fetch(`${this.url}/control/${name}`, { method: "POST", body: JSON.stringify(body) });
    if (!response.ok) throw new Error(await response.text());
  }
}

/** Every provider is at the double. Ollama is at a path where nothing answers, until a test moves it. */
function providerAddresses({ url, paths }: Double): NodeJS.ProcessEnv {
  const all = Object.entries({ ...paths, OLLAMA_BASE_URL: "/no-ollama" });
  return Object.fromEntries(all.map(([variable, path]) => [variable, url + path]));
}

export class Glassbox {
  url = "";
  child?: ChildProcess;
  /** The folder to start in. */
  cwd?: string;
  readonly home = mkdtempSync(join(tmpdir(), "glassbox-browser-"));
  /** Nothing is inherited, so no key, proxy or program of the person who runs the tests is found. */
  readonly env: NodeJS.ProcessEnv;

  constructor(double: Double, overrides: NodeJS.ProcessEnv) {
    this.env = {
      GLASSBOX_HOME: this.home,
      GLASSBOX_TOKEN: token,
      GLASSBOX_ALLOWED_HOSTS: "classroom.test",
      ANTHROPIC_API_KEY: providerKey,
      ...providerAddresses(double),
      GLASSBOX_WEATHER_URL: double.url,
      GLASSBOX_GEOCODING_URL: double.url,
      GLASSBOX_LLAMA_RELEASES_URL: double.url,
      GLASSBOX_LLAMA_SOURCE: "release",
      HF_ENDPOINT: double.url,
      ...overrides,
    };
  }

  /** A second start uses the first one's port. */
  async start(): Promise<void> {
    const addr = this.url ? new URL(this.url).host : "127.0.0.1:0";
    [this.child, this.url] = await launch("glassbox", ["serve", "--addr", addr, "--no-open"], this.env, "", this.cwd);
  }

  async kill(): Promise<void> {
    if (this.child) await end(this.child);
  }

  async restartWith(env: NodeJS.ProcessEnv): Promise<void> {
    await this.kill();
    Object.assign(this.env, env);
    await this.start();
  }

  async remove(): Promise<void> {
    await this.kill();
    rmSync(this.home, { recursive: true, force: true });
  }

  async api(method: string, path: string, body?: string) {
    const response = await fetch(this.url + path, { method, body, headers: { Authorization: `Bearer ${token}` } });
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    return response.status === 204 ? undefined : response.json();
  }
}
