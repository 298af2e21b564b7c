/* The functions of npchost.h. Go runs only on a thread that each handle has to itself, so that
 * the game's stacks, signals and mode for floats never meet it. */
#ifdef _WIN32
#define NPCHOST_API __declspec(dllexport)
#else
#define NPCHOST_API __attribute__((visibility("default")))
#endif

#include <stdlib.h>
#include <string.h>

#include "system.h"

#define ERROR_REPLY(code, message) "{\"type\":\"error\",\"code\":\"" code "\",\"message\":\"" message "\"}"

static const char no_handle[] = ERROR_REPLY("no_handle", "the handle is closed, or was never opened");
static const char no_thread[] = ERROR_REPLY("failed", "there is no room for another thread");
static const char no_core[] = ERROR_REPLY("failed", "npchost_core cannot be loaded; it belongs in the same folder as the npchost library");

typedef struct host {
    /* The registry's mutex guards these. */
    struct host *next;
    uint64_t handle;
    int users; /* the callers, and the registry itself */

    /* A caller holds turn for its whole call. */
    mutex turn;
    bool is_closed;

    /* While is_due, the call belongs to the task. */
    mutex baton;
    condition baton_passed;
    bool is_due;
    npchost_call call;
    task task;
} host;

static mutex registry = MUTEX_INIT;
static host *hosts;
static uint64_t last_handle;

/* Why this thread's latest open failed. The core's messages have at most 2,000 bytes before they are escaped. */
static _Thread_local char open_failure[16 << 10];

static npchost_core_function the_core(void) {
    static mutex loading = MUTEX_INIT;
    static npchost_core_function core;
    mutex_lock(&loading);
    if (!core) core = load_core();
    npchost_core_function loaded = core;
    mutex_unlock(&loading);
    return loaded;
}

static void pass_baton(host *h, bool is_due) {
    mutex_lock(&h->baton);
    h->is_due = is_due;
    mutex_unlock(&h->baton);
    condition_wake_all(&h->baton_passed);
}

static void await_baton(host *h, bool is_due) {
    mutex_lock(&h->baton);
    while (h->is_due != is_due) condition_wait(&h->baton_passed, &h->baton);
    mutex_unlock(&h->baton);
}

static void serve(void *argument) {
    host *h = argument;
    npchost_core_function core = the_core();
    for (bool is_last = false; !is_last;) {
        await_baton(h, true);
        is_last = h->call.kind == NPCHOST_CLOSE;
        if (core) {
            core(&h->call);
        } else {
            h->call.reply = no_core;
            h->call.reply_length = sizeof no_core - 1;
        }
        pass_baton(h, false);
    }
}

static void call_core(host *h, npchost_call_kind kind, const char *text, size_t length) {
    h->call.kind = kind;
    h->call.text = text;
    h->call.length = text ? length : 0;
    pass_baton(h, true);
    await_baton(h, false);
}

static void end_core(host *h) {
    call_core(h, NPCHOST_CLOSE, NULL, 0);
    task_join(&h->task);
    h->is_closed = true;
}

/* Returns where the registry links to a handle's host, or its end. */
static host **link_to(uint64_t handle) {
    host **link = &hosts;
    while (*link && (*link)->handle != handle) link = &(*link)->next;
    return link;
}

static void end_turn(host *h) {
    mutex_unlock(&h->turn);
    mutex_lock(&registry);
    bool is_unused = --h->users == 0;
    mutex_unlock(&registry);
    if (is_unused) free(h);
}

/* Returns NULL for a handle that is not open. */
static host *take_turn(uint64_t handle) {
    mutex_lock(&registry);
    host *h = *link_to(handle);
    if (h) h->users++;
    mutex_unlock(&registry);
    if (!h) return NULL;
    mutex_lock(&h->turn);
    if (!h->is_closed) return h;
    end_turn(h);
    return NULL;
}

static void note_failure(const char *reply, size_t length) {
    if (length >= sizeof open_failure) length = 0;
    memcpy(open_failure, reply, length);
    open_failure[length] = '\0';
}

uint64_t npchost_open(const char *options) {
    host *h = malloc(sizeof *h);
    if (h) *h = (host){.users = 1, .turn = MUTEX_INIT, .baton = MUTEX_INIT, .baton_passed = CONDITION_INIT, .task = {.run = serve, .argument = h}};
    if (!h || !task_start(&h->task)) {
        note_failure(no_thread, sizeof no_thread - 1);
        free(h);
        return 0;
    }
    call_core(h, NPCHOST_OPEN, options, options ? strlen(options) : 0);
    if (h->call.reply) {
        note_failure(h->call.reply, h->call.reply_length);
        end_core(h);
        free(h);
        return 0;
    }
    open_failure[0] = '\0';
    mutex_lock(&registry);
    uint64_t handle = h->handle = ++last_handle;
    h->next = hosts;
    hosts = h;
    mutex_unlock(&registry);
    return handle;
}

const char *npchost_request(uint64_t handle, const char *request, size_t length, size_t *reply_length) {
    host *h = take_turn(handle);
    if (!h) {
        const char *refusal = handle == 0 && open_failure[0] ? open_failure : no_handle;
        if (reply_length) *reply_length = strlen(refusal);
        return refusal;
    }
    call_core(h, NPCHOST_REQUEST, request, length);
    const char *reply = h->call.reply;
    if (reply_length) *reply_length = h->call.reply_length;
    end_turn(h);
    return reply;
}

const npchost_pose *npchost_poses(uint64_t handle, size_t *count) {
    host *h = take_turn(handle);
    const npchost_pose *poses = h ? h->call.poses : NULL;
    if (count) *count = h ? h->call.pose_count : 0;
    if (h) end_turn(h);
    return poses;
}

void npchost_close(uint64_t handle) {
    host *h = take_turn(handle);
    if (!h) return;
    end_core(h);
    mutex_lock(&registry);
    *link_to(handle) = h->next;
    h->users--;
    mutex_unlock(&registry);
    end_turn(h);
}
