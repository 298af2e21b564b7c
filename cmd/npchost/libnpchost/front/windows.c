#include <wchar.h>

#include "system.h"

void mutex_lock(mutex *m) { AcquireSRWLockExclusive(m); }
void mutex_unlock(mutex *m) { ReleaseSRWLockExclusive(m); }
void condition_wait(condition *c, mutex *m) { SleepConditionVariableSRW(c, m, INFINITE, 0); }
void condition_wake_all(condition *c) { WakeAllConditionVariable(c); }

/* A new thread has the default mode for floats, whatever its maker has. */
static DWORD WINAPI run_task(void *argument) {
    task *t = argument;
    t->run(t->argument);
    return 0;
}

bool task_start(task *t) {
    t->handle = CreateThread(NULL, 0, run_task, t, 0, NULL);
    return t->handle != NULL;
}

void task_join(task *t) {
    WaitForSingleObject(t->handle, INFINITE);
    CloseHandle(t->handle);
}

npchost_core_function load_core(void) {
    enum { LONGEST_PATH = 32768 };
    static const wchar_t core_file[] = L"npchost_core.dll";
    static wchar_t path[LONGEST_PATH + sizeof core_file];
    HMODULE own;
    if (!GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, core_file, &own)) return NULL;
    if (!GetModuleFileNameW(own, path, LONGEST_PATH)) return NULL;
    wcscpy(wcsrchr(path, L'\\') + 1, core_file);
    HMODULE core = LoadLibraryW(path);
    return core ? (npchost_core_function)(void (*)(void))GetProcAddress(core, "npchost_core") : NULL;
}
