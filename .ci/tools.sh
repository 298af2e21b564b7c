# Installs what the tests and linters need, unless it is there, and puts it on the PATH.
# Source this file from bash.

tools=${NPCHOST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/npchost-tools}
mkdir -p "$tools"

debian=(zip clang lld wabt lua5.1 lua-check qemu-user mono-mcs godot3-server chromium assimp-utils assimp-testmodels)
if ! dpkg -s "${debian[@]}" >/dev/null 2>&1; then
  as_root=$([ "$(id -u)" = 0 ] || echo sudo)
  $as_root apt-get update -qq
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${debian[@]}" >/dev/null
fi

lint=v2.15.0
if [ ! -x "$tools/golangci-lint-$lint/golangci-lint" ]; then
  GOBIN="$tools/golangci-lint-$lint" go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$lint"
fi

rust=1.96.0
if [ ! -x "$tools/rust-$rust/bin/cargo" ]; then
  micromamba create -q -y -p "$tools/rust-$rust" -c conda-forge "rust=$rust" "rust-std-wasm32-unknown-unknown=$rust"
fi

luals=3.17.1
if [ ! -x "$tools/lua-language-server-$luals/bin/lua-language-server" ]; then
  micromamba create -q -y -p "$tools/lua-language-server-$luals" -c conda-forge "lua-language-server=$luals"
fi

if ! cmp -s .ci/package.json "$tools/node/installed.json"; then
  mkdir -p "$tools/node"
  cp .ci/package.json "$tools/node/package.json"
  npm install --prefix "$tools/node" --no-audit --no-fund --loglevel=error
  cp .ci/package.json "$tools/node/installed.json"
fi

export PATH="$tools/golangci-lint-$lint:$tools/rust-$rust/bin:$tools/lua-language-server-$luals/bin:$tools/node/node_modules/.bin:$PATH"
