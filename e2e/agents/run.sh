#!/usr/bin/env bash
# Runs this folder's tests against bin/glassbox, in a network namespace that has only loopback. Arguments go to `go test`.
set -euo pipefail

cd "$(dirname "$0")/../.."
if [ "$(uname)" != Linux ]; then
  echo "These tests run other people's agents, and need Linux to keep them off the network." >&2
  exit 3
fi
GLASSBOX_TEST_AGENTS=$(e2e/agents/install.sh)
export GLASSBOX_TEST_AGENTS GLASSBOX_TEST_BINARY=${GLASSBOX_TEST_BINARY:-$PWD/bin/glassbox}
exec go test -trimpath -tags agents -count=1 -v -timeout 30m \
  -exec "unshare --map-root-user --net sh -c 'ip link set lo up && exec \"\$0\" \"\$@\"'" ./e2e/agents "$@"
