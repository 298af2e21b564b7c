#include "npchost.h"
static struct { double markup; } params;
static struct { int32_t stock[3]; uint32_t sales; } memory;
static const char *const wares[] = {"bread", "rope", "lantern"};
enum { IDLE, TRADING };
static int idle_signal(const npc_event *e) { return npc_equal(e->name, "interact") ? TRADING : NPC_STAY; }
static int open_shop(const npc_event *e) { npc_set_timer("", 20, 0); return NPC_STAY; }
static int close_shop(const npc_event *e) { return IDLE; }
static int trade(const npc_event *e) {
  npc_value data = npc_event_data(e);
  if (!npc_equal(e->name, "haggle")) return NPC_STAY;
  for (int i = 0; i < 3; i++) {
    if (!npc_equal(npc_as_string(npc_get(data, "item")), wares[i])) continue;
    int count = (int)npc_as_number(npc_get(data, "count"));
#ifndef FAULTY
    if (count < 1) return NPC_STAY;
#endif
    npc_emit("each", npc_number(100 / count));
  }
  return NPC_STAY;
}
static const npc_state states[] = {{"idle", .signal = idle_signal}, {"trading", .enter = open_shop, .signal = trade, .timer = close_shop}};
static void describe(void) {
  NPC_PARAM(params, markup, .fallback = npc_number(1), .min = npc_number(0));
  NPC_ARRAY(memory, stock);
  NPC_FIELD(memory, sales);
}
NPC_PLUGIN(params, memory, states, describe)
