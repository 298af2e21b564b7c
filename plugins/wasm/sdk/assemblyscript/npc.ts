import * as host from "./imports";
import { Vec3 } from "./maths";
import { readPost, Search, searchRecord } from "./places";
import { ActRecord, Body, Entity, EntityId, Marker, MarkerKind, MoveRecord, Place, To, WatchRecord } from "./records";
import { firstText, reset, since, take, text } from "./scratch";
import { Value } from "./value";

/** The options of `moveTo` and `follow`. */
export class Move {
  /** 0 is the host's walking speed. */
  speed: f64 = 0;
  arriveRadius: f64 = 0;
  /** Go straight, ignoring the level. */
  glide: bool = false;
  /** How long a glide takes, in place of `speed`. 0 is one tick, and NaN is none. */
  seconds: f64 = NaN;
  ease: bool = false;
  /** Take no drop or link that it could not come back from. */
  returnable: bool = false;
  /** What to look at on the way, in place of where it walks. */
  face: Vec3 | null = null;
  /** Whom to look at while the NPC perceives that one. 0 is nobody. */
  faceEntity: EntityId = 0;
}

/** What `watch` senses. */
export class Watch {
  radius: f64 = 0;
  release: f64 = 0;
  /** Measure from here, not from the NPC. */
  at: Vec3 | null = null;
  tag: string = "";
  needsSight: bool = false;
  needsLine: bool = false;
  /** Keep the watch when the state changes. */
  outlive: bool = false;
}

/** The options of `act`. */
export class Act {
  /** How long it takes. 0 is one tick. */
  seconds: f64 = 1;
  /** Whom it is aimed at, for the game to know. */
  target: EntityId = 0;
  data: Value | null = null;
}

/** The options of `watchFact`. */
export class FactWatch {
  /** Watch the NPC's own fact, and not the world's. */
  own: bool = false;
  /** Keep the watch when the state changes. */
  outlive: bool = false;
}

/** The options of `setTimer`, which can be joined with `|`. */
export enum Timer { Once = 0, Repeat = 1, Outlive = 2 }

/** @internal Counts the moves that have been given or stopped. */
export let moves: u32 = 0;

const MAX_ENTITIES = 64, MAX_DATA_BYTES = 16384;
const entityRoom = memory.data(MAX_ENTITIES * Entity.BYTES, 8);
const placeRoom = memory.data(MAX_ENTITIES * Place.BYTES, 8);
const bodyRoom = memory.data(Body.BYTES, 8), markerRoom = memory.data(Marker.BYTES, 8), pointRoom = memory.data(24, 8);

function sized(room: usize, bytes: i32): usize {
  store<i32>(room, bytes);
  return room;
}

function entities(count: i32): Entity[] {
  const found = new Array<Entity>(count);
  for (let i = 0; i < count; i++) found[i] = changetype<Entity>(entityRoom + i * Entity.BYTES);
  return found;
}

function moveRecord(move: Move): MoveRecord {
  const record = MoveRecord.blank(), face = move.face;
  record.setSpeed(move.speed);
  record.setArriveRadius(move.arriveRadius);
  record.setGlide(move.glide);
  record.setTimed(!isNaN(move.seconds));
  record.setSeconds(isNaN(move.seconds) ? 0 : move.seconds);
  record.setEase(move.ease);
  record.setReturnable(move.returnable);
  record.setFaces(face != null);
  if (face) record.setFace(face);
  record.setFaceEntity(move.faceEntity);
  return record;
}

function watchRecord(watch: Watch): WatchRecord {
  const record = WatchRecord.blank(), at = watch.at;
  record.setRadius(watch.radius);
  record.setRelease(watch.release);
  record.setFixed(at != null);
  if (at) record.setAt(at);
  record.setTag(watch.tag);
  record.setNeedsSight(watch.needsSight);
  record.setNeedsLine(watch.needsLine);
  record.setOutlive(watch.outlive);
  return record;
}

