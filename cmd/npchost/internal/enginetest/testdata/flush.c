/* Sets flush-to-zero as a process starts, as some engines and audio libraries do. */
#include <stdint.h>

__attribute__((constructor)) static void flush_to_zero(void) {
#ifdef __aarch64__
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    __asm__ volatile("msr fpcr, %0" : : "r"(mode | 1 << 24));
#else
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#endif
}
