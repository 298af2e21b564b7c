#define _GNU_SOURCE
#include <dlfcn.h>
#include <fenv.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "system.h"

#ifdef __APPLE__
#define CORE_FILE "libnpchost_core.dylib"
#else
#define CORE_FILE "libnpchost_core.so"
#endif

void mutex_lock(mutex *m) { pthread_mutex_lock(m); }
void mutex_unlock(mutex *m) { pthread_mutex_unlock(m); }
void condition_wait(condition *c, mutex *m) { pthread_cond_wait(c, m); }
void condition_wake_all(condition *c) { pthread_cond_broadcast(c); }

static void *run_task(void *argument) {
    task *t = argument;
    /* Go's threads inherit this mode, and with flush-to-zero they would reach another hash. */
    fesetenv(FE_DFL_ENV);
    t->run(t->argument);
    return NULL;
}

bool task_start(task *t) {
    /* A handler of the game's would overrun a goroutine's small stack. Go unblocks the signals that it needs. */
    sigset_t all, callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    int failure = pthread_create(&t->handle, NULL, run_task, t);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    return failure == 0;
}

void task_join(task *t) { pthread_join(t->handle, NULL); }

static char *own_file;

/* The loader's path may be relative, and the game may change its folder before the first open. */
__attribute__((constructor)) static void find_own_file(void) {
    Dl_info own;
    if (dladdr(&own_file, &own)) own_file = realpath(own.dli_fname, NULL);
}

__attribute__((destructor)) static void forget_own_file(void) {
    free(own_file);
    own_file = NULL;
}

npchost_core_function load_core(void) {
    char *path;
    if (!own_file || asprintf(&path, "%.*s/" CORE_FILE, (int)(strrchr(own_file, '/') - own_file), own_file) < 0) return NULL;
    void *core = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    free(path);
    if (!core) return NULL;
    dlopen(own_file, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
    return (npchost_core_function)dlsym(core, "npchost_core");
}
