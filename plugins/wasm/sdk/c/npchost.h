// The npchost guest SDK for C. It needs clang and no C library:
//
//   clang --target=wasm32 -Xclang -O2 -nostdlib -Wl,--no-entry,--stack-first -o plugin.wasm plugin.c
//
// Keep what an NPC remembers in the struct given to NPC_PLUGIN. Any other variable
// is shared by all NPCs and lost by a save. Strings and values that the SDK returns
// last until the handler returns.
#ifndef NPCHOST_H
#define NPCHOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NPC_MAX_DATA_BYTES 16384
#define NPC_MAX_ENTITIES 64
#define NPC_COUNT(array) (sizeof(array) / sizeof *(array))

// ---- Records and imports ----

typedef struct { double x, y, z; } npc_vec3;
typedef uint32_t npc_id; // 0 is nobody
typedef char npc_name[136];

// These name a marker or a parameter for one call. A handle of 0 is none.
typedef struct { uint32_t handle; } npc_path;
typedef struct { uint32_t handle; } npc_zone;
typedef struct { uint32_t handle; } npc_post;
typedef struct { uint32_t handle; } npc_data;

enum { NPC_ONCE = 0, NPC_REPEAT = 1, NPC_OUTLIVE = 2 }; // timer flags
enum { NPC_WORLD = 0, NPC_OWN = 1 }; // whose fact is watched; NPC_OUTLIVE may be added

