# Sourced from the project's root. It sets GLASSBOX_LLAMA_SERVER.

# server PROGRAM PACKAGE VERSION VARIABLE prints the program's path, installing it if need be.
server() {
  command -v "$1" && return
  local spec=$2=$3 dir=${XDG_CACHE_HOME:-$HOME/.cache}/glassbox-test/$2-$3
  if ! "$dir/bin/$1" --help >/dev/null 2>&1; then
    echo "Installing $2 $3 from conda-forge" >&2
    [ "$(uname)" = Darwin ] || spec+="=cpu*"
    rm -rf "$dir"
    if ! micromamba create --yes --quiet --prefix "$dir" --override-channels --channel conda-forge "$spec" >&2; then
      cat >&2 <<END
################################################################################
NO REAL MODEL: there is no $1. Put it or micromamba on PATH, or set
$4.
################################################################################
END
      return 3
    fi
  fi
  echo "$dir/bin/$1"
}

build=$(sed -n 's/^const Build = "\(.*\)"$/\1/p' internal/llm/local/llamacpp/llamacpp.go)
GLASSBOX_LLAMA_SERVER=${GLASSBOX_LLAMA_SERVER:-$(server llama-server llama.cpp "$build" GLASSBOX_LLAMA_SERVER)}
