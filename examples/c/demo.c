/* A hero walks past a window, and the guard behind it notices, chases and gives up.
 *
 *   cmd/npchost/libnpchost/build.sh lib
 *   cc examples/c/demo.c -Ilib -Llib -lnpchost -Wl,-rpath,"$PWD/lib" -o demo && ./demo examples/c/window.toml
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "npchost.h"

/* The ids of the bodies. A game finds them under "bodies" in the reply to start. */
enum { GUARD = 1, HERO = 2 };

static const char *ask(uint64_t host, const char *request) {
    const char *reply = npchost_request(host, request, strlen(request), NULL);
    if (strstr(reply, "{\"type\":\"error\"") == reply) {
        fprintf(stderr, "%s\n", reply);
        exit(1);
    }
    return reply;
}

int main(int argc, char **argv) {
    char text[4096];
    snprintf(text, sizeof text, "{\"scene\": \"%s\"}", argc > 1 ? argv[1] : "window.toml");
    uint64_t host = npchost_open(text);
    ask(host, "{\"type\": \"start\"}");
    for (int tick = 0; tick < 600; tick++) {
        double z = tick < 144 ? 0.5 + tick / 16.0 : 9.5;
        snprintf(text, sizeof text, "{\"type\": \"step\", \"poses\": false, \"places\": [%d, 12.5, 0, %g]}", HERO, z);
        const char *frame = ask(host, text);
        if (strstr(frame, "\"event\":\"state\"")) puts(frame); /* a game would give it to its JSON reader */
    }
    size_t count;
    const npchost_pose *poses = npchost_poses(host, &count);
    for (size_t i = 0; i < count; i++) {
        if (poses[i].id == GUARD) printf("at %f %f %f facing %f\n", poses[i].x, poses[i].y, poses[i].z, poses[i].facing);
    }
    puts(ask(host, "{\"type\": \"hash\"}"));
    npchost_close(host);
    return 0;
}
