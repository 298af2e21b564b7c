#!/bin/sh
# Builds guard.wasm, or the file named by the first argument. Needs clang and lld.
set -e
here=$(dirname "$0")
# With a plain -O2, clang also runs any wasm-opt, which drops the function names that fault messages use.
clang --target=wasm32 -Xclang -O2 -Wall -nostdlib -Wl,--no-entry,--stack-first \
  -I "$here/../../plugins/wasm/sdk/c" -o "${1:-$here/guard.wasm}" "$here/guard.c"