#define NPC_IMPORT_(result, name, ...) \
  __attribute__((import_module("npchost"), import_name(#name))) result npc_host_##name(__VA_ARGS__);

// Begin generated raw layer: edit abi/internal/description.

typedef enum {
  NPC_ENTER, NPC_EXIT, NPC_LOST, NPC_SEEN, NPC_FAR, NPC_NEAR, NPC_HEARD, NPC_SIGNAL, NPC_MESSAGE,
  NPC_ARRIVED, NPC_BLOCKED, NPC_TIMER, NPC_TICK, NPC_RELOADED, NPC_CHANGED, NPC_ACTED, NPC_EVENT_KINDS
} npc_event_kind;

typedef enum {
  NPC_NO_REASON, NPC_RANGE, NPC_ANGLE, NPC_HIDDEN, NPC_GONE, NPC_UNREACHABLE, NPC_STUCK, NPC_NEAREST,
  NPC_NO_RETURN, NPC_FAILED, NPC_CANCELLED,
} npc_reason;

typedef enum {
  NPC_PATH, NPC_ZONE, NPC_POST,
} npc_marker_kind;

typedef enum {
  NPC_TO_SQUAD, NPC_TO_NAME, NPC_TO_TAG,
} npc_address;

typedef enum {
  NPC_MATH_SIN, NPC_MATH_COS, NPC_MATH_TAN, NPC_MATH_ASIN, NPC_MATH_ACOS, NPC_MATH_ATAN2, NPC_MATH_EXP,
  NPC_MATH_LN, NPC_MATH_LOG10, NPC_MATH_POW, NPC_MATH_REMAINDER, NPC_MATH_BEARING, NPC_MATH_DIRECTION_X,
  NPC_MATH_DIRECTION_Z, NPC_MATH_WRAP_DEGREES, NPC_MATH_TURN_BETWEEN,
} npc_math_function;

typedef enum {
  NPC_ORDER_WALK, NPC_ORDER_NEAR, NPC_ORDER_FAR, NPC_ORDER_RANDOM,
} npc_order;

#define NPC_HANDLERS_ enter, exit, lost, seen, far, near, heard, signal, message, arrived, blocked, timer, tick, reloaded, changed, acted
#define NPC_EVENT_NAMES_ "enter", "exit", "lost", "seen", "far", "near", "heard", "signal", "message", "arrived", "blocked", "timer", "tick", "reloaded", "changed", "acted"

// npc_frame says where the host puts what each call needs.
typedef struct {
  uint32_t size_;
  void *event;
  void *entity; // The event's entity
  void *data; // A buffer of 16,384 bytes for the event's data
  void *memory; // The NPC's memory
  uint32_t memory_size;
  void *params; // The parameter record
  uint32_t params_size;
} npc_frame;

// npc_entity is what an NPC knows of another body.
typedef struct {
  uint32_t size_;
  npc_id id;
  bool player;
  bool seen; // In sight now, as opposed to only watched or nearby
  bool has_goal;
  uint32_t name_length;
  npc_vec3 position;
  double distance; // On the ground, from the NPC that asks
  npc_vec3 goal; // Where another NPC is walking to. Only `nearby` gives it
  npc_name name;
  double facing; // Where it looked when it was last perceived, in degrees
  double radius; // Of its body
} npc_entity;

// npc_event is something that happened to an NPC. Each kind lists the fields that it sets.
typedef struct {
  uint32_t size_;
  npc_event_kind kind;
  uint32_t state; // The index of the state that handles the event
  npc_reason reason;
  npc_vec3 at;
  double number;
  uint32_t data_length_;
  uint32_t name_length;
  npc_name name; // The name of the timer, watch, noise, signal, message, fact, action or other state
  npc_entity entity;
} npc_event;

// npc_body describes an NPC's own body.
typedef struct {
  uint32_t size_;
  npc_id id;
  npc_vec3 position;
  double facing;
  npc_vec3 home; // Where it was spawned
  double home_facing;
  double radius;
  uint32_t name_length;
  uint8_t gap_84_[4];
  npc_name name;
} npc_body;

// npc_marker is a named place in a level.
typedef struct {
  uint32_t size_;
  npc_marker_kind kind;
  uint32_t count; // How many points it has, or 0 if there is no such marker
  uint32_t id_length;
  npc_vec3 point; // The point asked for, a zone's centre or a post's place
  double radius; // Of a zone
  double facing; // Of a post
  npc_name id;
  uint32_t capacity; // How many NPCs can claim a post. In a config, 0 means 1
  uint32_t free; // How many of a post's places nobody has claimed. The host keeps it
} npc_marker;

// npc_move holds the options of a move or a follow.
typedef struct {
  uint32_t size_;
  bool glide; // Go straight to the point, ignoring the level. A follow does not glide
  bool ease; // Start and end a glide gently
  double speed; // In metres a second. 0 means the default, 2.2
  double arrive_radius; // How near is near enough, by default 0. A follower waits at this distance
  double seconds; // How long a glide takes, in place of a speed. It takes at least one tick
  bool timed; // Take the seconds even if they are 0, which otherwise means none
  bool returnable; // Take no drop or link that it could not come back from. A move then ends as `blocked`, for `no_return`, and a follower waits
  uint8_t gap_34_[6];
  npc_id face_entity; // Whom to look at while the NPC perceives that one, and after that where it last did
  bool faces; // Whether it has a point to look at
  npc_vec3 face; // What to look at on the way, in place of where it walks
} npc_move;

// npc_watch_options senses entities by their distance on the ground.
typedef struct {
  uint32_t size_;
  bool fixed; // Whether to measure from a point, not from the NPC
  bool needs_sight; // Count only entities in sight
  bool needs_line; // Count only entities that nothing hides, in any direction
  bool outlive; // Keep the watch when the state changes
  double radius; // How near an entity must come for `near`
  double release; // How far it must go for `far`. Less than the radius means the radius
  npc_vec3 at; // The point to measure from, in place of the NPC
  const char *tag; // Watch the entities with this tag, not those that the NPC notices
  uint32_t tag_length_;
} npc_watch_options;

// npc_act_options holds the options of an action.
typedef struct {
  uint32_t size_;
  npc_id target; // Whom it is aimed at, for the game to know
  double seconds; // How long it takes, by default 1. It takes at least one tick
  bool timed; // Take the seconds even if they are 0, which otherwise means the default
} npc_act_options;

// npc_search says which places are wanted.
typedef struct {
  uint32_t size_;
  bool has_center;
  bool has_hidden_from;
  bool has_visible_from;
  bool has_away_from;
  double radius; // How far from the centre to look. 0 means 10 m, or for posts the whole level
  npc_vec3 center; // Where to look, on that point's floor, in place of round the NPC
  npc_vec3 hidden_from; // Only places where someone who stands here could not see the NPC
  npc_vec3 visible_from; // Only places where someone who stands here could see the NPC
  npc_vec3 away_from; // What distance is kept from. By default it is `hidden_from`, or else `visible_from`, or else the centre
  double height; // How high above a place those looks aim. 0 means the NPC's `body_height`
  double min_distance; // The least distance from `away_from`
  double max_distance; // The greatest distance from `away_from`. 0 means any
  double max_walk; // The longest walk. 0 means the walk to the centre and twice the radius, or for posts any
  double spacing; // The least distance between any two of them
  const char *tag; // Find the posts with this tag and a free place, in place of points on the ground
  uint32_t tag_length_;
  npc_order order; // Which come first: `walk`, the default, for the shortest walk, `near` the centre, `far` from `away_from`, or `random`
  uint32_t count; // How many to give at most, up to 64. 0 means 4 points or 32 posts
} npc_search;

// npc_place is somewhere that an NPC can walk to and back from.
typedef struct {
  uint32_t size_;
  uint32_t post_length;
  npc_vec3 position;
  double distance; // How far the NPC would walk
  npc_name post; // The id of the post, if it is one
} npc_place;

NPC_IMPORT_(void, self, npc_body *out)
NPC_IMPORT_(double, time, void)
NPC_IMPORT_(size_t, perceived, npc_entity *out, size_t capacity)
NPC_IMPORT_(size_t, nearby, double x, double y, double z, double radius, npc_entity *out, size_t capacity)
NPC_IMPORT_(int, has_tag, uint32_t entity, const char *tag, size_t tag_length)
NPC_IMPORT_(size_t, fact, const char *key, size_t key_length, uint32_t entity, void *out, size_t capacity)
NPC_IMPORT_(double, random, void)
NPC_IMPORT_(int, random_point, double x, double y, double z, double radius, npc_vec3 *out)
NPC_IMPORT_(int, line_of_sight, double x, double y, double z)
NPC_IMPORT_(double, path_length, double x, double y, double z)
NPC_IMPORT_(size_t, find_points, const npc_search *search, npc_place *out, size_t capacity)
NPC_IMPORT_(void, move_to, double x, double y, double z, const npc_move *move)
NPC_IMPORT_(void, follow, uint32_t entity, const npc_move *move)
NPC_IMPORT_(void, stop, void)
NPC_IMPORT_(void, face, double degrees)
NPC_IMPORT_(void, face_toward, double x, double y, double z)
NPC_IMPORT_(void, turn, double degrees, double seconds)
NPC_IMPORT_(void, watch, const char *name, size_t name_length, const npc_watch_options *watch)
NPC_IMPORT_(void, unwatch, const char *name, size_t name_length)
NPC_IMPORT_(void, set_timer, const char *name, size_t name_length, double seconds, uint32_t timer)
NPC_IMPORT_(void, cancel_timer, const char *name, size_t name_length)
NPC_IMPORT_(void, act, const char *name, size_t name_length, const npc_act_options *options, const void *data, size_t data_length)
NPC_IMPORT_(void, set_door, const char *id, size_t id_length, int open)
NPC_IMPORT_(void, claim, const char *post, size_t post_length)
NPC_IMPORT_(void, set_fact, const char *key, size_t key_length, const void *value, size_t value_length, uint32_t options)
NPC_IMPORT_(void, watch_fact, const char *key, size_t key_length, uint32_t options)
NPC_IMPORT_(void, set_body, const void *changes, size_t changes_length)
NPC_IMPORT_(void, set_solid, int solid)
NPC_IMPORT_(void, set_prompt, const char *text, size_t text_length)
NPC_IMPORT_(void, say, const char *text, size_t text_length, double seconds)
NPC_IMPORT_(void, noise, const char *name, size_t name_length, double x, double y, double z, double distance)
NPC_IMPORT_(void, send, npc_address kind, const char *to, size_t to_length, const char *name, size_t name_length, const void *data, size_t data_length)
NPC_IMPORT_(void, emit, const char *name, size_t name_length, const void *data, size_t data_length)
NPC_IMPORT_(void, log, const char *text, size_t text_length)
NPC_IMPORT_(void, declare, const void *declaration, size_t declaration_length)
NPC_IMPORT_(double, math, npc_math_function which, double a, double b)
NPC_IMPORT_(void, fail, const char *message, size_t message_length)
NPC_IMPORT_(size_t, param, uint32_t handle, void *out, size_t capacity)
NPC_IMPORT_(size_t, post_data, uint32_t handle, int tags, void *out, size_t capacity)
NPC_IMPORT_(uint32_t, find_marker, npc_marker_kind kind, const char *id, size_t id_length)
NPC_IMPORT_(int, marker, uint32_t handle, int64_t index, npc_marker *out)

// End generated raw layer.

// ---- The little that clang expects of a C library ----

#ifndef __wasi__
#define NPC_LIBC_ __attribute__((weak, no_builtin))
NPC_LIBC_ void *memmove(void *to, const void *from, size_t n) {
  char *t = to; const char *f = from;
  if (t < f) for (size_t i = 0; i < n; i++) t[i] = f[i];
  else while (n--) t[n] = f[n];
  return to;
}
NPC_LIBC_ void *memcpy(void *to, const void *from, size_t n) {
  char *t = to; const char *f = from;
  for (; n >= 8; n -= 8, t += 8, f += 8) __builtin_memcpy(t, f, 8);
  while (n--) *t++ = *f++;
  return to;
}
NPC_LIBC_ void *memset(void *to, int byte, size_t n) { while (n--) ((char *)to)[n] = (char)byte; return to; }
NPC_LIBC_ size_t strlen(const char *text) { size_t n = 0; while (text[n]) n++; return n; }
#endif

#define NPC_API static inline __attribute__((unused))
NPC_API size_t npc_length_(const char *text) { return text ? __builtin_strlen(text) : 0; }
#define NPC_PASS_TEXT_(text) text, npc_length_(text)
#define NPC_PASS_XYZ_(p) p.x, p.y, p.z

// npc_fail ends the call as a fault, with a message.
NPC_API _Noreturn void npc_fail(const char *message) { npc_host_fail(NPC_PASS_TEXT_(message)); __builtin_trap(); }
NPC_API bool npc_equal(const char *a, const char *b) { while (*a && *a == *b) a++, b++; return *a == *b; }

// ---- Plain data ----

typedef enum { NPC_NIL_KIND, NPC_BOOL_KIND, NPC_NUMBER_KIND, NPC_STRING_KIND, NPC_LIST_KIND, NPC_TABLE_KIND } npc_kind;

// The zero npc_value is nil. Reading a value as another kind gives that kind's zero.
typedef struct { const uint8_t *bytes_; size_t size_; } npc_value;
typedef struct { const char *key; npc_value value; } npc_pair;
#define NPC_NIL ((npc_value){0})

#ifndef NPC_SCRATCH_BYTES // room for the values and strings of one call
#define NPC_SCRATCH_BYTES (8 * NPC_MAX_DATA_BYTES)
#endif
__attribute__((weak)) struct { size_t used; uint8_t scratch[NPC_SCRATCH_BYTES], data[NPC_MAX_DATA_BYTES]; } npc_room_;

NPC_API uint8_t *npc_end_(void) { return npc_room_.scratch + npc_room_.used; }
NPC_API uint8_t *npc_take_(size_t n) {
  if (n > NPC_SCRATCH_BYTES - npc_room_.used) npc_fail("this call has built too much data; raise NPC_SCRATCH_BYTES");
  npc_room_.used += n;
  return npc_end_() - n;
}
NPC_API void npc_put_(const void *bytes, size_t n) { __builtin_memcpy(npc_take_(n), bytes, n); }
NPC_API uint8_t *npc_begin_(npc_kind kind) { uint8_t *start = npc_take_(1); *start = (uint8_t)kind; return start; }
NPC_API npc_value npc_since_(const uint8_t *start) { return (npc_value){start, (size_t)(npc_end_() - start)}; }
NPC_API void npc_put_text_(const char *text) { size_t n = npc_length_(text); npc_put_(&n, 4); npc_put_(text, n); }
NPC_API void npc_put_value_(npc_value v) { if (v.size_) npc_put_(v.bytes_, v.size_); else npc_begin_(NPC_NIL_KIND); }

NPC_API npc_value npc_bool(bool b) { uint8_t *s = npc_begin_(NPC_BOOL_KIND); npc_put_(&b, 1); return npc_since_(s); }
NPC_API npc_value npc_number(double n) { uint8_t *s = npc_begin_(NPC_NUMBER_KIND); npc_put_(&n, 8); return npc_since_(s); }
// npc_string gives nil for NULL.
NPC_API npc_value npc_string(const char *text) {
  if (!text) return NPC_NIL;
  uint8_t *start = npc_begin_(NPC_STRING_KIND);
  npc_put_text_(text);
  return npc_since_(start);
}
NPC_API npc_value npc_list(const npc_value *items, size_t count) {
  uint8_t *start = npc_begin_(NPC_LIST_KIND);
  npc_put_(&count, 4);
  for (size_t i = 0; i < count; i++) npc_put_value_(items[i]);
  return npc_since_(start);
}
NPC_API npc_value npc_table(const npc_pair *pairs, size_t count) {
  uint8_t *start = npc_begin_(NPC_TABLE_KIND);
  npc_put_(&count, 4);
  for (size_t i = 0; i < count; i++) npc_put_text_(pairs[i].key), npc_put_value_(pairs[i].value);
  return npc_since_(start);
}
// NPC_LIST(npc_number(1), npc_number(2)) and NPC_TABLE({"key", npc_bool(true)}, ...).
#define NPC_LIST(...) npc_list((npc_value[]){__VA_ARGS__}, NPC_COUNT(((npc_value[]){__VA_ARGS__})))
#define NPC_TABLE(...) npc_table((npc_pair[]){__VA_ARGS__}, NPC_COUNT(((npc_pair[]){__VA_ARGS__})))
NPC_API npc_value npc_point(npc_vec3 p) {
  return NPC_TABLE({"x", npc_number(p.x)}, {"y", npc_number(p.y)}, {"z", npc_number(p.z)});
}

NPC_API size_t npc_u32_(const uint8_t *at) { uint32_t n; __builtin_memcpy(&n, at, 4); return n; }
NPC_API const uint8_t *npc_skip_text_(const uint8_t *at) { return at + 4 + npc_u32_(at); }
NPC_API const uint8_t *npc_skip_(const uint8_t *at) {
  npc_kind kind = *at++;
  if (kind < NPC_STRING_KIND) return at + (kind == NPC_NUMBER_KIND ? 8 : kind == NPC_BOOL_KIND);
  if (kind == NPC_STRING_KIND) return npc_skip_text_(at);
  size_t count = npc_u32_(at);
  for (at += 4; count--;) at = npc_skip_(kind == NPC_TABLE_KIND ? npc_skip_text_(at) : at);
  return at;
}
NPC_API npc_value npc_value_at_(const uint8_t *at) { return (npc_value){at, (size_t)(npc_skip_(at) - at)}; }
NPC_API const char *npc_copy_text_(const uint8_t *at) {
  const char *text = (const char *)npc_end_();
  npc_put_(at + 4, npc_u32_(at));
  *npc_take_(1) = 0;
  return text;
}

NPC_API npc_kind npc_kind_of(npc_value v) { return v.size_ ? v.bytes_[0] : NPC_NIL_KIND; }
NPC_API bool npc_as_bool(npc_value v) { return npc_kind_of(v) == NPC_BOOL_KIND && v.bytes_[1]; }
NPC_API double npc_as_number(npc_value v) {
  double n = 0;
  if (npc_kind_of(v) == NPC_NUMBER_KIND) __builtin_memcpy(&n, v.bytes_ + 1, 8);
  return n;
}
NPC_API const char *npc_as_string(npc_value v) { return npc_kind_of(v) == NPC_STRING_KIND ? npc_copy_text_(v.bytes_ + 1) : ""; }
// npc_count returns how many items a list has, or fields a table.
NPC_API size_t npc_count(npc_value v) { return npc_kind_of(v) >= NPC_LIST_KIND ? npc_u32_(v.bytes_ + 1) : 0; }
NPC_API const uint8_t *npc_entry_(npc_value v, size_t index) {
  const uint8_t *at = v.bytes_ + 5;
  while (index--) at = npc_skip_(npc_kind_of(v) == NPC_TABLE_KIND ? npc_skip_text_(at) : at);
  return at;
}
// npc_item returns a list's item or a table's value, and npc_key a table's key, counting from 0.
NPC_API npc_value npc_item(npc_value v, size_t index) {
  if (index >= npc_count(v)) return NPC_NIL;
  const uint8_t *at = npc_entry_(v, index);
  return npc_value_at_(npc_kind_of(v) == NPC_TABLE_KIND ? npc_skip_text_(at) : at);
}
NPC_API const char *npc_key(npc_value v, size_t index) {
  return npc_kind_of(v) == NPC_TABLE_KIND && index < npc_count(v) ? npc_copy_text_(npc_entry_(v, index)) : "";
}
NPC_API npc_value npc_get(npc_value v, const char *key) {
  if (npc_kind_of(v) != NPC_TABLE_KIND) return NPC_NIL;
  const uint8_t *at = v.bytes_ + 5;
  for (size_t left = npc_count(v), length = npc_length_(key); left--; at = npc_skip_(npc_skip_text_(at))) {
    size_t same = 0;
    if (npc_u32_(at) != length) continue;
    while (same < length && at[4 + same] == (uint8_t)key[same]) same++;
    if (same == length) return npc_value_at_(npc_skip_text_(at));
  }
  return NPC_NIL;
}
// npc_as_point reads [x, z], [x, y, z] or a table of x, z and perhaps y.
NPC_API bool npc_as_point(npc_value v, npc_vec3 *point) {
  npc_value x = npc_get(v, "x"), y = npc_get(v, "y"), z = npc_get(v, "z");
  size_t count = npc_kind_of(v) == NPC_LIST_KIND ? npc_count(v) : 0;
  if (count == 2 || count == 3) x = npc_item(v, 0), y = count == 3 ? npc_item(v, 1) : NPC_NIL, z = npc_item(v, count - 1);
  if (npc_kind_of(x) != NPC_NUMBER_KIND || npc_kind_of(z) != NPC_NUMBER_KIND) return false;
  if (npc_kind_of(y) != NPC_NUMBER_KIND && npc_kind_of(y) != NPC_NIL_KIND) return false;
  *point = (npc_vec3){npc_as_number(x), npc_as_number(y), npc_as_number(z)};
  return true;
}

// ---- Queries ----

NPC_API npc_value npc_event_data(const npc_event *event) { return (npc_value){npc_room_.data, event->data_length_}; }
// npc_read returns the value of a parameter that is a string, a list, a table or of any type.
NPC_API npc_value npc_read(npc_data param) {
  size_t size = npc_host_param(param.handle, npc_end_(), NPC_SCRATCH_BYTES - npc_room_.used);
  return npc_since_(npc_take_(size));
}
NPC_API npc_body npc_self(void) { npc_body self; self.size_ = sizeof self; npc_host_self(&self); return self; }
NPC_API double npc_time(void) { return npc_host_time(); }

NPC_API npc_path npc_find_path(const char *id) { return (npc_path){npc_host_find_marker(NPC_PATH, NPC_PASS_TEXT_(id))}; }
NPC_API npc_zone npc_find_zone(const char *id) { return (npc_zone){npc_host_find_marker(NPC_ZONE, NPC_PASS_TEXT_(id))}; }
NPC_API npc_post npc_find_post(const char *id) { return (npc_post){npc_host_find_marker(NPC_POST, NPC_PASS_TEXT_(id))}; }
// npc_read_path gives the point at index, modulo the number of points: -1 is the last.
NPC_API npc_marker npc_read_path(npc_path path, int64_t index) {
  npc_marker marker;
  marker.size_ = sizeof marker;
  npc_host_marker(path.handle, index, &marker);
  return marker;
}
NPC_API npc_marker npc_read_zone(npc_zone zone) { return npc_read_path((npc_path){zone.handle}, 0); }
NPC_API npc_marker npc_read_post(npc_post post) { return npc_read_path((npc_path){post.handle}, 0); }

NPC_API npc_value npc_post_value_(npc_post post, bool tags) {
  size_t size = npc_host_post_data(post.handle, tags, npc_end_(), NPC_SCRATCH_BYTES - npc_room_.used);
  return npc_since_(npc_take_(size));
}
// npc_post_tags gives a list.
NPC_API npc_value npc_post_tags(npc_post post) { return npc_post_value_(post, true); }
NPC_API npc_value npc_post_data(npc_post post) { return npc_post_value_(post, false); }
// npc_find_points fills an array of at least one place, best first, and returns how many it gave.
NPC_API size_t npc_find_points(npc_search search, npc_place *out, size_t capacity) {
  search.size_ = sizeof search;
  search.tag_length_ = npc_length_(search.tag);
  out->size_ = sizeof *out;
  return npc_host_find_points(&search, out, capacity);
}

// These two fill an array of at least one entity, nearest first, and return how many they gave.
NPC_API size_t npc_perceived(npc_entity *out, size_t capacity) {
  out->size_ = sizeof *out;
  return npc_host_perceived(out, capacity);
}
NPC_API size_t npc_nearby(npc_vec3 center, double radius, npc_entity *out, size_t capacity) {
  out->size_ = sizeof *out;
  return npc_host_nearby(NPC_PASS_XYZ_(center), radius, out, capacity);
}
NPC_API bool npc_has_tag(npc_id id, const char *tag) { return npc_host_has_tag(id, NPC_PASS_TEXT_(tag)); }
NPC_API npc_value npc_fact_(npc_id id, const char *key) {
  size_t size = npc_host_fact(NPC_PASS_TEXT_(key), id, npc_end_(), NPC_SCRATCH_BYTES - npc_room_.used);
  return npc_since_(npc_take_(size));
}
// npc_world_fact returns a fact of the world, or nil if it is not set.
NPC_API npc_value npc_world_fact(const char *key) { return npc_fact_(0, key); }
// npc_fact returns a fact of the NPC itself, of someone whom it perceives, or of the sender of this signal or message. Otherwise nil.
NPC_API npc_value npc_fact(npc_id id, const char *key) { return id ? npc_fact_(id, key) : NPC_NIL; }
NPC_API bool npc_succeeded(const npc_event *acted) { return acted->reason == NPC_NO_REASON; }
NPC_API double npc_random(void) { return npc_host_random(); }
NPC_API bool npc_random_point(npc_vec3 center, double radius, npc_vec3 *point) {
  return npc_host_random_point(NPC_PASS_XYZ_(center), radius, point);
}
NPC_API bool npc_line_of_sight(npc_vec3 to) { return npc_host_line_of_sight(NPC_PASS_XYZ_(to)); }
// npc_path_length is negative if the NPC cannot get there.
NPC_API double npc_path_length(npc_vec3 to) { return npc_host_path_length(NPC_PASS_XYZ_(to)); }

// Portable maths. Facings are in degrees, and other angles in radians.
#define NPC_MATH1_(which, name) NPC_API double npc_##name(double a) { return npc_host_math(NPC_MATH_##which, a, 0); }
#define NPC_MATH2_(which, name) NPC_API double npc_##name(double a, double b) { return npc_host_math(NPC_MATH_##which, a, b); }
NPC_MATH1_(SIN, sin) NPC_MATH1_(COS, cos) NPC_MATH1_(TAN, tan) NPC_MATH1_(ASIN, asin) NPC_MATH1_(ACOS, acos) NPC_MATH2_(ATAN2, atan2)
NPC_MATH1_(EXP, exp) NPC_MATH1_(LN, ln) NPC_MATH1_(LOG10, log10) NPC_MATH2_(POW, pow) NPC_MATH2_(REMAINDER, mod)
NPC_MATH1_(WRAP_DEGREES, wrap_degrees) NPC_MATH2_(TURN_BETWEEN, turn_between)
NPC_API double npc_bearing(npc_vec3 direction) { return npc_host_math(NPC_MATH_BEARING, direction.x, direction.z); }
NPC_API npc_vec3 npc_direction(double facing) {
  return (npc_vec3){npc_host_math(NPC_MATH_DIRECTION_X, facing, 0), 0, npc_host_math(NPC_MATH_DIRECTION_Z, facing, 0)};
}
// npc_distance is measured on the ground.
NPC_API double npc_distance(npc_vec3 a, npc_vec3 b) { return __builtin_sqrt((b.x - a.x) * (b.x - a.x) + (b.z - a.z) * (b.z - a.z)); }

// ---- Commands ----

NPC_API void npc_move_to(npc_vec3 to, npc_move move) { move.size_ = sizeof move; npc_host_move_to(NPC_PASS_XYZ_(to), &move); }
NPC_API void npc_follow(npc_id id, npc_move move) { move.size_ = sizeof move; npc_host_follow(id, &move); }
NPC_API void npc_stop(void) { npc_host_stop(); }
NPC_API void npc_face(double degrees) { npc_host_face(degrees); }
NPC_API void npc_face_toward(npc_vec3 point) { npc_host_face_toward(NPC_PASS_XYZ_(point)); }
NPC_API void npc_turn(double degrees, double seconds) { npc_host_turn(degrees, seconds); }
NPC_API void npc_watch(const char *name, npc_watch_options watch) {
  watch.size_ = sizeof watch;
  watch.tag_length_ = npc_length_(watch.tag);
  npc_host_watch(NPC_PASS_TEXT_(name), &watch);
}
NPC_API void npc_unwatch(const char *name) { npc_host_unwatch(NPC_PASS_TEXT_(name)); }
NPC_API void npc_set_timer(const char *name, double seconds, int flags) { npc_host_set_timer(NPC_PASS_TEXT_(name), seconds, flags); }
NPC_API void npc_cancel_timer(const char *name) { npc_host_cancel_timer(NPC_PASS_TEXT_(name)); }
NPC_API void npc_act(const char *name, npc_act_options options, npc_value data) {
  options.size_ = sizeof options;
  npc_host_act(NPC_PASS_TEXT_(name), &options, data.bytes_, data.size_);
}
NPC_API void npc_set_fact(const char *key, npc_value value) { npc_host_set_fact(NPC_PASS_TEXT_(key), value.bytes_, value.size_, 0); }
NPC_API void npc_set_world_fact(const char *key, npc_value value) { npc_host_set_fact(NPC_PASS_TEXT_(key), value.bytes_, value.size_, 1); }
NPC_API void npc_watch_fact(const char *key, int flags) { npc_host_watch_fact(NPC_PASS_TEXT_(key), flags); }
// npc_set_body takes a table with any of "sight_range", "fov", "tags", "notices" and "squad".
NPC_API void npc_set_body(npc_value changes) { npc_host_set_body(changes.bytes_, changes.size_); }
// npc_claim only gives up the NPC's place if the id is "".
NPC_API void npc_claim(const char *post) { npc_host_claim(NPC_PASS_TEXT_(post)); }
NPC_API void npc_set_door(const char *id, bool open) { npc_host_set_door(NPC_PASS_TEXT_(id), open); }
NPC_API void npc_set_solid(bool solid) { npc_host_set_solid(solid); }
NPC_API void npc_set_prompt(const char *text) { npc_host_set_prompt(NPC_PASS_TEXT_(text)); }
NPC_API void npc_say(const char *text, double seconds) { npc_host_say(NPC_PASS_TEXT_(text), seconds); }
NPC_API void npc_noise(const char *name, npc_vec3 at, double distance) { npc_host_noise(NPC_PASS_TEXT_(name), NPC_PASS_XYZ_(at), distance); }
// npc_send(NPC_TO_SQUAD, "", ...) reaches the NPC's own squad.
NPC_API void npc_send(npc_address kind, const char *to, const char *name, npc_value data) {
  npc_host_send(kind, NPC_PASS_TEXT_(to), NPC_PASS_TEXT_(name), data.bytes_, data.size_);
}
NPC_API void npc_emit(const char *name, npc_value data) { npc_host_emit(NPC_PASS_TEXT_(name), data.bytes_, data.size_); }
NPC_API void npc_log(const char *text) { npc_host_log(NPC_PASS_TEXT_(text)); }

// ---- Describing a plugin ----

// A handler returns the index of the next state, NPC_STAY, or NPC_RESTART to leave its state and enter it anew.
enum { NPC_STAY = -1, NPC_RESTART = -2 };
typedef int (*npc_handler)(const npc_event *event);

typedef struct {
  const char *name;
  const char *const *lines; // NPC_TEXTS("What it says when no model gives a line.")
  union {
    struct { npc_handler NPC_HANDLERS_; };
    npc_handler handlers_[NPC_EVENT_KINDS];
  };
} npc_state;
#define NPC_TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})

// latest may list "heard" and "message" and then NULL, if only the last of a tick's matters.
typedef struct { const char *help, *profile, *initial; int memory_version; const char *const *latest; } npc_about;
typedef struct { const char *help, *type, *of, *const *choices; npc_value fallback, min, max; bool required; } npc_param;

NPC_API npc_value npc_texts_(const char *const *texts) {
  size_t count = 0;
  while (texts && texts[count]) count++;
  uint8_t *start = npc_begin_(NPC_LIST_KIND);
  npc_put_(&count, 4);
  for (size_t i = 0; i < count; i++) npc_string(texts[i]);
  return npc_since_(start);
}
NPC_API void npc_declare_(npc_value table) { npc_host_declare(table.bytes_, table.size_); }
NPC_API void npc_describe(npc_about about) {
  npc_declare_(NPC_TABLE({"help", npc_string(about.help)}, {"profile", npc_string(about.profile)},
    {"initial", npc_string(about.initial)}, {"memory_version", npc_number(about.memory_version)}, {"latest", npc_texts_(about.latest)}));
}
NPC_API void npc_declare_param_(const char *name, const char *type, size_t offset, const npc_param *p) {
  size_t used = npc_room_.used;
  npc_declare_(NPC_TABLE({"param", npc_string(name)}, {"type", npc_string(p->type ? p->type : type)},
    {"offset", npc_number(offset)}, {"of", npc_string(p->of)}, {"default", p->fallback}, {"min", p->min}, {"max", p->max},
    {"required", npc_bool(p->required)}, {"choices", npc_texts_(p->choices)}, {"help", npc_string(p->help)}));
  npc_room_.used = used;
}
typedef struct { size_t count, stride; } npc_array_;
// The field's name is the member as it is written. Under NPC_EACH it loses the [0] of each array.
NPC_API void npc_declare_field_(const char *member, const char *type, size_t offset, const npc_array_ *arrays, size_t depth, bool each) {
  size_t used = npc_room_.used;
  const char *name = (const char *)npc_end_();
  for (const char *at = member; *at; at++) {
    if (each && at[0] == '[' && at[1] == '0' && at[2] == ']') at += 2;
    else npc_put_(at, 1);
  }
  *npc_take_(1) = 0;
  npc_value counts[4], strides[4];
  for (size_t i = 0; i < depth; i++) counts[i] = npc_number(arrays[i].count), strides[i] = npc_number(arrays[i].stride);
  npc_declare_(NPC_TABLE({"field", npc_string(name)}, {"type", npc_string(type)}, {"offset", npc_number(offset)},
    {"count", npc_list(counts, depth)}, {"stride", npc_list(strides, depth)}));
  npc_room_.used = used;
}
NPC_API void npc_declare_state_(const npc_state *state) {
  static const char *const events[] = {NPC_EVENT_NAMES_};
  const char *handles[NPC_EVENT_KINDS + 1] = {0}, **next = handles;
  for (int kind = 0; kind < NPC_EVENT_KINDS; kind++) if (state->handlers_[kind]) *next++ = events[kind];
  npc_room_.used = 0;
  npc_declare_(NPC_TABLE({"state", npc_string(state->name ? state->name : "")}, {"handles", npc_texts_(handles)}, {"lines", npc_texts_(state->lines)}));
}

// NPC_PARAM(params, speed, .fallback = npc_number(2.2), .help = "...") declares a member of
// the parameter struct. An npc_data member takes .type = "string", "list" or "table".
#define NPC_PARAM(params, member, ...) npc_declare_param_(#member, _Generic((params).member, bool: "boolean", \
  double: "number", int64_t: "integer", npc_vec3: "point", npc_path: "path", npc_zone: "zone", npc_post: "post", \
  npc_data: "any"), offsetof(__typeof__(params), member), &(npc_param){__VA_ARGS__})

// These name the members of the memory struct, so that the host can show them, and carry them
// to another version of the plugin. Name every one.
//   NPC_FIELD(memory, gold), NPC_FIELD(memory, stats.hp)   one value
//   NPC_ARRAY(memory, marks)                               an array of values
//   NPC_EACH(memory, bag[0].count, bag)                    a value in each item of up to four arrays
//   NPC_EACH(memory, grid[0][0], grid, grid[0])
#define NPC_FIELD(memory, member) NPC_DECLARE_(#member, memory, member, NULL, 0)
#define NPC_ARRAY(memory, member) \
  npc_declare_field_(#member, NPC_TYPE_((memory).member[0]), offsetof(__typeof__(memory), member), (npc_array_[]){NPC_IN1_(memory, member)}, 1, false)
#define NPC_EACH(memory, member, ...) NPC_DECLARE_(#member, memory, member, \
  ((npc_array_[]){NPC_FIFTH_(__VA_ARGS__, NPC_IN4_, NPC_IN3_, NPC_IN2_, NPC_IN1_, )(memory, __VA_ARGS__)}), NPC_FIFTH_(__VA_ARGS__, 4, 3, 2, 1, ))

#define NPC_TYPE_(x) _Generic(x, bool: "bool", char: "i8", uint8_t: "u8", int8_t: "i8", uint16_t: "u16", int16_t: "i16", uint32_t: "u32", \
  int32_t: "i32", unsigned long: "u32", long: "i32", uint64_t: "u64", int64_t: "i64", float: "f32", double: "f64", npc_vec3: "point")
