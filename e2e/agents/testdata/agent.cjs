// An agent with one tool on an official SDK, which streams: agent.cjs API MODEL TASK.
const { readFileSync } = require("node:fs");

const [api, model, task] = process.argv.slice(2);
const system = "Answer briefly.";
const tool = { name: "read", description: "Reads a file." };
const schema = { type: "object", properties: { path: { type: "string" } }, required: ["path"] };
const read = ({ path }) => readFileSync(path, "utf8");

const agents = {
  async messages() {
    const client = new (require("@anthropic-ai/sdk").Anthropic)();
    const messages = [{ role: "user", content: task }];
    for (;;) {
      const tools = [{ ...tool, input_schema: schema }];
      const { content } = await client.messages.stream({ model, max_tokens: 4000, system, tools, messages }).finalMessage();
      const calls = content.filter((block) => block.type === "tool_use");
      if (calls.length === 0) return content.at(-1).text;
      const results = calls.map((c) => ({ type: "tool_result", tool_use_id: c.id, content: read(c.input) }));
      messages.push({ role: "assistant", content }, { role: "user", content: results });
    }
  },

  async chat() {
    const client = new (require("openai").OpenAI)();
    const messages = [{ role: "system", content: system }, { role: "user", content: task }];
    for (;;) {
      const tools = [{ type: "function", function: { ...tool, parameters: schema } }];
      const { content, tool_calls } = await client.chat.completions.stream({ model, tools, messages }).finalMessage();
      if (!tool_calls?.length) return content;
      const results = tool_calls.map((c) => ({ role: "tool", tool_call_id: c.id, content: read(JSON.parse(c.function.arguments)) }));
      messages.push({ role: "assistant", content, tool_calls }, ...results);
    }
  },

  async responses() {
    const client = new (require("openai").OpenAI)();
    const input = [{ role: "user", content: task }];
    for (;;) {
      const tools = [{ type: "function", ...tool, parameters: schema, strict: false }];
      const stream = client.responses.stream({ model, instructions: system, tools, input, store: false, include: ["reasoning.encrypted_content"] });
      const output = [];
      stream.on("response.output_item.done", ({ item }) => output.push(structuredClone(item)));
      await stream.done();
      const calls = output.filter((item) => item.type === "function_call");
      if (calls.length === 0) return output.at(-1).content[0].text;
      input.push(...output, ...calls.map((c) => ({ type: "function_call_output", call_id: c.call_id, output: read(JSON.parse(c.arguments)) })));
    }
  },

  async gemini() {
    const client = new (require("@google/genai").GoogleGenAI)({});
    const config = { systemInstruction: system, tools: [{ functionDeclarations: [{ ...tool, parametersJsonSchema: schema }] }] };
    const contents = [{ role: "user", parts: [{ text: task }] }];
    for (;;) {
      const parts = [];
      for await (const chunk of await client.models.generateContentStream({ model, contents, config })) {
        parts.push(...(chunk.candidates?.[0].content.parts ?? []).filter((part) => part.text !== ""));
      }
      const calls = parts.flatMap((part) => part.functionCall ?? []);
      if (calls.length === 0) return parts.map((part) => part.text).join("");
      const results = calls.map(({ id, name, args }) => ({ functionResponse: { id, name, response: { output: read(args) } } }));
      contents.push({ role: "model", parts }, { role: "user", parts: results });
    }
  },
};

agents[api]().then(console.log);
