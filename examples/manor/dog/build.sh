#!/bin/sh
# Builds ../behaviours/dog.wasm, or the file named by the first argument. Needs clang and lld.
set -e
here=$(dirname "$0")
clang --target=wasm32 -Xclang -O2 -Wall -nostdlib -Wl,--no-entry,--stack-first \
  -I "$here/../../../plugins/wasm/sdk/c" -o "${1:-$here/../behaviours/dog.wasm}" "$here/dog.c"