function readFact(key: string, id: EntityId): Value {
  const keyAt = firstText(key), out = take(MAX_DATA_BYTES);
  host.fact(keyAt, <i32>(out - keyAt), id, out, MAX_DATA_BYTES);
  return Value.decode(out);
}

function writeFact(key: string, value: Value, isWorlds: bool): void {
  const keyAt = firstText(key), valueAt = value.encode();
  host.setFact(keyAt, <i32>(valueAt - keyAt), valueAt, since(valueAt), isWorlds ? 1 : 0);
}

/** @internal */
export function readMarker(handle: u32, index: i64): Marker {
  host.marker(handle, index, sized(markerRoom, Marker.BYTES));
  return changetype<Marker>(markerRoom);
}

/** The NPC that a call is about. Queries answer at once, and commands take effect when the handler returns. */
export namespace npc {
  export function body(): Body {
    host.self(sized(bodyRoom, Body.BYTES));
    return changetype<Body>(bodyRoom);
  }

  /** The seconds since the world began. */
  export function time(): f64 { return host.time(); }

  /** The marker with an id in any letter case, and its point at index modulo their number. */
  export function marker(kind: MarkerKind, id: string, index: i64 = 0): Marker {
    const at = firstText(id);
    return readMarker(host.findMarker(kind, at, since(at)), index);
  }

  /** The entities in sight or inside a watch, nearest first. */
  export function perceived(): Entity[] {
    return entities(host.perceived(sized(entityRoom, Entity.BYTES), MAX_ENTITIES));
  }

  /** The other NPCs that stand within radius of center or are walking there. */
  export function nearby(center: Vec3, radius: f64): Entity[] {
    return entities(host.nearby(center.x, center.y, center.z, radius, sized(entityRoom, Entity.BYTES), MAX_ENTITIES));
  }

  export function hasTag(id: EntityId, tag: string): bool {
    const at = firstText(tag);
    return host.hasTag(id, at, since(at));
  }

  /** The next number of the NPC's own stream, from 0 up to 1. */
  export function random(): f64 { return host.random(); }

  /** A point within radius of center that the NPC can walk to. */
  export function randomPoint(center: Vec3, radius: f64): Vec3 | null {
    return host.randomPoint(center.x, center.y, center.z, radius, pointRoom) ? Vec3.load(pointRoom) : null;
  }

  export function lineOfSight(to: Vec3): bool { return host.lineOfSight(to.x, to.y, to.z); }

  /** How far the NPC would walk to a point, or a negative number if it cannot get there. */
  export function pathLength(to: Vec3): f64 { return host.pathLength(to.x, to.y, to.z); }

  /** Places that the NPC can walk to and back from, best first. They are good until the next call of this. */
  export function findPoints(search: Search = new Search()): Place[] {
    reset();
    const found = new Array<Place>(host.findPoints(searchRecord(search), sized(placeRoom, Place.BYTES), MAX_ENTITIES));
    for (let i = 0; i < found.length; i++) found[i] = changetype<Place>(placeRoom + i * Place.BYTES);
    return found;
  }

  function findPost(id: string): u32 {
    const at = firstText(id);
    return host.findMarker(MarkerKind.Post, at, since(at));
  }

  /** A list of the tags of the post with an id. */
  export function postTags(id: string): Value { return readPost(findPost(id), true); }
  export function postData(id: string): Value { return readPost(findPost(id), false); }

  /** Gives up the NPC's place at a post, and takes one at the post with an id if one is free. With "" it only gives up. */
  export function claim(post: string): void {
    const at = firstText(post);
    host.claim(at, since(at));
  }

  /** Starts the action `door`, which opens or closes a door that is within reach. */
  export function setDoor(id: string, open: bool): void {
    const at = firstText(id);
    host.setDoor(at, since(at), open);
  }

  export function moveTo(to: Vec3, move: Move = new Move()): void {
    moves++;
    host.moveTo(to.x, to.y, to.z, moveRecord(move));
  }

