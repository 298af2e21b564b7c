cd "$(dirname "$0")" && clang --target=wasm32 -Wall -Wextra -Wno-unused-parameter -Werror -nostdlib -Wl,--no-entry,--stack-first -I ../../sdk/c -o "$1" probe.c
