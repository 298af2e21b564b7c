#!/bin/sh
# Builds guard.wasm, or the file named by the first argument. Needs Rust
# with the wasm32-unknown-unknown target.
set -e
cd "$(dirname "$0")"
cargo build --quiet --release --offline --target wasm32-unknown-unknown
cp "${CARGO_TARGET_DIR:-target}/wasm32-unknown-unknown/release/guard.wasm" "${1:-guard.wasm}"
