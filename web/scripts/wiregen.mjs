// Writes the TypeScript wire types and the API reference from the Go code. With --check it only says whether they are stale.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

const root = new URL("../../", import.meta.url);

const { schema, reference } = JSON.parse(
  execFileSync("go", ["run", "./cmd/wiregen"], {
    cwd: root,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  }),
);
const types = await compile(schema, "Wire", {
  bannerComment: "// Code generated from the Go wire types by `make gen`. DO NOT EDIT.",
  additionalProperties: false,
});

for (const [path, text] of [
  ["web/src/lib/wire.gen.ts", types.replaceAll(/\/\*\*\n *\* (.*)\n *\*\//g, "/** $1 */")],
  ["docs/reference/api.md", reference],
]) {
  const target = new URL(path, root);
  if (!process.argv.includes("--check")) {
    writeFileSync(target, text);
  } else if (readFileSync(target, "utf8").replaceAll("\r\n", "\n") !== text) {
    console.error(`${path} does not match the Go code. Run \`make gen\`.`);
    process.exitCode = 1;
  }
}
