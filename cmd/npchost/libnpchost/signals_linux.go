package main

/*
#cgo LDFLAGS: -Wl,--wrap=sigaction
#include <signal.h>
#include <stddef.h>

int __real_sigaction(int number, const struct sigaction *action, struct sigaction *old);

// As it starts, Go adds SA_ONSTACK to every handler in the process. .NET then crashes at its
// next collection, so putting the handlers back afterwards would be too late. Go may change
// only the signals that it needs, and those that it lets reach its own threads.
__attribute__((visibility("hidden")))
int __wrap_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
	switch (number) {
	case SIGSEGV: case SIGBUS: case SIGFPE: case SIGURG: case SIGCHLD: case SIGPROF:
		return __real_sigaction(number, action, old);
	default:
		return __real_sigaction(number, NULL, old);
	}
}
*/
import "C"
