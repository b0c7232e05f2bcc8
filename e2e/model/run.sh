#!/usr/bin/env bash
# Runs the tests that need a real model: this folder's against bin/glassbox and
# llama-server, and the codecs against llama-server and Ollama. Arguments go to
# `go test`. Exits with status 3 when a server or a model could not be had, so
# that nothing was tested.
set -euo pipefail

cd "$(dirname "$0")/../.."
export GLASSBOX_TEST_BINARY=${GLASSBOX_TEST_BINARY:-$PWD/bin/glassbox}

source e2e/model/server.sh
GLASSBOX_TEST_OLLAMA=${GLASSBOX_TEST_OLLAMA:-$(server ollama ollama 0.24.0 GLASSBOX_TEST_OLLAMA)}

if [ -z "${GLASSBOX_TEST_MODEL:-}" ]; then
  GLASSBOX_TEST_MODEL=$(e2e/model/fetch.sh chat)
  # Without a model for tools the rest still runs, and the tool test says that it was skipped.
  GLASSBOX_TEST_TOOL_MODEL=${GLASSBOX_TEST_TOOL_MODEL:-$(e2e/model/fetch.sh tools || true)}
fi
export GLASSBOX_LLAMA_SERVER GLASSBOX_TEST_OLLAMA GLASSBOX_TEST_MODEL
export GLASSBOX_TEST_TOOL_MODEL=${GLASSBOX_TEST_TOOL_MODEL:-$GLASSBOX_TEST_MODEL}

printf 'Servers: %s, %s\nModel: %s\nModel for tools: %s\n' "$GLASSBOX_LLAMA_SERVER" "$GLASSBOX_TEST_OLLAMA" "$GLASSBOX_TEST_MODEL" "$GLASSBOX_TEST_TOOL_MODEL"
# One package at a time, since each runs a model.
exec go test -tags model -p 1 -count=1 -v -timeout 60m ./internal/llm/provider ./e2e/model "$@"
