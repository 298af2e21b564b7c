// Traps on every event. Build it as examples/guard-c/build.sh builds the guard.
#include "npchost.h"

static struct {
  npc_path path;
} params;

static struct {
  double unused;
} memory;

static int fail(const npc_event *event) { __builtin_trap(); }

static const npc_state states[] = {{"a", .enter = fail, .seen = fail, .lost = fail, .tick = fail}};

static void describe(void) { NPC_PARAM(params, path, .help = "What the guard beside it is given"); }

NPC_PLUGIN(params, memory, states, describe)
