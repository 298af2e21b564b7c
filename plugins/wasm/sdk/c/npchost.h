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

NPC_API _Noreturn void npc_fail_(const char *message) { npc_host_fail(NPC_PASS_TEXT_(message)); __builtin_trap(); }
NPC_API _Noreturn void npc_fail_at_(const char *place, const char *message) {
  char text[1024];
  size_t length = 0;
  for (; *place && length < sizeof text; place++) text[length++] = *place;
  for (; message && *message && length < sizeof text; message++) text[length++] = *message;
  npc_host_fail(text, length);
  __builtin_trap();
}
#define NPC_QUOTE_(x) #x
#define NPC_PLACE_(line) __FILE_NAME__ ":" NPC_QUOTE_(line) ": "
// npc_fail ends the call as a fault, with a message and its line.
#define npc_fail(message) npc_fail_at_(NPC_PLACE_(__LINE__), message)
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
__attribute__((weak)) struct { size_t used; bool has_moved; uint8_t scratch[NPC_SCRATCH_BYTES], data[NPC_MAX_DATA_BYTES]; } npc_room_;

NPC_API uint8_t *npc_end_(void) { return npc_room_.scratch + npc_room_.used; }
NPC_API uint8_t *npc_take_(size_t n) {
  if (n > NPC_SCRATCH_BYTES - npc_room_.used) npc_fail_("this call has built too much data; raise NPC_SCRATCH_BYTES");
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

NPC_API void npc_move_to(npc_vec3 to, npc_move move) { npc_room_.has_moved = true; move.size_ = sizeof move; npc_host_move_to(NPC_PASS_XYZ_(to), &move); }
NPC_API void npc_follow(npc_id id, npc_move move) { npc_room_.has_moved = true; move.size_ = sizeof move; npc_host_follow(id, &move); }
NPC_API void npc_stop(void) { npc_room_.has_moved = true; npc_host_stop(); }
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

// ---- Lists and text in memory ----

// NPC_LIST_OF(npc_vec3, 8) is the type of a list with room for 8 points, which lie in its member items.
#define NPC_LIST_OF(type, room) struct { uint32_t length_; type items[room]; }
// An earlier version may have had room for more.
#define NPC_LENGTH(list) ((list).length_ < NPC_COUNT((list).items) ? (size_t)(list).length_ : NPC_COUNT((list).items))
// NPC_AT is an item, or a fault if there is none at the index.
#define NPC_AT(list, index) ((list).items[npc_checked_(NPC_PLACE_(__LINE__), index, NPC_LENGTH(list))])
// NPC_PUSH adds an item at the end, and says whether there was room. NPC_PUSH_EVICTING makes room by dropping the first.
#define NPC_PUSH(list, ...) NPC_PUSH_(list, false, __VA_ARGS__)
#define NPC_PUSH_EVICTING(list, ...) (void)NPC_PUSH_(list, true, __VA_ARGS__)
// NPC_REMOVE takes out the item at an index, and keeps the rest in order.
#define NPC_REMOVE(list, index) npc_remove_(NPC_OPEN_(list), npc_checked_(NPC_PLACE_(__LINE__), index, NPC_LENGTH(list)))
#define NPC_CLEAR(list) (void)__builtin_memset(&(list), 0, sizeof(list))

typedef struct { uint32_t *length; char *items; size_t size, room; } npc_open_list_;
#define NPC_OPEN_(list) ((npc_open_list_){&(list).length_, (char *)(list).items, sizeof *(list).items, NPC_COUNT((list).items)})
#define NPC_PUSH_(list, evicts, ...) npc_push_(NPC_OPEN_(list), evicts, (__typeof__(*(list).items)[1]){__VA_ARGS__})
NPC_API size_t npc_checked_(const char *place, size_t index, size_t length) {
  if (index >= length) npc_fail_at_(place, "the list has no item at this index");
  return index;
}
NPC_API void npc_remove_(npc_open_list_ list, size_t index) {
  *list.length = (*list.length < list.room ? *list.length : list.room) - 1;
  __builtin_memmove(list.items + index * list.size, list.items + (index + 1) * list.size, (*list.length - index) * list.size);
  __builtin_memset(list.items + *list.length * list.size, 0, list.size);
}
NPC_API bool npc_push_(npc_open_list_ list, bool evicts, const void *item) {
  if (*list.length >= list.room && !evicts) return false;
  if (*list.length >= list.room) npc_remove_(list, 0);
  __builtin_memcpy(list.items + *list.length * list.size, item, list.size);
  ++*list.length;
  return true;
}

// Text is an array of char, which it may fill with no zero at the end. NPC_GET_TEXT gives it as a string.
// NPC_SET_TEXT keeps as many whole characters as fit, and says whether that is all.
#define NPC_GET_TEXT(array) npc_get_text_(array, NPC_COUNT(array))
#define NPC_SET_TEXT(array, text) npc_set_text_(array, NPC_COUNT(array), text)

// npc_whole_ returns where the last whole character of UTF-8 ends, within some room and before any zero.
NPC_API size_t npc_whole_(const char *text, size_t room) {
  size_t end = 0;
  while (text && end < room && text[end]) end++;
  size_t start = end ? end - 1 : 0;
  while (start && (text[start] & 0xc0) == 0x80) start--;
  // A first byte has a leading one for each byte.
  return end && start + (size_t)__builtin_clz(~((uint32_t)(uint8_t)text[start] << 24)) > end ? start : end;
}
NPC_API const char *npc_get_text_(const char *array, size_t room) {
  const char *text = (const char *)npc_end_();
  npc_put_(array, npc_whole_(array, room));
  *npc_take_(1) = 0;
  return text;
}
NPC_API bool npc_set_text_(char *array, size_t room, const char *text) {
  size_t length = npc_whole_(text, room);
  bool is_whole = !text || !text[length];
  __builtin_memmove(array, text, length);
  __builtin_memset(array + length, 0, room - length);
  return is_whole;
}

// ---- Describing a plugin ----

// A handler returns the index of the next state, NPC_STAY, or NPC_RESTART to leave its state and enter it anew.
enum { NPC_STAY = -1, NPC_RESTART = -2 };
typedef int (*npc_handler)(const npc_event *event);

// A state's steps run in turn after enter, as in .steps = NPC_STEPS(NPC_WAIT(1), NPC_SAY("Well?")). They end with
// the state, and how far each NPC has got is saved with its memory. The state's handlers go on firing, but not
// for the event that ends a wait.
typedef enum { NPC_NO_STEP_, NPC_CALL_, NPC_WALK_, NPC_WAIT_, NPC_WAIT_FOR_, NPC_PERFORM_, NPC_GO_TO_ } npc_step_kind_;
typedef struct {
  npc_step_kind_ kind_;
  npc_handler handler_;
  npc_vec3 (*goal_)(void);
  double (*seconds_by_)(void), seconds_;
  const char *text_;
  npc_event_kind awaited_;
  int next_; // plus 1, so that zero stays
  npc_move move;
} npc_step;
#define NPC_STEPS(...) ((const npc_step[]){__VA_ARGS__, {.kind_ = NPC_NO_STEP_}})
// NPC_CALL runs a handler, which gets the event that ended the last wait. A state that it names ends the steps.
#define NPC_CALL(handler) {NPC_CALL_, .handler_ = handler}
#define NPC_SAY(text) {NPC_CALL_, .text_ = text}
// NPC_WALK moves to the point that a function gives, with options such as .move.speed = 3. It fails if
// it is blocked, or if a handler gives another move.
#define NPC_WALK(goal, ...) {NPC_WALK_, .goal_ = goal, __VA_ARGS__}
#define NPC_WAIT(seconds) {NPC_WAIT_, .seconds_ = seconds}
#define NPC_WAIT_BY(function) {NPC_WAIT_, .seconds_by_ = function}
// NPC_WAIT_FOR waits for an event with a name, or with any if that is "". It fails after a timeout, unless that is 0.
#define NPC_WAIT_FOR(kind, name, timeout, ...) {NPC_WAIT_FOR_, .awaited_ = kind, .text_ = name, .seconds_ = timeout, __VA_ARGS__}
// NPC_PERFORM starts an action, and waits for its end. It fails if the action does.
#define NPC_PERFORM(name, seconds, ...) {NPC_PERFORM_, .text_ = name, .seconds_ = seconds, __VA_ARGS__}
// NPC_ELSE, as the last argument of a step that can fail, changes to a state if it does. Without it the steps go on.
#define NPC_ELSE(state) .next_ = (state) + 1
// NPC_GO_TO changes to a state. With NPC_RESTART the steps begin again.
#define NPC_GO_TO(state) {NPC_GO_TO_, NPC_ELSE(state)}

typedef struct {
  const char *name;
  const char *const *lines; // NPC_TEXTS("What it says when no model gives a line.")
  union {
    struct { npc_handler NPC_HANDLERS_; };
    npc_handler handlers_[NPC_EVENT_KINDS];
  };
  const npc_step *steps;
} npc_state;

// npc_on, in the function that describes the plugin, gives the handlers for events that the current state does not handle.
__attribute__((weak)) npc_state npc_everywhere_;
NPC_API void npc_on(npc_state handlers) { npc_everywhere_ = handlers; }
NPC_API npc_handler npc_handler_of_(const npc_state *state, int kind) {
  return state->handlers_[kind] ? state->handlers_[kind] : npc_everywhere_.handlers_[kind];
}

#define NPC_STEP_TIMER_ "(steps)"
// list is the shape of the steps that an NPC is in, and waiting the number from 1 of the one that waits, or 0.
typedef struct { uint32_t list, waiting; } npc_progress_;

NPC_API uint32_t npc_hash_(uint32_t hash, uint32_t kind, const char *name) {
  for (; name && *name; name++) hash = (hash ^ (uint8_t)*name) * 16777619;
  return (hash ^ kind) * 16777619;
}
// The shape is a hash, the same in each SDK, that changes when progress would no longer fit.
NPC_API uint32_t npc_shape_(const npc_state *state) {
  uint32_t hash = npc_hash_(2166136261, 0, state->name);
  for (const npc_step *step = state->steps; step && step->kind_; step++) {
    if (step->kind_ == NPC_WAIT_FOR_) hash = npc_hash_(hash, step->awaited_, NULL);
    hash = npc_hash_(hash, step->kind_ - NPC_CALL_, step->kind_ == NPC_CALL_ ? NULL : step->text_);
  }
  return hash;
}
NPC_API bool npc_step_needs_(const npc_step *step, npc_event_kind kind) {
  switch (step->kind_) {
  case NPC_WALK_: return kind == NPC_ARRIVED || kind == NPC_BLOCKED;
  case NPC_WAIT_: return kind == NPC_TIMER;
  case NPC_WAIT_FOR_: return kind == NPC_TIMER || kind == step->awaited_;
  case NPC_PERFORM_: return kind == NPC_ACTED;
  default: return false;
  }
}
NPC_API bool npc_steps_need_(const npc_step *steps, npc_event_kind kind) {
  for (const npc_step *step = steps; step && step->kind_; step++) if (npc_step_needs_(step, kind)) return true;
  return steps && (kind == NPC_ENTER || kind == NPC_RELOADED);
}
NPC_API int npc_start_step_(const npc_step *step, const npc_event *event) {
  if (step->handler_) return step->handler_(event);
  if (step->kind_ == NPC_GO_TO_) return step->next_ - 1;
  if (step->kind_ == NPC_CALL_) npc_say(step->text_, 0);
  else if (step->kind_ == NPC_WALK_) npc_move_to(step->goal_(), step->move);
  else if (step->kind_ == NPC_PERFORM_) npc_act(step->text_, (npc_act_options){.seconds = step->seconds_, .timed = true}, NPC_NIL);
  else if (step->seconds_by_) npc_set_timer(NPC_STEP_TIMER_, step->seconds_by_(), NPC_ONCE);
  else if (step->kind_ == NPC_WAIT_ || step->seconds_ != 0) npc_set_timer(NPC_STEP_TIMER_, step->seconds_, NPC_ONCE);
  return NPC_STAY;
}
// npc_advance_ runs the steps after the one that waited, as far as the next that waits.
NPC_API int npc_advance_(const npc_step *steps, npc_progress_ *progress, const npc_event *event) {
  const npc_step *step = steps + progress->waiting;
  for (progress->waiting = 0; step->kind_ && !progress->waiting; step++) {
    int next = npc_start_step_(step, event);
    if (next != NPC_STAY) return next;
    if (step->kind_ != NPC_CALL_ && step->kind_ != NPC_GO_TO_) progress->waiting = (uint32_t)(step - steps) + 1;
  }
  return NPC_STAY;
}
NPC_API int npc_resume_(const npc_step *steps, npc_progress_ *progress, bool failed, const npc_event *event) {
  const npc_step *ended = &steps[progress->waiting - 1];
  if (ended->kind_ == NPC_WAIT_FOR_ && !failed) npc_cancel_timer(NPC_STEP_TIMER_);
  if (!failed || !ended->next_) return npc_advance_(steps, progress, event);
  progress->waiting = 0;
  return ended->next_ - 1;
}
NPC_API bool npc_is_step_timer_(const npc_event *event) { return event->kind == NPC_TIMER && npc_equal(event->name, NPC_STEP_TIMER_); }
NPC_API bool npc_ends_step_(const npc_step *step, const npc_event *event) {
  if (!npc_step_needs_(step, event->kind)) return false;
  if (step->kind_ == NPC_WALK_ || npc_is_step_timer_(event)) return true;
  if (step->kind_ == NPC_PERFORM_) return npc_equal(event->name, step->text_);
  return step->kind_ == NPC_WAIT_FOR_ && event->kind == step->awaited_ && (!npc_length_(step->text_) || npc_equal(event->name, step->text_));
}
NPC_API bool npc_fails_step_(const npc_step *step, const npc_event *event) {
  if (step->kind_ == NPC_WAIT_FOR_) return npc_is_step_timer_(event);
  return event->kind == NPC_BLOCKED || (event->kind == NPC_ACTED && event->reason != NPC_NO_REASON);
}
NPC_API int npc_dispatch_(const npc_state *state, uint32_t shape, npc_progress_ *progress, const npc_event *event) {
  npc_handler own = npc_handler_of_(state, event->kind);
  const npc_step *steps = event->kind == NPC_EXIT ? NULL : state->steps, *waiting = NULL;
  if (steps && event->kind == NPC_ENTER) *progress = (npc_progress_){shape, 0};
  if (steps && progress->list == shape && progress->waiting) waiting = &steps[progress->waiting - 1];
  if (waiting && npc_ends_step_(waiting, event)) return npc_resume_(steps, progress, npc_fails_step_(waiting, event), event);
  npc_room_.has_moved = false;
  int next = own ? own(event) : NPC_STAY;
  if (!steps || (next != NPC_STAY && next != (int)event->state)) return next;
  if (event->kind == NPC_ENTER) return npc_advance_(steps, progress, event);
  if (event->kind == NPC_RELOADED && progress->list != shape) return NPC_RESTART;
  bool is_replaced = waiting && (waiting->kind_ == NPC_WALK_ ? npc_room_.has_moved : waiting->kind_ == NPC_PERFORM_ && event->kind == NPC_ACTED);
  return is_replaced ? npc_resume_(steps, progress, true, event) : NPC_STAY;
}

#define NPC_TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})

// latest may list "heard" and "message" and then NULL, if only the last of a tick's matters.
typedef struct { const char *help, *profile, *initial; int memory_version; const char *const *latest; bool opens_doors; } npc_about;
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
    {"initial", npc_string(about.initial)}, {"memory_version", npc_number(about.memory_version)}, {"latest", npc_texts_(about.latest)},
    {"opens_doors", npc_bool(about.opens_doors)}));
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
  for (int kind = 0; kind < NPC_EVENT_KINDS; kind++) {
    if (npc_handler_of_(state, kind) || npc_steps_need_(state->steps, kind)) *next++ = events[kind];
  }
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
//   NPC_TEXT_FIELD(memory, name)                           an array of char that holds text
//   NPC_LIST_FIELD(memory, marks)                          a list of values
//   NPC_LIST_LENGTH(memory, bag), NPC_LIST_MEMBER(memory, bag, count)   a list of structs, and each of their members
#define NPC_TEXT_FIELD(memory, member) \
  npc_declare_field_(#member, "text", offsetof(__typeof__(memory), member), (npc_array_[]){NPC_IN1_(memory, member)}, 1, false)
#define NPC_LIST_LENGTH(memory, list) NPC_DECLARE_(#list "#", memory, list.length_, NULL, 0)
#define NPC_LIST_MEMBER(memory, list, member) \
  NPC_DECLARE_(#list "." #member, memory, list.items[0].member, ((npc_array_[]){NPC_IN1_(memory, list.items)}), 1)
#define NPC_LIST_FIELD(memory, list) \
  (NPC_LIST_LENGTH(memory, list), NPC_DECLARE_(#list, memory, list.items[0], ((npc_array_[]){NPC_IN1_(memory, list.items)}), 1))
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

NPC_API void npc_keep_progress_(npc_frame *frame, void *kept, size_t offset) {
  npc_declare_field_("(steps).list", "u32", offset, NULL, 0, false);
  npc_declare_field_("(steps).waiting", "u32", offset + offsetof(npc_progress_, waiting), NULL, 0, false);
  frame->memory = kept;
  frame->memory_size = offset + sizeof(npc_progress_);
}

// NPC_PLUGIN goes once at the end of a plugin. params and memory are static structs that
// the host fills before each call, states is an array of npc_state, and describe is a
// function that calls npc_describe, NPC_PARAM and NPC_FIELD.
#define NPC_PLUGIN(params, memory, states, describe) \
  static npc_event npc_event_; \
  static uint32_t npc_shapes_[NPC_COUNT(states)]; \
  /* With steps, the host keeps this in place of the memory. */ \
  static bool npc_has_steps_; \
  static struct { __typeof__(memory) own; npc_progress_ progress; } npc_kept_; \
  __attribute__((export_name("npchost_abi_1"))) void npchost_abi_1(void) {} \
  __attribute__((export_name("npchost_describe"))) const void *npchost_describe(void) { \
    static npc_frame frame = { \
      sizeof frame, &npc_event_, &npc_event_.entity, npc_room_.data, &(memory), sizeof(memory), &(params), sizeof(params)}; \
    npc_event_.size_ = offsetof(npc_event, entity); \
    npc_event_.entity.size_ = sizeof(npc_entity); \
    describe(); \
    for (size_t i = 0; i < NPC_COUNT(states); i++) { \
      npc_declare_state_(&(states)[i]); \
      npc_shapes_[i] = npc_shape_(&(states)[i]); \
      npc_has_steps_ |= (states)[i].steps != NULL; \
    } \
    if (npc_has_steps_) npc_keep_progress_(&frame, &npc_kept_, offsetof(__typeof__(npc_kept_), progress)); \
    return &frame; \
  } \
  __attribute__((export_name("npchost_handle"))) int npchost_handle(void) { \
    npc_room_.used = 0; \
    if (npc_has_steps_) __builtin_memcpy(&(memory), &npc_kept_.own, sizeof(memory)); \
    int npc_next_ = npc_dispatch_(&(states)[npc_event_.state], npc_shapes_[npc_event_.state], &npc_kept_.progress, &npc_event_); \
    if (npc_has_steps_) __builtin_memcpy(&npc_kept_.own, &(memory), sizeof(memory)); \
    return npc_next_ + 1; \
  }

#endif
