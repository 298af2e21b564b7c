// Uses all of the binding. See binding_test.go.
#include "npchost.h"

static struct { bool flag; int64_t count; double rate; npc_vec3 spot; npc_data label; npc_path route; npc_zone area; npc_post stand; npc_data items; } params;
static struct { uint32_t calls; int16_t marks[3]; npc_vec3 where; } memory;

#define N(n) npc_number(n)
static npc_value entity(const npc_entity *e) {
  return NPC_LIST(N(e->id), npc_string(e->name), npc_point(e->position), N(e->distance), npc_bool(e->player), npc_bool(e->seen), e->has_goal ? npc_point(e->goal) : NPC_NIL,
    N(e->facing), N(e->radius));
}
static npc_value marker(npc_marker m) { return m.count ? NPC_LIST(npc_string(m.id), N(m.count), npc_point(m.point), N(m.radius), N(m.facing)) : NPC_NIL; }

static int echo(const npc_event *e) {
  npc_value data = npc_event_data(e);
  npc_emit("event", NPC_LIST(N(e->kind), N(e->reason), npc_string(e->name), npc_point(e->at), N(e->number), entity(&e->entity), data));
  npc_emit("read", NPC_LIST(N(npc_as_number(npc_get(data, "n"))), npc_string(npc_as_string(npc_get(data, "s"))), npc_bool(npc_as_bool(npc_get(data, "b"))), npc_item(npc_get(data, "l"), 1), npc_bool(npc_succeeded(e))));
  memory.calls++;
  memory.marks[memory.calls % 3] = (int16_t)-memory.calls;
  memory.where = e->at;
  return e->kind == NPC_TIMER ? 1 : NPC_STAY;
}

