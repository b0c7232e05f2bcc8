#!/usr/bin/env bash
# Records the lessons' tapes from a real model in llama-server. It asks only for
# what they lack, so it can be stopped and run again; ANEW=1 deletes them first.
# TAPE_MODEL is a GGUF file that can call tools, and TAPE_NAME what learners read
# as its name. Another name than the tapes' own starts them anew too.
set -euo pipefail

cd "$(dirname "$0")/../.."
source e2e/model/server.sh

file=${TAPE_MODEL:-$(e2e/model/fetch.sh tapes)}
name=${TAPE_NAME:-$(basename "$file" .gguf)}
[ -n "${TAPE_MODEL:-}" ] || name=SmolLM2-1.7B-Instruct
[ -z "${ANEW:-}" ] || rm -f internal/llm/recorded/tapes/*.json.gz

log=$(mktemp)
"$GLASSBOX_LLAMA_SERVER" -m "$file" --alias "$name" --host 127.0.0.1 --port 0 -c 2048 -np 1 --jinja --offline --no-ui >"$log" 2>&1 &
server=$!
trap 'kill $server 2>/dev/null; rm -f "$log"' EXIT
until url=$(grep -om1 'listening on http://[0-9.:]*' "$log") && curl --fail --silent --output /dev/null "${url#listening on }/health"; do
  kill -0 $server 2>/dev/null || { cat "$log" >&2; exit 1; }
  sleep 1
done

go test ./internal/feature/lesson -count=1 -v -timeout 0 -run TestRecordTapes -record "${url#listening on }/v1" -model "$name"
go test ./internal/feature/lesson -count=1 -run Tape
