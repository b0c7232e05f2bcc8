#!/usr/bin/env bash
# Walks bin/glassbox in Firefox and WebKitGTK, on a screen of their own and a network of loopback alone.
# Arguments go to Playwright's test runner, such as --project webkit-upright.
set -euo pipefail
cd "$(dirname "$0")"

packages=()
command -v firefox-esr >/dev/null || packages+=(firefox-esr)
command -v WebKitWebDriver >/dev/null || packages+=(webkit2gtk-driver)
command -v xvfb-run >/dev/null || packages+=(xvfb)
command -v xauth >/dev/null || packages+=(xauth)
command -v ip >/dev/null || packages+=(iproute2)
if ((${#packages[@]})); then
  echo "These tests need Linux and these Debian packages: apt-get install ${packages[*]}" >&2
  exit 3
fi

gecko=${XDG_CACHE_HOME:-$HOME/.cache}/glassbox-test/geckodriver
PATH=$PATH:$gecko/bin
if ! command -v geckodriver >/dev/null; then
  if ! command -v micromamba >/dev/null; then
    echo "These tests need geckodriver on PATH (cargo install geckodriver), or micromamba to install it." >&2
    exit 3
  fi
  micromamba create --yes --quiet --prefix "$gecko" --override-channels --channel conda-forge geckodriver
fi
[ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund --loglevel=error

# Browsers trust all of 127.0.0.0/8, so loopback gets a second address to be a school's plain HTTP.
export GLASSBOX_LAN_ADDRESS=192.168.77.1
exec unshare --map-root-user --net sh -ec '
  ip link set lo up
  ip address add "$GLASSBOX_LAN_ADDRESS" dev lo
  exec xvfb-run --auto-servernum --server-args "-screen 0 1600x1400x24" ../../node_modules/.bin/playwright test "$@"
' sh "$@"