  export function follow(id: EntityId, move: Move = new Move()): void {
    moves++;
    host.follow(id, moveRecord(move));
  }

  export function stop(): void {
    moves++;
    host.stop();
  }

  export function face(degrees: f64): void { host.face(degrees); }
  export function faceToward(point: Vec3): void { host.faceToward(point.x, point.y, point.z); }
  export function turn(degrees: f64, seconds: f64 = 0): void { host.turn(degrees, seconds); }
  export function setSolid(solid: bool): void { host.setSolid(solid); }

  export function watch(name: string, options: Watch): void {
    const at = firstText(name);
    host.watch(at, since(at), watchRecord(options));
  }

  export function unwatch(name: string): void {
    const at = firstText(name);
    host.unwatch(at, since(at));
  }

  /** Starts or replaces the timer with a name, which may be "". */
  export function setTimer(name: string, seconds: f64, options: Timer = Timer.Once): void {
    const at = firstText(name);
    host.setTimer(at, since(at), seconds, options);
  }

  export function cancelTimer(name: string): void {
    const at = firstText(name);
    host.cancelTimer(at, since(at));
  }

  /** A fact of the world, or nil if it is not set. */
  export function worldFact(key: string): Value { return readFact(key, 0); }

  /** A fact of the NPC itself, of someone whom it perceives, or of the sender of this signal or message. Otherwise nil. */
  export function fact(id: EntityId, key: string): Value { return id ? readFact(key, id) : Value.nil(); }

  /** Sets one of the NPC's own facts. Nil takes it away. */
  export function setFact(key: string, value: Value): void { writeFact(key, value, false); }

  /** Sets one of the world's facts that the game shares. */
  export function setWorldFact(key: string, value: Value): void { writeFact(key, value, true); }

  /** Starts or replaces the watch whose name is the key. Each later change comes as `changed`. */
  export function watchFact(key: string, options: FactWatch = new FactWatch()): void {
    const at = firstText(key);
    host.watchFact(at, since(at), (options.own ? 1 : 0) | (options.outlive ? 2 : 0));
  }

  /** Starts an action, in place of the last. It ends with `acted`, whose reason is `Reason.None` if it succeeded. */
  export function act(name: string, options: Act = new Act()): void {
    const record = ActRecord.blank(), data = options.data;
    record.setSeconds(options.seconds);
    record.setTimed(true);
    record.setTarget(options.target);
    const nameAt = firstText(name), dataAt = (data ? data : Value.nil()).encode();
    host.act(nameAt, <i32>(dataAt - nameAt), record, dataAt, since(dataAt));
  }

  /** Takes a table with any of "sight_range", "fov", "tags", "notices" and "squad". */
  export function setBody(changes: Value): void {
    reset();
    const at = changes.encode();
    host.setBody(at, since(at));
  }

  export function setPrompt(text: string): void {
    const at = firstText(text);
    host.setPrompt(at, since(at));
  }

  export function say(text: string, seconds: f64 = 0): void {
    const at = firstText(text);
    host.say(at, since(at), seconds);
  }

  export function noise(name: string, place: Vec3, distance: f64): void {
    const at = firstText(name);
    host.noise(at, since(at), place.x, place.y, place.z, distance);
  }

  /** `send(To.Squad, "", ...)` reaches the NPC's own squad. */
  export function send(kind: To, to: string, name: string, data: Value = Value.nil()): void {
    const toAt = firstText(to), nameAt = text(name), dataAt = data.encode();
    host.send(kind, toAt, <i32>(nameAt - toAt), nameAt, <i32>(dataAt - nameAt), dataAt, since(dataAt));
  }

  export function emit(name: string, data: Value = Value.nil()): void {
    const nameAt = firstText(name), dataAt = data.encode();
    host.emit(nameAt, <i32>(dataAt - nameAt), dataAt, since(dataAt));
  }

  export function log(text: string): void {
    const at = firstText(text);
    host.log(at, since(at));
  }
}
