#!/usr/bin/env bash
# The tools cache, and the checks for what a build needs. Sourced by the other scripts.

export ROCM_LOADER_TOOLS=${ROCM_LOADER_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/rocm-loader-tools}

# install_conda NAME ARGUMENT...: a conda-forge environment in $ROCM_LOADER_TOOLS/NAME.
install_conda() {
  local prefix=$ROCM_LOADER_TOOLS/$1 conda
  shift
  # The stamp is written last, so an interrupted install is done again.
  [[ $(cat "$prefix/.installed" 2>/dev/null) == "$*" ]] && return
  conda=$(type -P micromamba mamba conda | head -n 1) || true
  [[ -n $conda ]] || return 1
  echo "Installing $* into $prefix" >&2
  rm -rf "$prefix"
  mkdir -p "$ROCM_LOADER_TOOLS"
  "$conda" create -y -q -p "$prefix" --override-channels -c conda-forge "$@" >&2 || return 1
  echo "$*" >"$prefix/.installed"
}

# Prints the home of a JDK 22 or later, from the places where Maven's toolchain plugin looks.
find_jdk() {
  local home major on_path
  on_path=$(readlink -f "$(command -v javac)" 2>/dev/null) || true
  for home in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* /usr/java/* /opt/java/* \
    "$HOME"/.sdkman/candidates/java/* "$HOME"/.jdks/*; do
    [[ -x $home/bin/javac ]] || continue
    major=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$home/release" 2>/dev/null)
    if ((${major:-0} >= 22)); then
      echo "$home"
      return
    fi
  done
  return 1
}

# Sets JDK, or exits saying how to get each missing tool.
require_build_tools() {
  local missing=()
  # shellcheck disable=SC2034 # for the script that sources this one
  JDK=$(find_jdk) || missing+=("A JDK 22 or later: install Temurin 25 from https://adoptium.net, or run
    'micromamba create -n jdk -c conda-forge openjdk=25'. Then set JAVA_HOME to it.")
  command -v mvn >/dev/null ||
    missing+=("Maven: 'apt-get install maven', 'dnf install maven', or https://maven.apache.org.")
  command -v gcc >/dev/null ||
    missing+=("gcc: 'apt-get install gcc libc6-dev' or 'dnf install gcc'.")
  ((${#missing[@]})) || return 0
  echo "The build needs:" >&2
  printf '  %s\n' "${missing[@]}" >&2
  exit 1
}
