#!/usr/bin/env bash
# Compiles the shim, the anchor and the probe. Usage: build.sh OUT [PROCESSOR]
# CC_<processor> and CFLAGS_<processor> choose another compiler or a sysroot.
set -euo pipefail
source=$(dirname "$0")/src/main/c
processor=${2:-$(uname -m)}
out=$1/linux-${processor/_/-}
compiler=CC_$processor extra=CFLAGS_$processor
read -ra cc <<<"${!compiler:-${CC:-gcc}} ${!extra:-}"
cc+=(-std=gnu11 -D_GNU_SOURCE -O2 -Wall -Wextra -Werror -fPIC -U_FORTIFY_SOURCE -s
  "-Wl,-z,now,-z,relro,-z,noexecstack")
libraries=(-ldl -pthread)

# library NAME SOURCE...: exports only what NAME/exports.txt lists.
library() {
  local name=$1
  shift
  "${cc[@]}" -shared "-Wl,-z,defs,-z,nodelete,-Bsymbolic-functions,-soname,librocm-loader-$name.so" \
    -Wl,--version-script=<(echo "{ global: $(sed 's/$/;/' "$source/$name/exports.txt") local: *; };") \
    "$@" "${libraries[@]}" -o "$out/librocm-loader-$name.so"
}

mkdir -p "$out"
library shim "$source"/shim/*.c "$source/shim/guard_$processor.S"
library anchor -fno-builtin "$source"/anchor/*.c
"${cc[@]}" -pie "$source"/probe/*.c "${libraries[@]}" -o "$out/rocm-loader-probe"
