// The guard of docs/guard.md in C. Build it with build.sh.
#include "npchost.h"

enum { PATROL, NOTICE, CHASE, GIVE_UP };

// The host fills these two with the current NPC's own before each call.
static struct {
  npc_path path;
  int64_t start_index;
  double speed, chase_speed, notice_time, give_up_time, look_time;
  double arrive_radius, catch_distance, move_delay, move_delay_jitter;
  bool hostile;
} params;

static struct {
  uint64_t passed;   // path points reached or skipped
  npc_vec3 last;     // the last known position
  uint32_t failures; // points in a row that it could not reach
  npc_id quarry;     // the one it is after, while that one is in sight
  bool sighted;      // whether it has seen anyone since it last patrolled
} memory;

// ---- Shared steps ----

static void set_timer(double seconds) { npc_set_timer("", seconds, NPC_ONCE); }

static void move_to_last(double speed) {
  npc_move_to(memory.last, (npc_move){.speed = speed, .arrive_radius = params.arrive_radius});
}

// pick takes the nearest one in sight as the quarry.
static void pick(void) {
  npc_entity around[NPC_MAX_ENTITIES];
  size_t count = npc_perceived(around, NPC_MAX_ENTITIES);
  memory.quarry = 0;
  for (size_t i = 0; i < count; i++) {
    if (!around[i].seen) continue;
    memory.quarry = around[i].id;
    memory.last = around[i].position;
    memory.sighted = true;
    return;
  }
}

// take_lead notes the place of a noise or of a squad's report, if the event is one.
static bool take_lead(const npc_event *event) {
  if (event->kind == NPC_HEARD) {
    memory.last = event->at;
    return true;
  }
  return npc_equal(event->name, "sighting") && npc_as_point(npc_event_data(event), &memory.last);
}

// lose notes where the quarry was last seen, if it is the one that was lost.
static bool lose(const npc_event *event) {
  if (event->entity.id != memory.quarry) return false;
  memory.last = event->entity.position;
  return true;
}

static void report(void) { npc_send(NPC_TO_SQUAD, "", "sighting", npc_point(memory.last)); }

// ---- patrol ----

static uint32_t point_count(void) { return npc_read_path(params.path, 0).count; }

static int walk(const npc_event *event) {
  npc_marker path = npc_read_path(params.path, (uint64_t)params.start_index + memory.passed);
  if (path.count == 0) npc_move_to(npc_self().home, (npc_move){.speed = params.speed});
  else npc_move_to(path.point, (npc_move){.speed = params.speed, .arrive_radius = params.arrive_radius});
  return NPC_STAY;
}

static int patrol_enter(const npc_event *event) {
  memory.sighted = false;
  memory.failures = 0;
  return walk(event);
}

static int patrol_arrived(const npc_event *event) {
  uint32_t points = point_count();
  if (points == 0) npc_face(npc_self().home_facing);
  if (points <= 1) return NPC_STAY;
  memory.passed++;
  memory.failures = 0;
  double pause = params.move_delay;
  if (params.move_delay_jitter > 0) pause += params.move_delay_jitter * npc_random();
  if (pause <= 0) return walk(event);
  set_timer(pause);
  return NPC_STAY;
}

static int patrol_blocked(const npc_event *event) {
  uint32_t points = point_count();
  if (points == 0) {
    npc_face(npc_self().home_facing);
  } else {
    memory.passed++;
    if (++memory.failures < points) return walk(event);
    memory.failures = 0;
  }
  set_timer(1);
  return NPC_STAY;
}

static int patrol_signal(const npc_event *event) {
  return npc_equal(event->name, "shoved") && point_count() <= 1 ? walk(event) : NPC_STAY;
}

static int patrol_seen(const npc_event *event) {
  if (!params.hostile) return NPC_STAY;
  pick();
  return NOTICE;
}

static int patrol_lead(const npc_event *event) { return params.hostile && take_lead(event) ? NOTICE : NPC_STAY; }

// ---- notice ----

static int notice_enter(const npc_event *event) {
  npc_stop();
  npc_face_toward(memory.last);
  set_timer(params.notice_time);
  return NPC_STAY;
}

static void pick_and_face(void) {
  pick();
  npc_face_toward(memory.last);
}

static int notice_seen(const npc_event *event) {
  if (!memory.quarry) pick_and_face();
  return NPC_STAY;
}

static int notice_lost(const npc_event *event) {
  if (lose(event)) pick_and_face();
  return NPC_STAY;
}

static int notice_lead(const npc_event *event) {
  if (!memory.sighted && take_lead(event)) npc_face_toward(memory.last);
  return NPC_STAY;
}

static int notice_timer(const npc_event *event) { return memory.sighted ? CHASE : GIVE_UP; }

// ---- chase ----

