#!/bin/sh
# Builds the C++ library against this machine's PyTorch, and then checks and times a device in stages.
# Afterwards bin/mathtree is ready to train. Needs PyTorch, g++ and make; no Go and no network.
#
#   check.sh [DEVICE] [OPTION...]    cuda by default; cpu rehearses without a GPU; --help lists the options
set -eu
kit=$(dirname "$0")

(
  unset LD_PRELOAD # the stand-in is not for compilers
  export MATHTREE_NO_INSTALL=1
  echo "building the C++ library" >&2
  started=$(date +%s)
  make -s -C "$kit/cgo" -j"$(nproc)" GOTORCH=../gotorch
  echo "the build took $(($(date +%s) - started)) s" >&2
  "$kit/cgo/find-libtorch.sh" python || echo "so the stage python will fail" >&2
)
exec "$kit/bin/gpucheck" "$@"
