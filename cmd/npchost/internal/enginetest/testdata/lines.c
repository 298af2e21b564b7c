/* Opens the library with the first line of its input, and prints the reply to each later one.
 * The lines "poses", "mode", "close", "idle" and "time N" are for this program. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "npchost.h"

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void print_poses(uint64_t host) {
    size_t count = 99;
    const npchost_pose *p = npchost_poses(host, &count);
    printf("%d poses", (int)count);
    for (; count > 0; count--, p++) printf(" %u %.3f %.3f %.3f %.3f %.3f %.3f %.3f", p->id, p->x, p->y, p->z, p->facing, p->vx, p->vy, p->vz);
    puts("");
}

static void time_steps(uint64_t host, int steps) {
    static const char step[] = "{\"type\":\"step\",\"poses\":false}";
    double began = seconds(CLOCK_MONOTONIC);
    float sum = 0;
    for (size_t count; steps > 0; steps--) {
        npchost_request(host, step, sizeof step - 1, NULL);
        for (const npchost_pose *p = npchost_poses(host, &count); count > 0; count--, p++) sum += p->x + p->y + p->z + p->facing;
    }
    printf("%.9f %g\n", seconds(CLOCK_MONOTONIC) - began, sum);
}

/* Waits for a fifth of a second in which the process hardly runs. The collector may have work left at first. */
static const char *await_rest(void) {
    for (int tries = 0; tries < 300; tries++) {
        const double began = seconds(CLOCK_PROCESS_CPUTIME_ID);
        nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
        if (seconds(CLOCK_PROCESS_CPUTIME_ID) - began < 0.005) return "rests";
    }
    return "spins";
}

int main(void) {
    static char line[1 << 20];
    if (!fgets(line, sizeof line, stdin)) return 1;
    uint64_t host = npchost_open(line);
    while (fgets(line, sizeof line, stdin)) {
        volatile double tiny = 1e-300;
        size_t length;
        int steps;
        if (!strcmp(line, "poses\n")) print_poses(host);
        else if (!strcmp(line, "mode\n")) puts(tiny / 1e10 == 0 ? "flushes" : "keeps");
        else if (!strcmp(line, "close\n")) npchost_close(host);
        else if (!strcmp(line, "idle\n")) puts(await_rest());
        else if (sscanf(line, "time %d", &steps) == 1) time_steps(host, steps);
        else {
            const char *reply = npchost_request(host, line, strlen(line) - 1, &length);
            puts(strlen(reply) == length ? reply : "the length is wrong");
        }
        fflush(stdout);
    }
    npchost_close(host);
    return 0;
}
