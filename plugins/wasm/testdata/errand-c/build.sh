cd "$(dirname "$0")" && clang --target=wasm32 -Wall -Wextra -Wno-unused-parameter -Werror -Xclang -O2 -nostdlib -Wl,--no-entry,--stack-first -I ../../sdk/c -o "$1" errand.c
