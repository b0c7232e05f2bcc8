#!/usr/bin/env bash
# Installs the agents and SDKs that the tests record, if need be, and prints the folder that holds them.
# `install.sh python` installs only Python's SDKs.
# No package's install script is run, so the tests start the native programs of the platform's packages.
set -euo pipefail

node_packages=(
  @anthropic-ai/claude-code@2.1.358
  @openai/codex@0.177.3
  @earendil-works/pi-coding-agent@1.10.0
  opencode-ai@1.19.5
  @google/gemini-cli@0.72.0
  acpx@0.19.1
  @anthropic-ai/sdk@1.25.0
  openai@7.79.0
  @google/genai@3.12.0
)
python_packages=(anthropic==2.25.0 openai==3.76.1 google-genai==3.12.0)

cache=${XDG_CACHE_HOME:-$HOME/.cache}/glassbox-test
dir=$cache/agents-$(echo "${node_packages[*]} ${python_packages[*]}" | cksum | cut -d' ' -f1)
if [ ! -e "$dir/python/complete" ]; then
  echo "Installing ${python_packages[*]}" >&2
  python3 -m venv --clear "$dir/python"
  "$dir/python/bin/pip" install --quiet --disable-pip-version-check --only-binary :all: "${python_packages[@]}" >&2
  touch "$dir/python/complete"
fi
if [ "${1:-}" != python ] && [ ! -e "$dir/node/complete" ]; then
  echo "Installing Node 24 from conda-forge, and ${node_packages[*]}" >&2
  rm -rf "$dir/node" "$dir/node_modules"
  micromamba create --yes --quiet --prefix "$dir/node" --override-channels --channel conda-forge nodejs=24 >&2
  PATH=$dir/node/bin:$PATH npm install --prefix "$dir" --ignore-scripts --no-audit --no-fund --loglevel=error "${node_packages[@]}" >&2
  touch "$dir/node/complete"
fi
echo "$dir"
