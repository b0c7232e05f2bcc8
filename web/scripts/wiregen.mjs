// Writes the TypeScript wire types from the Go structs. With --check it only says whether they are stale.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

const root = new URL("../../", import.meta.url);
const target = new URL("web/src/lib/wire.gen.ts", root);

const schema = execFileSync("go", ["run", "./cmd/wiregen"], {
  cwd: root,
  encoding: "utf8",
  stdio: ["ignore", "pipe", "inherit"],
});
const types = await compile(JSON.parse(schema), "Wire", {
  bannerComment: "// Code generated from internal/core/wire by `npm run gen`. DO NOT EDIT.",
  additionalProperties: false,
});

if (!process.argv.includes("--check")) {
  writeFileSync(target, types);
} else if (readFileSync(target, "utf8").replaceAll("\r\n", "\n") !== types) {
  console.error("web/src/lib/wire.gen.ts does not match the Go wire types. Run `npm run gen`.");
  process.exitCode = 1;
}
