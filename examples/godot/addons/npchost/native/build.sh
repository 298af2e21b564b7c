#!/bin/sh
# Builds the add-on's binaries into a folder, which is normally ../bin. It needs Godot 4.4 or later
# as "godot", a C compiler, and the folder that libnpchost's build.sh has filled.
# For another system, set GOOS, GOARCH and CC as for that script.
set -eu
library=$(cd "${1:?usage: build.sh LIBRARY_DIR [DIR]}" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
out=${2:-$here/../bin}/$(go env GOOS)-$(go env GOARCH)
mkdir -p "$out"

headers=$(mktemp -d)
trap 'rm -r "$headers"' EXIT
(cd "$headers" && godot --headless --quiet --dump-gdextension-interface >/dev/null)

case $(go env GOOS) in
windows)
  cp "$library/npchost.dll" "$library/npchost_core.dll" "$out"
  set -- -o "$out/npchost_godot.dll" "$library/npchost.lib" -static
  ;;
darwin)
  cp "$library/libnpchost.dylib" "$library/libnpchost_core.dylib" "$out"
  set -- -o "$out/libnpchost_godot.dylib" -L"$library" -lnpchost -Wl,-rpath,@loader_path
  ;;
*)
  cp "$library/libnpchost.so" "$library/libnpchost_core.so" "$out"
  set -- -o "$out/libnpchost_godot.so" -L"$library" -lnpchost -Wl,-rpath,\$ORIGIN
  ;;
esac
# shellcheck disable=SC2046,SC2086 # CC and CFLAGS may hold several words
$(go env CC) -std=c11 -O2 -Wall -Wextra ${CFLAGS:-} -shared -fPIC -fvisibility=hidden -I"$headers" -I"$library" "$here/extension.c" "$@"
