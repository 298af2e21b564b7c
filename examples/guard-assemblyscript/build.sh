#!/bin/sh
# Builds guard.wasm, or the file named by the first argument. Needs asc, from the npm
# package assemblyscript. --debug keeps the function names that fault messages use.
set -e
cd "$(dirname "$0")"
asc guard.ts --optimize --debug --outFile "${1:-guard.wasm}"
