/* npchost inside a game's process. docs/c-library.md is the manual, and docs/bridge.md has the requests.
 *
 * Any thread may call any function. Calls with one handle take turns, and calls with
 * different handles run side by side. */
#ifndef NPCHOST_LIBRARY_H
#define NPCHOST_LIBRARY_H

#include <stddef.h>
#include <stdint.h>

#ifndef NPCHOST_API
#define NPCHOST_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Metres, seconds and degrees. y is up. Facing 0 looks along +x, and 90 along +z. */
typedef struct npchost_pose {
    uint32_t id;
    float x, y, z, facing;
    float vx, vy, vz;
} npchost_pose;

/* Returns a handle with no world yet. The options are a JSON object, or NULL.
 * On failure it returns 0, and on this thread a request with the handle 0 says why. */
NPCHOST_API uint64_t npchost_open(const char *options);

/* Returns the reply to a request, and never NULL. The reply ends with a zero byte, which
 * reply_length does not count. reply_length may be NULL. A closed or unknown handle gets a
 * reply of type "error". The reply is valid until the handle's next request or its close. */
NPCHOST_API const char *npchost_request(uint64_t host, const char *request, size_t length, size_t *reply_length);

/* Returns every body's pose after the latest request, in order of id, or NULL if there
 * is none. The poses are valid for as long as that request's reply. */
NPCHOST_API const npchost_pose *npchost_poses(uint64_t host, size_t *count);

/* Frees the world, once any request in hand is answered. An unknown handle is ignored. */
NPCHOST_API void npchost_close(uint64_t host);

#ifdef __cplusplus
}
#endif

#endif
