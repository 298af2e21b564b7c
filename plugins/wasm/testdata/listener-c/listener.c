// See listener-go.
#include "npchost.h"

static struct { bool unused; } params;
static struct { int32_t heard; } memory;

static int hear(const npc_event *e) {
  if (npc_equal(e->name, "go")) memory.heard = 1;
  if (npc_equal(e->name, "buy")) memory.heard += 2;
  if (npc_equal(e->name, "damaged")) memory.heard *= 3;
  if (npc_equal(e->name, "quest_completed")) memory.heard -= 4;
  if (npc_equal(e->name, "the_bell_of_the_north_tower_has_rung")) memory.heard ^= 5;
  if (!npc_equal(e->name, "trade")) return NPC_STAY;
  npc_value data = npc_event_data(e);
  if (npc_equal(npc_as_string(npc_get(data, "item")), "sword") && npc_as_number(npc_get(data, "quantity")) > 5) npc_fail("sold out");
  return NPC_STAY;
}

static const npc_state states[] = {{"listen", .signal = hear}};

static void describe(void) { NPC_FIELD(memory, heard); }

NPC_PLUGIN(params, memory, states, describe)
