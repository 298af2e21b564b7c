# shellcheck shell=bash
# Installs what the tests and linters need, unless it is there, and puts it on the PATH.
# Source this file from bash.

tools=${NPCHOST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/npchost-tools}
mkdir -p "$tools"

from_debian() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${apt_options[@]}" "$@" >/dev/null
}

apt_options=()
from_debian zip clang lld wabt lua5.1 lua-check shellcheck qemu-user chromium assimp-utils assimp-testmodels

lint=2.12.2
if [ ! -x "$tools/golangci-lint-$lint/bin/golangci-lint" ]; then
  micromamba create -q -y -p "$tools/golangci-lint-$lint" -c conda-forge "golangci-lint=$lint"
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

# Debian 12 has only Godot 3. This unpacks Godot 4 and all its libraries from Debian unstable into a
# folder of its own, and points it at them. The system's packages and apt's state are left alone.
install_godot() {
  local root=$tools/godot-4 mirror archive libraries
  rm -rf "$root"
  mkdir -p "$root"/apt/{lists,archives}/partial
  # shellcheck disable=SC2016 # apt fills it in
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >"$root/apt/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$root/apt/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State=$root/apt"
    -o Dir::State::status=/dev/null -o "Dir::Cache=$root/apt" -o Acquire::Languages=none -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  "${apt[@]}" install -y --download-only --no-install-recommends godot godot-template-release
  for archive in "$root"/apt/archives/*.deb; do dpkg-deb -x "$archive" "$root"; done
  rm -r "$root/apt"
  libraries=$root/usr/lib/$(cc -dumpmachine)
  patchelf --remove-rpath "$libraries"/libpulse*.so.0
  patchelf --set-interpreter "$libraries"/ld-linux-*.so.? --force-rpath --set-rpath "$libraries:$libraries/pulseaudio" "$root"/usr/bin/godot*
  mkdir "$root/bin"
  ln -s "$root"/usr/bin/godot* "$root/bin"
}

# These take minutes, and only the tests with -engines and .ci/release need them.
install_engine_tools() {
  local apt_options=(--no-install-recommends)
  from_debian mono-mcs patchelf wine wine64 gcc-mingw-w64-x86-64-win32
  [ -x "$tools/godot-4/bin/godot" ] || install_godot
  [ -x "$tools/dotnet-10/lib/dotnet/dotnet" ] || micromamba create -q -y -p "$tools/dotnet-10" -c conda-forge dotnet-sdk=10
}

export PATH="$tools/godot-4/bin:$tools/dotnet-10/lib/dotnet:$PATH"
export PATH="$tools/golangci-lint-$lint/bin:$tools/rust-$rust/bin:$tools/lua-language-server-$luals/bin:$tools/node/node_modules/.bin:$PATH"
