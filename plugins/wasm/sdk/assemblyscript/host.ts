// The host's imports, and scratch memory for what is passed to them.

@external("npchost", "declare")
export declare function declareTable(data: usize, dataLength: i32): void;
@external("npchost", "math")
export declare function math(which: i32, a: f64, b: f64): f64;
@external("npchost", "log")
export declare function log(text: usize, textLength: i32): void;
@external("npchost", "self")
export declare function self(out: usize): void;
@external("npchost", "time")
export declare function time(): f64;
@external("npchost", "param")
export declare function param(handle: u32, out: usize, capacity: i32): i32;
@external("npchost", "find_marker")
export declare function findMarker(kind: i32, id: usize, idLength: i32): u32;
@external("npchost", "marker")
export declare function marker(handle: u32, index: i64, out: usize): bool;
@external("npchost", "perceived")
export declare function perceived(out: usize, capacity: i32): i32;
@external("npchost", "nearby")
export declare function nearby(x: f64, y: f64, z: f64, radius: f64, out: usize, capacity: i32): i32;
@external("npchost", "has_tag")
export declare function hasTag(id: u32, tag: usize, tagLength: i32): bool;
@external("npchost", "random")
export declare function random(): f64;
@external("npchost", "random_point")
export declare function randomPoint(x: f64, y: f64, z: f64, radius: f64, out: usize): bool;
@external("npchost", "line_of_sight")
export declare function lineOfSight(x: f64, y: f64, z: f64): bool;
@external("npchost", "path_length")
export declare function pathLength(x: f64, y: f64, z: f64): f64;
@external("npchost", "move_to")
export declare function moveTo(x: f64, y: f64, z: f64, move: usize): void;
@external("npchost", "follow")
export declare function follow(id: u32, move: usize): void;
@external("npchost", "stop")
export declare function stop(): void;
@external("npchost", "face")
export declare function face(degrees: f64): void;
@external("npchost", "face_toward")
export declare function faceToward(x: f64, y: f64, z: f64): void;
@external("npchost", "turn")
export declare function turn(degrees: f64, seconds: f64): void;
@external("npchost", "watch")
export declare function watch(name: usize, nameLength: i32, watch: usize): void;
@external("npchost", "unwatch")
export declare function unwatch(name: usize, nameLength: i32): void;
@external("npchost", "set_timer")
export declare function setTimer(name: usize, nameLength: i32, seconds: f64, flags: i32): void;
@external("npchost", "cancel_timer")
export declare function cancelTimer(name: usize, nameLength: i32): void;
@external("npchost", "set_solid")
export declare function setSolid(solid: bool): void;
@external("npchost", "set_prompt")
export declare function setPrompt(text: usize, textLength: i32): void;
@external("npchost", "say")
export declare function say(text: usize, textLength: i32, seconds: f64): void;
@external("npchost", "noise")
export declare function noise(name: usize, nameLength: i32, x: f64, y: f64, z: f64, distance: f64): void;
@external("npchost", "send")
export declare function send(kind: i32, to: usize, toLength: i32, name: usize, nameLength: i32, data: usize, dataLength: i32): void;
@external("npchost", "emit")
export declare function emit(name: usize, nameLength: i32, data: usize, dataLength: i32): void;

const SCRATCH_BYTES = 65536;
const scratch = memory.data(SCRATCH_BYTES, 8);
let used: usize = 0;

/** Frees the scratch memory. Each function that passes something to the host starts with this. */
export function reset(): void {
  used = 0;
}

/** Returns the address of some bytes of scratch memory. */
export function take(bytes: i32): usize {
  if (bytes > SCRATCH_BYTES - <i32>used) throw new Error("the text or data is too large");
  used += bytes;
  return scratch + used - bytes;
}

/** Returns how many bytes have been taken since an address was. */
export function since(start: usize): i32 {
  return <i32>(scratch + used - start);
}

/** Writes text as UTF-8, and returns its address. */
export function text(value: string): usize {
  const start = take(String.UTF8.byteLength(value));
  String.UTF8.encodeUnsafe(changetype<usize>(value), value.length, start);
  return start;
}

/** Resets the scratch memory and writes text. */
export function firstText(value: string): usize {
  reset();
  return text(value);
}
