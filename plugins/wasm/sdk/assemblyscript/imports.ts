// Code generated from abi/internal/description. DO NOT EDIT.

// The host's imports. Text and data go as an address and a length.

import { MoveRecord, WatchRecord, ActRecord, SearchRecord } from "./records";

@external("npchost", "self")
export declare function self(out: usize): void;
@external("npchost", "time")
export declare function time(): f64;
@external("npchost", "perceived")
export declare function perceived(out: usize, capacity: i32): i32;
@external("npchost", "nearby")
export declare function nearby(x: f64, y: f64, z: f64, radius: f64, out: usize, capacity: i32): i32;
@external("npchost", "has_tag")
export declare function hasTag(entity: u32, tag: usize, tagLength: i32): bool;
@external("npchost", "fact")
export declare function fact(key: usize, keyLength: i32, entity: u32, out: usize, capacity: i32): i32;
@external("npchost", "random")
export declare function random(): f64;
@external("npchost", "random_point")
export declare function randomPoint(x: f64, y: f64, z: f64, radius: f64, out: usize): bool;
@external("npchost", "line_of_sight")
export declare function lineOfSight(x: f64, y: f64, z: f64): bool;
@external("npchost", "path_length")
export declare function pathLength(x: f64, y: f64, z: f64): f64;
@external("npchost", "find_points")
export declare function findPoints(search: SearchRecord, out: usize, capacity: i32): i32;
@external("npchost", "move_to")
export declare function moveTo(x: f64, y: f64, z: f64, move: MoveRecord): void;
@external("npchost", "follow")
export declare function follow(entity: u32, move: MoveRecord): void;
@external("npchost", "stop")
export declare function stop(): void;
@external("npchost", "face")
export declare function face(degrees: f64): void;
@external("npchost", "face_toward")
export declare function faceToward(x: f64, y: f64, z: f64): void;
@external("npchost", "turn")
export declare function turn(degrees: f64, seconds: f64): void;
@external("npchost", "watch")
export declare function watch(name: usize, nameLength: i32, watch: WatchRecord): void;
@external("npchost", "unwatch")
export declare function unwatch(name: usize, nameLength: i32): void;
@external("npchost", "set_timer")
export declare function setTimer(name: usize, nameLength: i32, seconds: f64, timer: u32): void;
@external("npchost", "cancel_timer")
export declare function cancelTimer(name: usize, nameLength: i32): void;
@external("npchost", "act")
export declare function act(name: usize, nameLength: i32, options: ActRecord, data: usize, dataLength: i32): void;
@external("npchost", "set_door")
export declare function setDoor(id: usize, idLength: i32, open: bool): void;
@external("npchost", "claim")
export declare function claim(post: usize, postLength: i32): void;
@external("npchost", "set_fact")
export declare function setFact(key: usize, keyLength: i32, value: usize, valueLength: i32, options: u32): void;
@external("npchost", "watch_fact")
export declare function watchFact(key: usize, keyLength: i32, options: u32): void;
@external("npchost", "set_body")
export declare function setBody(changes: usize, changesLength: i32): void;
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
@external("npchost", "log")
export declare function log(text: usize, textLength: i32): void;
@external("npchost", "declare")
export declare function declare_(declaration: usize, declarationLength: i32): void;
@external("npchost", "math")
export declare function math(which: i32, a: f64, b: f64): f64;
@external("npchost", "fail")
export declare function fail(message: usize, messageLength: i32): void;
@external("npchost", "param")
export declare function param(handle: u32, out: usize, capacity: i32): i32;
@external("npchost", "post_data")
export declare function postData(handle: u32, tags: bool, out: usize, capacity: i32): i32;
@external("npchost", "find_marker")
export declare function findMarker(kind: i32, id: usize, idLength: i32): u32;
@external("npchost", "marker")
export declare function marker(handle: u32, index: i64, out: usize): bool;
