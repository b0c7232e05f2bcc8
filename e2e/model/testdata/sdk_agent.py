"""Says each argument in turn to a model through OpenAI's SDK, and prints each answer as a line."""

import sys

import openai

client, history = openai.OpenAI(), []
for text in sys.argv[1:]:
    history.append({"role": "user", "content": text})
    stream = client.chat.completions.create(model="local", messages=history, temperature=0, max_tokens=32, stream=True)
    answer = "".join(chunk.choices[0].delta.content or "" for chunk in stream if chunk.choices)
    history.append({"role": "assistant", "content": answer})
    print(" ".join(answer.split()))
