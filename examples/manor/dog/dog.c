// The dog goes by its nose, so darkness hides nobody from it. It barks the wardens to whoever
// it smells, unless that one has the sausage. Build it with build.sh.
#include "npchost.h"

enum { PROWL, ALARM, EAT, SLEEP };

static struct {
  npc_path path;
  double nose, speed;
} params;

static struct {
  uint32_t passed; // how many points of its path
  npc_id quarry;
} memory;

static const double bark_seconds = 1.5, bark_range = 14;

static npc_vec3 next_point(void) {
  npc_marker path = npc_read_path(params.path, 0);
  return path.count ? npc_read_path(params.path, memory.passed % path.count).point : npc_self().home;
}

static int walk_on(const npc_event *event) {
  npc_move_to(next_point(), (npc_move){.speed = params.speed, .arrive_radius = 0.5});
  return NPC_STAY;
}

static int rest_a_moment(const npc_event *event) {
  memory.passed++;
  npc_set_timer("", 4, NPC_ONCE);
  return NPC_STAY;
}

static void sniff(void) {
  npc_watch("scent", (npc_watch_options){.radius = params.nose, .release = 2 * params.nose, .needs_line = true, .outlive = true});
}

static int prowl(const npc_event *event) {
  sniff();
  return walk_on(event);
}

static int smell(const npc_event *event) {
  memory.quarry = event->entity.id;
  return npc_as_bool(npc_world_fact("sausage")) ? EAT : ALARM;
}

static int bark(const npc_event *event) {
  npc_say("Woof! Woof!", 1);
  npc_noise("bark", npc_self().position, bark_range);
  return NPC_STAY;
}

static int give_chase(const npc_event *event) {
  npc_follow(memory.quarry, (npc_move){.speed = 2 * params.speed, .arrive_radius = 1.2, .returnable = true});
  npc_set_timer("", bark_seconds, NPC_REPEAT);
  return bark(event);
}

// lose_scent ends the watch, so that the next one reports whoever else is near.
static int lose_scent(const npc_event *event) {
  if (event->entity.id != memory.quarry) return NPC_STAY;
  npc_unwatch("scent");
  return PROWL;
}

static int take_sausage(const npc_event *event) {
  npc_stop();
  npc_unwatch("scent");
  npc_set_world_fact("sausage", NPC_NIL);
  return NPC_STAY;
}

static const npc_state states[] = {
    [PROWL] = {"prowl", .enter = prowl, .arrived = rest_a_moment, .blocked = rest_a_moment, .timer = walk_on, .near = smell},
    [ALARM] = {"alarm", .enter = give_chase, .timer = bark, .far = lose_scent},
    [EAT] = {"eat", .steps = NPC_STEPS(NPC_CALL(take_sausage), NPC_SAY("Gulp."), NPC_PERFORM("eat", 5), NPC_GO_TO(SLEEP))},
    [SLEEP] = {"sleep", .steps = NPC_STEPS(NPC_WAIT(120), NPC_GO_TO(PROWL))},
};

static void describe(void) {
  npc_describe((npc_about){.help = "Walks its path, and barks at whoever it smells, unless it is given the sausage"});
  NPC_PARAM(params, path, .help = "The points to walk in a loop");
  NPC_PARAM(params, nose, .fallback = npc_number(3.5), .min = npc_number(0), .max = npc_number(20), .help = "How far it smells");
  NPC_PARAM(params, speed, .fallback = npc_number(2), .min = npc_number(0.1), .max = npc_number(10), .help = "It runs at twice this");
  NPC_FIELD(memory, passed);
  NPC_FIELD(memory, quarry);
}

NPC_PLUGIN(params, memory, states, describe)