static int everything(const npc_event *e) {
  npc_vec3 a = {1, 2, 3}, b = {4, 5, 6}, p;
  npc_body s = npc_self();
  npc_entity all[NPC_MAX_ENTITIES];
  npc_emit("params", NPC_LIST(npc_bool(params.flag), N(params.count), N(params.rate), npc_point(params.spot), npc_read(params.label), npc_read(params.items)));
  npc_emit("self", NPC_LIST(N(s.id), npc_string(s.name), npc_point(s.position), N(s.facing), npc_point(s.home), N(s.home_facing), N(s.radius), N(npc_time())));
  npc_emit("markers", NPC_LIST(marker(npc_read_path(params.route, 0)), npc_point(npc_read_path(params.route, 4).point), npc_point(npc_read_path(params.route, -1).point),
    marker(npc_read_zone(params.area)), marker(npc_read_post(params.stand)),
    marker(npc_read_path(npc_find_path("SPOT"), 0)), marker(npc_read_zone(npc_find_zone("gate"))), marker(npc_read_post(npc_find_post("gate")))));
  for (size_t i = 0, n = npc_perceived(all, NPC_MAX_ENTITIES); i < n; i++) npc_emit("perceived", entity(&all[i]));
  for (size_t i = 0, n = npc_nearby(a, 4, all, NPC_MAX_ENTITIES); i < n; i++) npc_emit("nearby", entity(&all[i]));
  static npc_place places[4];
  npc_search search = {.radius = 1, .has_center = true, .center = a, .has_hidden_from = true, .hidden_from = b, .height = 2, .min_distance = 3, .max_distance = 4,
    .max_walk = 5, .tag = "seat", .order = NPC_ORDER_FAR, .count = 6, .spacing = 7};
  for (size_t i = 0, n = npc_find_points(search, places, 4); i < n; i++) npc_emit("place", NPC_LIST(npc_point(places[i].position), N(places[i].distance), npc_string(places[i].post)));
  npc_find_points((npc_search){.has_visible_from = true, .visible_from = a, .has_away_from = true, .away_from = b}, places, 4);
  npc_post gate = npc_find_post("gate");
  npc_emit("post", NPC_LIST(N(npc_read_post(gate).capacity), N(npc_read_post(gate).free), npc_post_tags(gate), npc_post_data(gate), npc_post_data(npc_find_post("none"))));
  npc_claim("gate"); npc_claim(""); npc_set_door("shop", true);
  npc_emit("answers", NPC_LIST(npc_bool(npc_has_tag(2, "tag")), N(npc_random()), npc_random_point(a, 2, &p) ? npc_point(p) : NPC_NIL, npc_bool(npc_random_point(a, 0, &p)),
    npc_bool(npc_line_of_sight(a)), npc_bool(npc_line_of_sight(b)), N(npc_path_length(a)), npc_bool(npc_path_length(b) >= 0)));
  npc_emit("maths", NPC_LIST(N(npc_sin(.5)), N(npc_cos(.5)), N(npc_tan(.5)), N(npc_asin(.5)), N(npc_acos(.5)), N(npc_atan2(1, 2)), N(npc_exp(.5)), N(npc_ln(.5)), N(npc_log10(.5)),
    N(npc_pow(3, .5)), N(npc_mod(7, 4)), N(npc_bearing(a)), npc_point(npc_direction(30)), N(npc_wrap_degrees(-10)), N(npc_turn_between(10, 350)), N(npc_distance(a, b))));
  npc_move_to(a, (npc_move){.speed = 4, .arrive_radius = 5, .glide = true, .seconds = 6, .timed = true});
  npc_move_to(a, (npc_move){.glide = true, .seconds = 0, .timed = true});
  npc_move_to(a, (npc_move){.glide = true});
  npc_follow(9, (npc_move){.ease = true, .returnable = true, .face = {4, 5, 6}, .faces = true, .face_entity = 7});
  npc_stop(); npc_face(10); npc_face_toward(b); npc_turn(20, 30);
  npc_watch("w", (npc_watch_options){.radius = 1, .release = 2, .fixed = true, .at = b, .tag = "tag", .needs_sight = true});
  npc_watch("x", (npc_watch_options){.needs_line = true, .needs_sight = true});
  npc_watch("y", (npc_watch_options){.outlive = true});
  npc_unwatch("w"); npc_set_timer("t", 1, NPC_REPEAT); npc_set_timer("", 2, NPC_OUTLIVE); npc_cancel_timer("t");
  npc_emit("facts", NPC_LIST(npc_world_fact("hour"), npc_fact(2, "bag"), npc_fact(3, "bag"), npc_fact(0, "hour")));
  npc_set_fact("hp", N(3)); npc_set_world_fact("alarm", NPC_NIL); npc_watch_fact("hp", NPC_OWN); npc_watch_fact("hour", NPC_WORLD | NPC_OUTLIVE);
  npc_act("swing", (npc_act_options){.seconds = 2, .timed = true, .target = 2}, N(5)); npc_set_body(NPC_TABLE({"fov", N(90)}));
  npc_set_solid(true); npc_set_prompt("Press É"); npc_say("Hello", 3); npc_noise("bang", a, 8);
  npc_send(NPC_TO_SQUAD, "red", "m", NPC_NIL); npc_send(NPC_TO_NAME, "bob", "m", N(1)); npc_send(NPC_TO_TAG, "tag", "m", NPC_TABLE({"k", npc_bool(false)}));
  npc_log("logged");
  return 0;
}

static int explode(const npc_event *e) { npc_fail("boom"); }

static const npc_state states[] = {
  {"first", NPC_TEXTS("One", "\"Two\""), {{echo, echo, echo, echo, echo, echo, echo, echo, echo, echo, echo, echo, echo, echo, echo, echo}}, NULL},
  {"second", .tick = everything, .signal = explode},
};

static void describe(void) {
  npc_describe((npc_about){.help = "Probes", .initial = "second", .memory_version = 7, .opens_doors = true});
  NPC_PARAM(params, flag, .fallback = npc_bool(true), .help = "A flag");
  NPC_PARAM(params, count, .fallback = N(3), .min = N(-5), .max = N(10));
  NPC_PARAM(params, rate, .fallback = N(1.5));
  NPC_PARAM(params, spot, .fallback = NPC_LIST(N(1), N(2)));
  NPC_PARAM(params, label, .type = "string", .fallback = npc_string("a"), .choices = NPC_TEXTS("a", "b"));
  NPC_PARAM(params, route, .required = true);
  NPC_PARAM(params, area, .required = true);
  NPC_PARAM(params, stand, .required = false);
  NPC_PARAM(params, items, .type = "list", .of = "number");
  NPC_FIELD(memory, calls); NPC_ARRAY(memory, marks); NPC_FIELD(memory, where);
}

NPC_PLUGIN(params, memory, states, describe)
