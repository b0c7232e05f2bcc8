#!/usr/bin/env bash
# Prints the path of a real model in GGUF form: Glassbox's default if it can be
# had, else SmolLM2, converted here. With "tools", the model is one that can
# call tools, and with "tapes" the one that the lessons were recorded from. Exits
# with status 3 when there is none.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/glassbox-test
mkdir -p "$cache"

# pin NAME reads one of the product's own constants, so that it stands in one place.
pin() {
  sed -n "s/^[[:space:]]*default$1 *= \"\(.*\)\"$/\1/p" "$here/../../internal/llm/local/file.go" | grep . ||
    { echo "internal/llm/local/file.go has no default$1." >&2; return 1; }
}
repo=$(pin Repo)
revision=$(pin Revision)
file=$(pin File)
digest=$(pin SHA256)

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d' ' -f1
}

# The functions below run as conditions, where `set -e` is off, so each step checks itself.
default_model() {
  local out=$cache/$file hub=${HF_ENDPOINT:-https://huggingface.co}
  if [ ! -f "$out" ]; then
    echo "Fetching $repo" >&2
    curl --fail --silent --show-error --location --continue-at - --connect-timeout 20 --speed-limit 1 --speed-time 60 \
      --output "$out.part" "${hub%/}/$repo/resolve/$revision/$file" || return 1
    if [ "$(sha256 <"$out.part")" != "$digest" ]; then
      echo "$file does not have its pinned SHA-256." >&2
      rm -f "$out.part"
      return 1
    fi
    mv "$out.part" "$out" || return 1
  fi
  echo "$out"
}

# smollm2 SIZE REVISION [CONVERTER OPTIONS]. A change to the converter or the template converts afresh.
smollm2() {
  local size=$1 commit=$2 recipe
  shift 2
  recipe=$({ echo "$commit"; cat "$here/convert.py" "$here/smollm2-tools.jinja"; } | sha256 | cut -c1-12)
  local dir=$cache/smollm2-$size
  local out=$dir/$recipe/smollm2-$size.gguf
  if [ ! -f "$out" ]; then
    echo "Fetching and converting SmolLM2-$size-Instruct" >&2
    rm -rf "$dir" && mkdir -p "$dir/$recipe" &&
      python3 -m venv "$cache/venv" >&2 &&
      "$cache/venv/bin/python" -m pip install --quiet --disable-pip-version-check -r "$here/requirements.txt" >&2 &&
      HF_HUB_DISABLE_PROGRESS_BARS=1 "$cache/venv/bin/python" "$here/convert.py" \
        "HuggingFaceTB/SmolLM2-$size-Instruct" "$commit" "$out" --downloads "$dir/original" "$@" >&2 &&
      rm -rf "$dir/original" || return 1
  fi
  echo "$out"
}

case ${1:-chat} in
chat) substitute=(360M a10cc1512eabd3dde888204e902eca88bddb4951) ;;
tools | tapes) substitute=(1.7B 31b70e2e869a7173562077fd711b654946d38674 --template "$here/smollm2-tools.jinja") ;;
*)
  echo "usage: $0 [chat|tools|tapes]" >&2
  exit 2
  ;;
esac

[ "${1:-}" != tapes ] || { smollm2 "${substitute[@]}"; exit; }
default_model && exit
echo "The default model could not be had. SmolLM2-${substitute[0]}-Instruct stands in for it." >&2
smollm2 "${substitute[@]}" && exit
cat >&2 <<END
################################################################################
NO REAL MODEL (${1:-chat}): neither $repo nor SmolLM2 could be had.
The errors above say why. Set HF_ENDPOINT to a mirror, or GLASSBOX_TEST_MODEL to
a GGUF file.
################################################################################
END
exit 3
