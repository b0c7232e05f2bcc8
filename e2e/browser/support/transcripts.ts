// Sessions of any length, in the records that Claude Code writes when it keeps no requests.
import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";

interface Options {
  id: string;
  project?: string;
  task: string;
  steps: number;
}

/** It is compacted before every 500th step, and its cache expires before every 300th. A longer one begins with a shorter. */
export function transcript({ id, project = "/work/shop", task, steps }: Options): string {
  const lines: string[] = [];
  let [time, cached, parentUuid] = [Date.UTC(2026, 2, 2, 9), 0, null as string | null];
  const add = (record: object) => {
    const uuid = `${id}-${lines.length}`;
    time += 1500;
    lines.push(JSON.stringify({ parentUuid, uuid, sessionId: id, cwd: project, timestamp: new Date(time), ...record }));
    parentUuid = uuid;
  };
  const user = (content: unknown, more = {}) => add({ type: "user", message: { role: "user", content }, ...more });
  user(task);
  let size = 14_000;
  for (let n = 1; n <= steps; n++) {
    if (n % 500 === 0 && n < 2000) {
      add({ type: "system", subtype: "compact_boundary", parentUuid: null, logicalParentUuid: parentUuid });
      user(`So far ${n - 1} files were read.`, { isCompactSummary: true });
      [size, cached] = [14_050, 14_000];
    } else if (n % 300 === 0) {
      cached = 0;
    }
    const call = { type: "tool_use", id: `toolu_${n}`, name: "Read", input: { file_path: `${project}/f${n}.go` } };
    const usage = {
      input_tokens: 0,
      cache_read_input_tokens: cached,
      cache_creation_input_tokens: size - cached,
      output_tokens: 40,
    };
    const content = [{ type: "text", text: `Now for **file ${n}**.` }, call];
    const reply = { id: `msg_${id}_${n}`, role: "assistant", model: "claude-sonnet-5-5", stop_reason: "tool_use" };
    add({ type: "assistant", message: { ...reply, content, usage } });
    if (n % 300 === 299) time += 3 * 3600_000;
    user([{ type: "tool_result", tool_use_id: call.id, content: `func f${n}() {}\n`.repeat(40) }]);
    [cached, size] = [size, size + 330];
  }
  return `${lines.join("\n")}\n`;
}

/** Puts one where Claude Code would, under CLAUDE_CONFIG_DIR, and gives its path. */
export function leave(folder: string, options: Options, changed = new Date()): string {
  const project = join(folder, "projects", (options.project ?? "/work/shop").replace(/[^a-z0-9]/gi, "-"));
  const path = join(project, `${options.id}.jsonl`);
  mkdirSync(project, { recursive: true });
  writeFileSync(path, transcript(options));
  utimesSync(path, changed, changed);
  return path;
}
