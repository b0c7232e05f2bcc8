"""An agent with one tool on an official SDK, which does not stream: agent.py API MODEL TASK."""

import json
import sys
from pathlib import Path

api, model, task = sys.argv[1:]
SYSTEM = "Answer briefly."
TOOL = {"name": "read", "description": "Reads a file."}
SCHEMA = {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]}


def read(path):
    return Path(path).read_text()


def messages():
    import anthropic

    client, history = anthropic.Anthropic(), [{"role": "user", "content": task}]
    while True:
        reply = client.messages.create(model=model, max_tokens=4000, system=SYSTEM, tools=[{**TOOL, "input_schema": SCHEMA}], messages=history)
        calls = [b for b in reply.content if b.type == "tool_use"]
        if not calls:
            return reply.content[-1].text
        results = [{"type": "tool_result", "tool_use_id": c.id, "content": read(**c.input)} for c in calls]
        history += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]


def chat():
    import openai

    client, history = openai.OpenAI(), [{"role": "system", "content": SYSTEM}, {"role": "user", "content": task}]
    while True:
        tools = [{"type": "function", "function": {**TOOL, "parameters": SCHEMA}}]
        reply = client.chat.completions.create(model=model, tools=tools, messages=history).choices[0].message
        if not reply.tool_calls:
            return reply.content
        history.append(reply)
        history += [{"role": "tool", "tool_call_id": c.id, "content": read(**json.loads(c.function.arguments))} for c in reply.tool_calls]


def responses():
    """Leaves the history at the provider."""
    import openai

    client, new, earlier = openai.OpenAI(), task, {}
    while True:
        tools = [{"type": "function", **TOOL, "parameters": SCHEMA, "strict": False}]
        reply = client.responses.create(model=model, instructions=SYSTEM, tools=tools, input=new, **earlier)
        calls = [item for item in reply.output if item.type == "function_call"]
        if not calls:
            return reply.output_text
        new = [{"type": "function_call_output", "call_id": c.call_id, "output": read(**json.loads(c.arguments))} for c in calls]
        earlier = {"previous_response_id": reply.id}


def gemini():
    from google import genai

    client = genai.Client()
    history = [{"role": "user", "parts": [{"text": task}]}]
    config = {"system_instruction": SYSTEM, "tools": [{"function_declarations": [{**TOOL, "parameters_json_schema": SCHEMA}]}]}
    while True:
        reply = client.models.generate_content(model=model, contents=history, config=config)
        if not reply.function_calls:
            return reply.text
        results = [{"function_response": {"id": c.id, "name": c.name, "response": {"output": read(**c.args)}}} for c in reply.function_calls]
        history += [reply.candidates[0].content, {"role": "user", "parts": results}]


print({"messages": messages, "chat": chat, "responses": responses, "gemini": gemini}[api]())
