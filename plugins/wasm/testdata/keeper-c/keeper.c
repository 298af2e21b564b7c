// See keeper-go.
#include "npchost.h"

static struct { bool unused; } params;
static struct {
  npc_vec3 home; uint8_t grid[3][2]; struct { uint32_t count; char id; } bag[2]; struct { double level; } stats; uint8_t gold;
} memory;

static int fill(const npc_event *e) {
  memory.gold = 200, memory.stats.level = 9, memory.home = (npc_vec3){1, 2, 3};
  for (int i = 0; i < 2; i++) memory.bag[i].id = 10 + i, memory.bag[i].count = 20 + i;
  for (int i = 0; i < 6; i++) memory.grid[i / 2][i % 2] = i / 2 * 10 + i % 2 + 1;
  return NPC_STAY;
}

typedef struct block { struct block *next; size_t size; } block;
static block *freed;
static char *unused, *end;

__attribute__((noinline)) void *malloc(size_t size) {
  for (block **link = &freed; *link; link = &(*link)->next) {
    block *b = *link;
    if (b->size == size) return *link = b->next, b + 1;
  }
  if ((size_t)(end - unused) < size + sizeof(block)) unused = (char *)(__builtin_wasm_memory_grow(0, 1) << 16), end = unused + 65536;
  block *b = (block *)unused;
  b->size = size, unused += sizeof(block) + size;
  return b + 1;
}
__attribute__((noinline)) void free(void *p) { block *b = (block *)p - 1; b->next = freed, freed = b; }

static int chain(int length, bool crash) {
  if (!length) return crash ? npc_fail("boom"), 0 : 0;
  volatile char *load = malloc(32 * length);
  load[0] = length;
  int total = chain(length - 1, crash) + load[0];
  free((void *)load);
  return total;
}

static int churn(const npc_event *e) { npc_emit("churned", npc_number(chain(e->number, false))); return NPC_STAY; }
static int crash(const npc_event *e) { memory.gold++; return chain(e->number, true); }
static int run_away(const npc_event *e) { for (;;) memory.gold += chain(3, false); }

static const npc_state states[] = {{"keep", .signal = fill, .tick = churn, .message = crash, .heard = run_away}};

static void describe(void) {
  NPC_FIELD(memory, home); NPC_FIELD(memory, stats.level); NPC_FIELD(memory, gold);
  NPC_EACH(memory, grid[0][0], grid, grid[0]); NPC_EACH(memory, bag[0].count, bag); NPC_EACH(memory, bag[0].id, bag);
}

NPC_PLUGIN(params, memory, states, describe)
