cd "$(dirname "$0")" && RUSTFLAGS=-Dwarnings cargo build --quiet --offline --target wasm32-unknown-unknown && cp "$CARGO_TARGET_DIR/wasm32-unknown-unknown/debug/probe.wasm" "$1"