static int pursue(void) {
  if (memory.quarry) {
    npc_cancel_timer("");
    npc_follow(memory.quarry, (npc_move){.speed = params.chase_speed, .arrive_radius = 0.9 * params.catch_distance});
  } else {
    move_to_last(params.chase_speed);
    set_timer(params.give_up_time);
  }
  return NPC_STAY;
}

static int chase_enter(const npc_event *event) {
  npc_entity around[NPC_MAX_ENTITIES];
  size_t count = npc_perceived(around, NPC_MAX_ENTITIES);
  for (size_t i = 0; i < count; i++) {
    if (around[i].id == memory.quarry) memory.last = around[i].position;
  }
  npc_watch("catch", (npc_watch_options){
    .radius = params.catch_distance, .release = params.catch_distance + 0.5, .needs_line = true});
  report();
  return pursue();
}

static int chase_seen(const npc_event *event) {
  if (memory.quarry) return NPC_STAY;
  pick();
  return pursue();
}

static int chase_lost(const npc_event *event) {
  if (!lose(event)) return NPC_STAY;
  report();
  pick();
  return pursue();
}

static int chase_near(const npc_event *event) {
  npc_emit("caught", NPC_TABLE({"target", npc_string(event->entity.name)}));
  return NPC_STAY;
}

static int chase_message(const npc_event *event) {
  if (!memory.quarry && take_lead(event)) move_to_last(params.chase_speed);
  return NPC_STAY;
}

static int chase_timer(const npc_event *event) { return GIVE_UP; }

// ---- give_up ----

static int give_up_enter(const npc_event *event) {
  move_to_last(params.speed);
  return NPC_STAY;
}

static int look_around(const npc_event *event) {
  npc_turn(360, params.look_time);
  set_timer(params.look_time);
  return NPC_STAY;
}

static int give_up_lead(const npc_event *event) {
  if (!take_lead(event)) return NPC_STAY;
  npc_cancel_timer("");
  return give_up_enter(event);
}

static int give_up_seen(const npc_event *event) {
  pick();
  return CHASE;
}

static int give_up_timer(const npc_event *event) { return PATROL; }

// ---- The plugin ----

static const npc_state states[] = {
  [PATROL] = {"patrol", NPC_TEXTS("All quiet."),
    .enter = patrol_enter, .arrived = patrol_arrived, .blocked = patrol_blocked, .timer = walk,
    .signal = patrol_signal, .seen = patrol_seen, .heard = patrol_lead, .message = patrol_lead},
  [NOTICE] = {"notice", NPC_TEXTS("Who's there?"),
    .enter = notice_enter, .seen = notice_seen, .lost = notice_lost,
    .heard = notice_lead, .message = notice_lead, .timer = notice_timer},
  [CHASE] = {"chase", NPC_TEXTS("Stop right there!"),
    .enter = chase_enter, .seen = chase_seen, .lost = chase_lost,
    .near = chase_near, .message = chase_message, .timer = chase_timer},
  [GIVE_UP] = {"give_up", NPC_TEXTS("Must have been the wind."),
    .enter = give_up_enter, .arrived = look_around, .blocked = look_around,
    .heard = give_up_lead, .message = give_up_lead, .seen = give_up_seen, .timer = give_up_timer},
};

#define NUMBER(member, value, low, high, text) \
  NPC_PARAM(params, member, .fallback = npc_number(value), .min = npc_number(low), .max = npc_number(high), .help = text)

static void describe(void) {
  npc_describe((npc_about){.help = "Walks a path, and chases whoever it sees", .profile = "guard"});
  NPC_PARAM(params, path, .help = "The points to walk in a loop");
  NUMBER(start_index, 0, 0, 1000000, "The first point to head for, counted from 0");
  NUMBER(speed, 2.2, 0.01, 100, "Walking speed");
  NUMBER(chase_speed, 6, 0.01, 100, "Running speed");
  NUMBER(notice_time, 0.5, 0, 3600, "The pause before it acts");
  NUMBER(give_up_time, 3, 0, 3600, "How long it chases without sight");
  NUMBER(look_time, 2, 0, 3600, "How long it looks around");
  NUMBER(arrive_radius, 0.5, 0, 100, "How near to a point is near enough");
  NUMBER(catch_distance, 0.8, 0, 100, "How near it must come to catch someone");
  NUMBER(move_delay, 0, 0, 3600, "The pause at each point");
  NUMBER(move_delay_jitter, 0, 0, 3600, "The most that chance adds to a pause");
  NPC_PARAM(params, hostile, .fallback = npc_bool(true), .help = "Whether it heeds sightings, noises and reports");
  NPC_FIELD(memory, passed);
  NPC_FIELD(memory, last);
  NPC_FIELD(memory, failures);
  NPC_FIELD(memory, quarry);
  NPC_FIELD(memory, sighted);
}

NPC_PLUGIN(params, memory, states, describe)
