/* What the front needs of Windows or of POSIX. */
#ifndef NPCHOST_SYSTEM_H
#define NPCHOST_SYSTEM_H

#include <stdbool.h>

#include "../core.h"

#ifdef _WIN32
#include <windows.h>
typedef SRWLOCK mutex;
typedef CONDITION_VARIABLE condition;
typedef HANDLE thread;
#define MUTEX_INIT SRWLOCK_INIT
#define CONDITION_INIT CONDITION_VARIABLE_INIT
#else
#include <pthread.h>
typedef pthread_mutex_t mutex;
typedef pthread_cond_t condition;
typedef pthread_t thread;
#define MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define CONDITION_INIT PTHREAD_COND_INITIALIZER
#endif

void mutex_lock(mutex *m);
void mutex_unlock(mutex *m);
void condition_wait(condition *c, mutex *m);
void condition_wake_all(condition *c);

typedef struct {
    void (*run)(void *argument);
    void *argument;
    thread handle;
} task;

/* Runs a task on a new thread, which has the default mode for floats and takes none of the game's signals. */
bool task_start(task *t);
void task_join(task *t);

/* Loads the core from the front's own folder. Neither is ever unloaded, since Go cannot be. */
npchost_core_function load_core(void);

#endif
