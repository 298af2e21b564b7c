/* Uses the library as a careless game might, with the options in its argument. */
#define _GNU_SOURCE
#include <assert.h>
#include <dirent.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "npchost.h"

enum { THREADS = 4, TICKS = 600 };

static const char *options;
static uint64_t shared;

static const char *ask(uint64_t host, const char *request) { return npchost_request(host, request, strlen(request), NULL); }

static void *play_own_world(void *hash) {
    uint64_t host = npchost_open(options);
    ask(host, "{\"type\":\"start\"}");
    for (int tick = 0; tick < TICKS; tick++) {
        char step[128];
        sprintf(step, "{\"type\":\"step\",\"places\":[3,12.5,0,%g]}", tick < 144 ? 0.5 + tick / 16.0 : 9.5);
        ask(host, step);
    }
    strcpy(hash, ask(host, "{\"type\":\"hash\"}"));
    npchost_close(host);
    return NULL;
}

static void *step_shared_world(void *closes) {
    for (int tick = 0; tick < TICKS; tick++) {
        assert(ask(shared, "{\"type\":\"step\"}"));
        npchost_poses(shared, NULL);
        if (closes && tick == TICKS / 2) npchost_close(shared);
    }
    return NULL;
}

static char texts[THREADS][128];

static void on_threads(void *(*work)(void *), int with_texts) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) assert(pthread_create(&threads[i], NULL, work, with_texts ? texts[i] : NULL) == 0);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

static int thread_count(void) {
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    while (readdir(tasks)) count++;
    closedir(tasks);
    return count;
}

static sigjmp_buf caught;

static void catch_signal(int number) { siglongjmp(caught, number); }

static void check_signals_are_the_games(const int *numbers) {
    for (; *numbers; numbers++) {
        struct sigaction now;
        sigaction(*numbers, NULL, &now);
        assert(now.sa_handler == catch_signal && !(now.sa_flags & SA_ONSTACK));
    }
    if (!sigsetjmp(caught, 1)) {
        static int *volatile nowhere;
        *nowhere = 1;
        assert(!"the game's own handler should have caught that");
    }
}

int main(int argc, char **argv) {
    assert(argc == 2);
    options = argv[1];
    const int numbers[] = {SIGSEGV, SIGRTMIN, SIGPIPE, SIGUSR1, SIGINT, SIGPWR, 0};
    for (const int *number = numbers; *number; number++) sigaction(*number, &(struct sigaction){.sa_handler = catch_signal}, NULL);

    on_threads(play_own_world, 1);
    for (int i = 0; i < THREADS; i++) puts(texts[i]);
    check_signals_are_the_games(numbers + 1);

    shared = npchost_open(options);
    ask(shared, "{\"type\":\"start\"}");
    on_threads(step_shared_world, 0);
    puts(ask(shared, "{\"type\":\"hash\"}"));
    puts(npchost_request(shared, NULL, 99, NULL));
    on_threads(step_shared_world, 1);
    puts(ask(shared, "{\"type\":\"hash\"}"));

    int before = thread_count();
    for (int i = 0; i < 200; i++) npchost_close(npchost_open(i % 2 ? NULL : "wrong"));
    assert(thread_count() < before + 20);
    return 0;
}
