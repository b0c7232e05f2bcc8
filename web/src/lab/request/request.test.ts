import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { curlCommand } from "./curl";
import { segment, toBlocks } from "./segments";

describe("segments", () => {
  const [head, card, tail] = [
    '{"note":"é, {[\\"","messages":[{"content":[',
    '{"text":"日本語 🙂 \\\\"}',
    ']}],"stream":true}',
  ];
  const body = head + card + tail;
  const start = Buffer.byteLength(head);
  const segments = segment(body, [{ source: "c1", start, end: start + Buffer.byteLength(card) }]);

  test("spans count bytes, not characters", () => {
    expect(segments.map((part) => [part.source, part.text])).toEqual([
      [undefined, head],
      ["c1", card],
      [undefined, tail],
    ]);
  });

  test("line breaks fall outside strings and change no character", () => {
    const lines = toBlocks(segments).map((block) => block.text);
    expect(lines).toEqual([
      "{",
      '"note":"é, {[\\"",',
      '"messages":[',
      '{"content":[',
      card,
      "]}",
      "],",
      '"stream":true',
      "}",
    ]);
    expect(lines.join("")).toBe(body);
  });
});

describe.skipIf(process.platform === "win32")("copy as curl", () => {
  const endpoint = {
    url: "http://127.0.0.1/v1?a=1&b='$(x)'",
    headers: [{ name: "Authorization", value: "Bearer ", keyVariable: "SOME_API_KEY" }],
  };
  // A shell function in curl's place prints what curl would be given.
  const run = (body: string, curl: string) =>
    execFileSync("sh", {
      input: `curl() { ${curl}; }\n${curlCommand(endpoint, body)}`,
      env: { PATH: process.env.PATH, SOME_API_KEY: "k e*y" },
      encoding: "utf8",
    });

  test.each([
    ["quotes and expansions", `{"a":"it's $HOME \`id\` $(id) !! \\n \\\\ %s %d"}`],
    ["control characters", '{"a":"\u007f\u009b\t\r"}\n\n'],
    ["other scripts", '{"a":"日本語 🙂"}'],
    ["more than one argument may hold", `{"a":"${"x'".repeat(150_000)}"}`],
  ])("a body with %s arrives unchanged", (_, body) => {
    expect(run(body, "cat")).toBe(body);
    expect(curlCommand(endpoint, body)).not.toMatch(/[^\P{Cc}\n]/u);
  });

  test("the address stays text, and the key comes from its variable", () => {
    const args = run("{}", `cat >/dev/null; printf '%s\\n' "$@"`).split("\n");
    expect(args).toEqual(expect.arrayContaining([endpoint.url, "Authorization: Bearer k e*y"]));
  });
});
