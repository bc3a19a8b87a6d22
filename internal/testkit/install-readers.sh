#!/bin/sh
# Installs what tests check us against, TensorBoard, safetensors, transformers and ruff, and links them as cgo/build/readers.
set -eu

tensorboard=2.22.0 safetensors=0.8.0 transformers=5.27.1 tokenizers=0.23.3 ruff=0.16.9
prefix=${MATHTREE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/mathtree}/readers-$tensorboard-$safetensors-$transformers-$tokenizers-$ruff
build=$(dirname "$0")/../../cgo/build

if [ ! -e "$prefix/installed" ] || [ ! -x "$prefix/bin/python" ]; then
  if [ -n "${MATHTREE_NO_INSTALL:-}" ]; then
    echo "The tests that need TensorBoard, safetensors or transformers will be skipped: MATHTREE_NO_INSTALL is set." >&2
    exit
  fi
  echo "installing TensorBoard $tensorboard, safetensors $safetensors and transformers $transformers into $prefix" >&2
  "$build/python" -m venv --clear "$prefix"
  install() { "$prefix/bin/python" -m pip install --quiet --disable-pip-version-check "$@"; }
  install "tensorboard==$tensorboard" "ruff==$ruff"
  install --target "$prefix/beside-torch" "safetensors==$safetensors" "transformers==$transformers" "tokenizers==$tokenizers"
  touch "$prefix/installed"
fi
ln -sfn "$prefix" "$build/readers"
