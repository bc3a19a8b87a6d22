#!/bin/sh
# Builds the GPU kit against PyTorch's CUDA wheel, as a GPU node would, and checks all that needs no GPU.
#
#   against-wheel.sh KIT.tar.gz [OPTION...]    the options are those of check.sh
set -eu

version=2.11.0
venv=${MATHTREE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/mathtree}/torch-$version-cuda
if [ ! -e "$venv/installed" ]; then
  echo "installing PyTorch $version with CUDA into $venv; it takes about 5 GB" >&2
  python3 -m venv --clear "$venv"
  "$venv/bin/python" -m pip install --quiet --no-compile --no-cache-dir "torch==$version" numpy
  touch "$venv/installed"
fi

work=$(dirname "$1")/on-cuda-wheel # kept, so that a second run compiles only what changed
rm -rf "$work/results"
mkdir -p "$work"
tar -xzf "$1" -C "$work" --strip-components=1
shift
unset LIBTORCH
PATH=$venv/bin:$PATH CXXFLAGS=-Werror "$work/check.sh" cpu --out "$work/results" "$@"

"$work/bin/mathtree" doctor | tee "$work/doctor.txt"
grep -q "^libtorch  *$version, with CUDA" "$work/doctor.txt" || {
  echo "error: the library was not linked with libtorch_cuda" >&2
  exit 1
}