#define NPC_DECLARE_(name, memory, member, arrays, depth) \
  npc_declare_field_(name, NPC_TYPE_((memory).member), offsetof(__typeof__(memory), member), arrays, depth, depth > 0)
#define NPC_FIFTH_(a, b, c, d, e, ...) e
#define NPC_IN1_(memory, array) {NPC_COUNT((memory).array), sizeof *(memory).array}
#define NPC_IN2_(memory, array, ...) NPC_IN1_(memory, array), NPC_IN1_(memory, __VA_ARGS__)
#define NPC_IN3_(memory, array, ...) NPC_IN1_(memory, array), NPC_IN2_(memory, __VA_ARGS__)
#define NPC_IN4_(memory, array, ...) NPC_IN1_(memory, array), NPC_IN3_(memory, __VA_ARGS__)

// NPC_PLUGIN goes once at the end of a plugin. params and memory are static structs that
// the host fills before each call, states is an array of npc_state, and describe is a
// function that calls npc_describe, NPC_PARAM and NPC_FIELD.
#define NPC_PLUGIN(params, memory, states, describe) \
  static npc_event npc_event_; \
  __attribute__((export_name("npchost_abi_1"))) void npchost_abi_1(void) {} \
  __attribute__((export_name("npchost_describe"))) const void *npchost_describe(void) { \
    static const npc_frame frame = { \
      sizeof frame, &npc_event_, &npc_event_.entity, npc_room_.data, &(memory), sizeof(memory), &(params), sizeof(params)}; \
    npc_event_.size_ = offsetof(npc_event, entity); \
    npc_event_.entity.size_ = sizeof(npc_entity); \
    describe(); \
    for (size_t i = 0; i < NPC_COUNT(states); i++) npc_declare_state_(&(states)[i]); \
    return &frame; \
  } \
  __attribute__((export_name("npchost_handle"))) int npchost_handle(void) { \
    npc_handler handler = (states)[npc_event_.state].handlers_[npc_event_.kind]; \
    npc_room_.used = 0; \
    return handler ? handler(&npc_event_) + 1 : 0; \
  }

#endif
