// Adds up the numbers that it is signalled. A test makes its versions by changing the digits
// of settings in the built module. Build it as examples/guard-c/build.sh builds the guard.
#include "npchost.h"

static volatile const char settings[] = "version=1 broken=0";

static struct {
  double unused;
} params;

static struct {
  double sum;
} memory;

static int add(const npc_event *event) {
  double number = 0;
  for (uint32_t i = 0; i < event->name_length; i++) number = 10 * number + (event->name[i] - '0');
  memory.sum += number;
  if (settings[17] == '1') __builtin_trap();
  return NPC_STAY;
}

static const npc_state states[] = {{"count", .signal = add}};

static void describe(void) {
  npc_describe((npc_about){.memory_version = settings[8] - '0'});
  NPC_FIELD(memory, sum);
}

NPC_PLUGIN(params, memory, states, describe)
