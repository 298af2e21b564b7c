cd "$(dirname "$0")" && RUSTFLAGS=-Dwarnings cargo build --quiet --offline --release --target wasm32-unknown-unknown && cp "$CARGO_TARGET_DIR/wasm32-unknown-unknown/release/errand.wasm" "$1"
