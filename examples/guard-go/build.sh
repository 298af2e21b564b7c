#!/bin/sh
# Builds guard.wasm, or the file named by the first argument. Needs only Go.
set -e
cd "$(dirname "$0")"
GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o "${1:-guard.wasm}" .
