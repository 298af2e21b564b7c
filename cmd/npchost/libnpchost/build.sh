#!/bin/sh
# Writes the C library and its header to a folder. It needs Go and a C compiler.
# For another system, set GOOS, GOARCH and CC.
set -eu
mkdir -p "${1:?usage: build.sh DIR}"
out=$(cd "$1" && pwd)
cd "$(dirname "$0")"

case $(go env GOOS) in
windows)
  front=npchost.dll core=npchost_core.dll
  set -- front/windows.c -static "-Wl,--out-implib,$out/npchost.lib"
  ;;
darwin)
  front=libnpchost.dylib core=libnpchost_core.dylib
  set -- front/posix.c -Wl,-install_name,@rpath/$front
  ;;
*)
  front=libnpchost.so core=libnpchost_core.so
  set -- front/posix.c -Wl,-soname,$front -pthread -ldl -lm
  ;;
esac

CGO_ENABLED=1 go build -buildmode=c-shared -trimpath -gcflags=all=-dwarf=false -ldflags='-s -w' -o "$out/$core" .
rm -f "$out/${core%.*}.h"
# shellcheck disable=SC2046,SC2086 # CC and CFLAGS may hold several words
$(go env CC) -std=c11 -O2 -Wall -Wextra ${CFLAGS:-} -shared -fPIC -fvisibility=hidden -o "$out/$front" front/front.c "$@"
cp npchost.h "$out/"
