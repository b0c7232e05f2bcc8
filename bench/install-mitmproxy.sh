#!/usr/bin/env bash
# Prints the command that starts mitmproxy, which glassbox record is measured against, installing it if need be.
set -euo pipefail

version=12.3.1
dir=${XDG_CACHE_HOME:-$HOME/.cache}/glassbox-test/mitmproxy-$version
if [ ! -x "$dir/bin/mitmdump" ]; then
  echo "Installing Python 3.13 from conda-forge, and mitmproxy $version" >&2
  rm -rf "$dir"
  micromamba create --yes --quiet --prefix "$dir" --override-channels --channel conda-forge python=3.13 pip >&2
  "$dir/bin/python" -m pip install --quiet --only-binary :all: "mitmproxy==$version" >&2
fi
echo "$dir/bin/mitmdump"
