// See errand-go.
#include "npchost.h"

typedef struct { uint8_t count; } jar;

static struct { bool unused; } params;
static struct { NPC_LIST_OF(int32_t, 3) marks; char word[8]; uint32_t reloads; NPC_LIST_OF(jar, 2) shelf; } memory;

enum { ERRAND, STUCK, BORED, DONE };

static npc_vec3 door(void) { return (npc_vec3){5.5, 0, 0.5}; }
static double patience(void) { return 1; }

static int note(const npc_event *e) {
  NPC_SET_TEXT(memory.word, npc_as_string(npc_event_data(e)));
  npc_say(NPC_GET_TEXT(memory.word), 0);
  return NPC_STAY;
}

static int obey(const npc_event *e) {
  int32_t n = (int32_t)npc_as_number(npc_event_data(e));
  if (npc_equal(e->name, "again")) return NPC_RESTART;
  if (npc_equal(e->name, "halt")) npc_stop();
  else if (npc_equal(e->name, "push")) { if (!NPC_PUSH(memory.marks, n)) npc_say("Full.", 0); }
  else if (npc_equal(e->name, "evict")) NPC_PUSH_EVICTING(memory.marks, n);
  else if (npc_equal(e->name, "clear")) NPC_CLEAR(memory.marks);
  else if (npc_equal(e->name, "remove")) NPC_REMOVE(memory.marks, n); // fault
  else if (npc_equal(e->name, "shelve")) NPC_PUSH(memory.shelf, {.count = 1}), NPC_AT(memory.shelf, 0).count++;
  else npc_say("Not now.", 0);
  return NPC_STAY;
}

static int count(const npc_event *e) {
  memory.reloads++;
  return NPC_STAY;
}

static int begin(const npc_event *e) { return ERRAND; }

static const npc_state states[] = {
  {"errand", .signal = obey, .steps = NPC_STEPS(
    NPC_WALK(door, .move.speed = 5, NPC_ELSE(STUCK)),
    NPC_PERFORM("knock", 0.5),
    NPC_WAIT_FOR(NPC_SIGNAL, "go", 2, NPC_ELSE(BORED)),
    NPC_CALL(note),
    NPC_WAIT(0.5),
    NPC_SAY("At last."),
    NPC_GO_TO(DONE))},
  {.name = "stuck"},
  {"bored", .steps = NPC_STEPS(NPC_WAIT_BY(patience), NPC_SAY("Ho hum."), NPC_GO_TO(NPC_RESTART))},
  {.name = "done"},
};

static void describe(void) {
  npc_on((npc_state){.reloaded = count, .signal = begin});
  NPC_FIELD(memory, reloads);
  NPC_TEXT_FIELD(memory, word);
  NPC_LIST_FIELD(memory, marks);
  NPC_LIST_LENGTH(memory, shelf);
  NPC_LIST_MEMBER(memory, shelf, count);
}

NPC_PLUGIN(params, memory, states, describe)
