/* What the front and the Go core pass between them. */
#ifndef NPCHOST_CORE_H
#define NPCHOST_CORE_H

#include "npchost.h"

typedef enum { NPCHOST_OPEN, NPCHOST_REQUEST, NPCHOST_CLOSE } npchost_call_kind;

/* Each handle has one, for all of its calls. The last is NPCHOST_CLOSE, even if the open failed. */
typedef struct {
    npchost_call_kind kind;
    const char *text; /* the options or the request */
    size_t length;

    /* The core sets the rest. An open has a reply only if it failed. */
    uintptr_t state;
    const char *reply;
    size_t reply_length;
    const npchost_pose *poses;
    size_t pose_count;
} npchost_call;

typedef void (*npchost_core_function)(npchost_call *call);

#endif
