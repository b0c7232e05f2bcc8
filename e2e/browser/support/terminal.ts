// The coding agent, as a person would start it in a project's folder.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify, stripVTControlCharacters } from "node:util";
import { expect } from "@playwright/test";
import type { Glassbox } from "./programs";

const program = fileURLToPath(new URL("../../../bin/glassbox", import.meta.url));

// Node has no pseudo-terminal of its own, and Python's library does.
const inTerminal = [
  "-c",
  "import pty, sys; pty.spawn(sys.argv[1:])",
  "sh",
  "-c",
  'stty cols 160 rows 40; exec "$@"',
  "sh",
];

export class Project {
  readonly dir = mkdtempSync(join(tmpdir(), "glassbox-project-"));
  private readonly options;
  private readonly stops: (() => Promise<unknown>)[] = [];

  constructor(glassbox: Glassbox) {
    // With no display and BROWSER set to a program that does nothing, /lab opens no window.
    const env = { ...glassbox.env, PATH: process.env.PATH, TERM: "xterm-256color", BROWSER: "true" };
    this.options = { cwd: this.dir, env };
  }

  write = (name: string, text: string) => writeFileSync(join(this.dir, name), text);
  read = (name: string) => readFileSync(join(this.dir, name), "utf8");
  run = (...args: string[]) => promisify(execFile)(program, ["run", ...args], this.options);

  /** Runs any command to its end, whatever its status. */
  command = (...args: string[]) =>
    new Promise<{ status: unknown; output: string }>((resolve) =>
      execFile(program, args, this.options, (error, out, log) =>
        resolve({ status: error?.code ?? 0, output: out + log }),
      ),
    );

  /** Starts glassbox code in a pseudo-terminal. */
  code(...args: string[]) {
    const child = spawn("python3", [...inTerminal, program, "code", ...args], this.options);
    const ended = once(child, "exit");
    this.stops.push(() => Promise.all([child.kill(), ended]));
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (data) => {
      output += data;
    });
    const screen = () => stripVTControlCharacters(output);
    const shows = (text: string | RegExp) => expect.poll(screen).toMatch(text);
    return { screen, shows, type: (keys: string) => child.stdin.write(keys), ended };
  }

  async remove(): Promise<void> {
    await Promise.all(this.stops.map((stop) => stop()));
    rmSync(this.dir, { recursive: true, force: true });
  }
}
