#!/usr/bin/env bash
# Compiles the simulated driver, and what `rocm-loader run` needs, into OUT/linux-ARCH/: for this
# machine, and for any other architecture that has a compiler in CC_x86_64 or CC_aarch64.
# CFLAGS_ARCH adds flags.
set -euo pipefail
out=${1:?usage: build.sh OUT}
here=$(dirname "$0")

# It enters a link-map namespace, and only glibc has those.
getconf GNU_LIBC_VERSION &>/dev/null || exit 0

for arch in x86_64 aarch64; do
  cc_variable=CC_$arch
  flags_variable=CFLAGS_$arch
  cc=${!cc_variable:-}
  flags=${!flags_variable:-}
  if [[ -z $cc ]]; then
    [[ $arch == "$(uname -m)" ]] || continue
    cc=${CC:-gcc}
    flags="${CFLAGS:-} ${LDFLAGS:-} $flags"
  fi
  read -ra compiler <<<"$cc $flags"
  folder=$out/linux-${arch/_/-}
  mkdir -p "$folder"
  # Fortified headers define open() inline, and this library defines it too.
  compiler+=(-std=gnu11 -O2 -Wall -Wextra -Werror -D_GNU_SOURCE -U_FORTIFY_SOURCE -fPIC -s)
  compiler+=(-fvisibility=hidden "-Wl,-z,now,-z,noexecstack")
  library=(-shared "-Wl,-z,defs,-z,nodelete" -pthread -ldl)
  "${compiler[@]}" "$here"/*.c -o "$folder/librocm-simulator.so" "${library[@]}" \
    -Wl,--version-script="$here/exports.map",-soname,librocm-simulator.so
  "${compiler[@]}" "$here"/guest/*.c -o "$folder/librocm-guest.so" "${library[@]}"
  "${compiler[@]}" -pie "$here"/run/*.c -o "$folder/rocm-run"
done
