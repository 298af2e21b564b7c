// Code generated from abi/internal/description. DO NOT EDIT.

// The host's enums, and views of its records. A view is overwritten by the next query or call.

import { Handler, StepList } from "./behaviour";
import { Vec3 } from "./maths";
import { since, text } from "./scratch";
import { Value } from "./value";

/** Names a player or an NPC. */
export type EntityId = u32;
export const NOBODY: EntityId = 0;

/** EventKind says what happened. */
export enum EventKind { Enter, Exit, Lost, Seen, Far, Near, Heard, Signal, Message, Arrived, Blocked, Timer, Tick, Reloaded, Changed, Acted }
/** Reason says why sight was lost, or a move or an action ended. */
export enum Reason { None, Range, Angle, Hidden, Gone, Unreachable, Stuck, Nearest, NoReturn, Failed, Cancelled }
/** MarkerKind is a kind of named place. */
export enum MarkerKind { Path, Zone, Post }
/** To says how a message finds its readers. */
export enum To { Squad, Name, Tag }
/** MathFunction is one of the host's portable functions. */
export enum MathFunction { Sin, Cos, Tan, Asin, Acos, Atan2, Exp, Ln, Log10, Pow, Remainder, Bearing, DirectionX, DirectionZ, WrapDegrees, TurnBetween }
/** Order says which of the places that a search finds are best. */
export enum Order { Walk, Near, Far, Random }

/** @internal */
export const EVENT_NAMES: string[] = ["enter", "exit", "lost", "seen", "far", "near", "heard", "signal", "message", "arrived", "blocked", "timer", "tick", "reloaded", "changed", "acted"];

/** One state's handlers. The plugin is not called for other events. */
export class State {
  /** What it may say on entering when no model gives a line. */
  lines: string[] = [];
  /** What it does after enter. */
  steps: StepList | null = null;
  enter: Handler | null = null;
  exit: Handler | null = null;
  lost: Handler | null = null;
  seen: Handler | null = null;
  far: Handler | null = null;
  near: Handler | null = null;
  heard: Handler | null = null;
  signal: Handler | null = null;
  message: Handler | null = null;
  arrived: Handler | null = null;
  blocked: Handler | null = null;
  timer: Handler | null = null;
  tick: Handler | null = null;
  reloaded: Handler | null = null;
  changed: Handler | null = null;
  acted: Handler | null = null;
}

/** @internal */
export function handlersOf(s: State): Array<Handler | null> {
  return [s.enter, s.exit, s.lost, s.seen, s.far, s.near, s.heard, s.signal, s.message, s.arrived, s.blocked, s.timer, s.tick, s.reloaded, s.changed, s.acted];
}

/** FrameRecord says where the host puts what each call needs. */
@unmanaged
export class FrameRecord {
  /** @internal */
  static readonly BYTES: i32 = 32;

  /** Returns the one record of this kind, with every field at its default. */
  static blank(): FrameRecord {
    const room = memory.data(32, 8);
    memory.fill(room, 0, 32);
    store<u32>(room, 32);
    return changetype<FrameRecord>(room);
  }

  setEvent(value: usize): void { store<usize>(changetype<usize>(this), value, 4); }
  /** The event's entity. */
  setEntity(value: usize): void { store<usize>(changetype<usize>(this), value, 8); }
  /** A buffer of 16,384 bytes for the event's data. */
  setData(value: usize): void { store<usize>(changetype<usize>(this), value, 12); }
  /** The NPC's memory. */
  setMemory(value: usize): void { store<usize>(changetype<usize>(this), value, 16); }
  setMemorySize(value: u32): void { store<u32>(changetype<usize>(this), value, 20); }
  /** The parameter record. */
  setParams(value: usize): void { store<usize>(changetype<usize>(this), value, 24); }
  setParamsSize(value: u32): void { store<u32>(changetype<usize>(this), value, 28); }
}

/** Entity is what an NPC knows of another body. */
@unmanaged
export class Entity {
  /** @internal */
  static readonly BYTES: i32 = 224;

  get id(): EntityId { return load<u32>(changetype<usize>(this), 4); }
  get name(): string { return String.UTF8.decodeUnsafe(changetype<usize>(this) + 72, load<u32>(changetype<usize>(this), 12)); }
  get position(): Vec3 { return Vec3.load(changetype<usize>(this) + 16); }
  /** On the ground, from the NPC that asks. */
  get distance(): f64 { return load<f64>(changetype<usize>(this), 40); }
  get player(): bool { return load<bool>(changetype<usize>(this), 8); }
  /** In sight now, as opposed to only watched or nearby. */
  get seen(): bool { return load<bool>(changetype<usize>(this), 9); }
  /** Where another NPC is walking to. Only `nearby` gives it. */
  get goal(): Vec3 | null { return this.hasGoal ? Vec3.load(changetype<usize>(this) + 48) : null; }
  get hasGoal(): bool { return load<bool>(changetype<usize>(this), 10); }
  /** Where it looked when it was last perceived, in degrees. */
  get facing(): f64 { return load<f64>(changetype<usize>(this), 208); }
  /** Of its body. */
  get radius(): f64 { return load<f64>(changetype<usize>(this), 216); }
}

/** Event is something that happened to an NPC. Each kind lists the fields that it sets. */
@unmanaged
export class Event {
  /** @internal */
  static readonly BYTES: i32 = 192;

  get kind(): EventKind { return load<i32>(changetype<usize>(this), 4); }
  /** The index of the state that handles the event. */
  get state(): u32 { return load<u32>(changetype<usize>(this), 8); }
  get reason(): Reason { return load<i32>(changetype<usize>(this), 12); }
  /** The name of the timer, watch, noise, signal, message, fact, action or other state. */
  get name(): string { return String.UTF8.decodeUnsafe(changetype<usize>(this) + 56, load<u32>(changetype<usize>(this), 52)); }
  get entity(): Entity { return changetype<Entity>(changetype<usize>(this) + 192); }
  get at(): Vec3 { return Vec3.load(changetype<usize>(this) + 16); }
  get number(): f64 { return load<f64>(changetype<usize>(this), 40); }
  /** The payload of a signal or a message, or the value of a fact. */
  get data(): Value { return load<u32>(changetype<usize>(this), 48) ? Value.decode(changetype<usize>(this) + 416) : Value.nil(); }
}

/** Body describes an NPC's own body. */
@unmanaged
export class Body {
  /** @internal */
  static readonly BYTES: i32 = 224;

  get id(): EntityId { return load<u32>(changetype<usize>(this), 4); }
  get name(): string { return String.UTF8.decodeUnsafe(changetype<usize>(this) + 88, load<u32>(changetype<usize>(this), 80)); }
  get position(): Vec3 { return Vec3.load(changetype<usize>(this) + 8); }
  get facing(): f64 { return load<f64>(changetype<usize>(this), 32); }
  /** Where it was spawned. */
  get home(): Vec3 { return Vec3.load(changetype<usize>(this) + 40); }
  get homeFacing(): f64 { return load<f64>(changetype<usize>(this), 64); }
  get radius(): f64 { return load<f64>(changetype<usize>(this), 72); }
}

/** Marker is a named place in a level. */
@unmanaged
export class Marker {
  /** @internal */
  static readonly BYTES: i32 = 200;

  get kind(): MarkerKind { return load<i32>(changetype<usize>(this), 4); }
  get id(): string { return String.UTF8.decodeUnsafe(changetype<usize>(this) + 56, load<u32>(changetype<usize>(this), 12)); }
  /** How many points it has, or 0 if there is no such marker. */
  get count(): u32 { return load<u32>(changetype<usize>(this), 8); }
  /** The point asked for, a zone's centre or a post's place. */
  get point(): Vec3 { return Vec3.load(changetype<usize>(this) + 16); }
  /** Of a zone. */
  get radius(): f64 { return load<f64>(changetype<usize>(this), 40); }
  /** Of a post. */
  get facing(): f64 { return load<f64>(changetype<usize>(this), 48); }
  /** How many NPCs can claim a post. In a config, 0 means 1. */
  get capacity(): u32 { return load<u32>(changetype<usize>(this), 192); }
  /** How many of a post's places nobody has claimed. The host keeps it. */
  get free(): u32 { return load<u32>(changetype<usize>(this), 196); }
}

/** MoveRecord holds the options of a move or a follow. */
@unmanaged
export class MoveRecord {
  /** @internal */
  static readonly BYTES: i32 = 72;

  /** Returns the one record of this kind, with every field at its default. */
  static blank(): MoveRecord {
    const room = memory.data(72, 8);
    memory.fill(room, 0, 72);
    store<u32>(room, 72);
    return changetype<MoveRecord>(room);
  }

  /** In metres a second. 0 means the default, 2.2. */
  setSpeed(value: f64): void { store<f64>(changetype<usize>(this), value, 8); }
  /** How near is near enough, by default 0. A follower waits at this distance. */
  setArriveRadius(value: f64): void { store<f64>(changetype<usize>(this), value, 16); }
  /** Go straight to the point, ignoring the level. A follow does not glide. */
  setGlide(value: bool): void { store<bool>(changetype<usize>(this), value, 4); }
  /** How long a glide takes, in place of a speed. It takes at least one tick. */
  setSeconds(value: f64): void { store<f64>(changetype<usize>(this), value, 24); }
  /** Start and end a glide gently. */
  setEase(value: bool): void { store<bool>(changetype<usize>(this), value, 5); }
  /** Take the seconds even if they are 0, which otherwise means none. */
  setTimed(value: bool): void { store<bool>(changetype<usize>(this), value, 32); }
  /** Take no drop or link that it could not come back from. A move then ends as `blocked`, for `no_return`, and a follower waits. */
  setReturnable(value: bool): void { store<bool>(changetype<usize>(this), value, 33); }
  /** What to look at on the way, in place of where it walks. */
  setFace(value: Vec3): void { value.store(changetype<usize>(this) + 48); }
  /** Whether it has a point to look at. */
  setFaces(value: bool): void { store<bool>(changetype<usize>(this), value, 44); }
  /** Whom to look at while the NPC perceives that one, and after that where it last did. */
  setFaceEntity(value: EntityId): void { store<u32>(changetype<usize>(this), value, 40); }
}

/** WatchRecord senses entities by their distance on the ground. */
@unmanaged
export class WatchRecord {
  /** @internal */
  static readonly BYTES: i32 = 56;

  /** Returns the one record of this kind, with every field at its default. */
  static blank(): WatchRecord {
    const room = memory.data(56, 8);
    memory.fill(room, 0, 56);
    store<u32>(room, 56);
    return changetype<WatchRecord>(room);
  }

  /** How near an entity must come for `near`. */
  setRadius(value: f64): void { store<f64>(changetype<usize>(this), value, 8); }
  /** How far it must go for `far`. Less than the radius means the radius. */
  setRelease(value: f64): void { store<f64>(changetype<usize>(this), value, 16); }
  /** Whether to measure from a point, not from the NPC. */
  setFixed(value: bool): void { store<bool>(changetype<usize>(this), value, 4); }
  /** The point to measure from, in place of the NPC. */
  setAt(value: Vec3): void { value.store(changetype<usize>(this) + 24); }
  /** Watch the entities with this tag, not those that the NPC notices. */
  setTag(value: string): void { const start = text(value); store<usize>(changetype<usize>(this), start, 48); store<i32>(changetype<usize>(this), since(start), 52); }
  /** Count only entities in sight. */
  setNeedsSight(value: bool): void { store<bool>(changetype<usize>(this), value, 5); }
  /** Count only entities that nothing hides, in any direction. */
  setNeedsLine(value: bool): void { store<bool>(changetype<usize>(this), value, 6); }
  /** Keep the watch when the state changes. */
  setOutlive(value: bool): void { store<bool>(changetype<usize>(this), value, 7); }
}

/** ActRecord holds the options of an action. */
@unmanaged
export class ActRecord {
  /** @internal */
  static readonly BYTES: i32 = 24;

  /** Returns the one record of this kind, with every field at its default. */
  static blank(): ActRecord {
    const room = memory.data(24, 8);
    memory.fill(room, 0, 24);
    store<u32>(room, 24);
    return changetype<ActRecord>(room);
  }

  /** How long it takes, by default 1. It takes at least one tick. */
  setSeconds(value: f64): void { store<f64>(changetype<usize>(this), value, 8); }
  /** Whom it is aimed at, for the game to know. */
  setTarget(value: EntityId): void { store<u32>(changetype<usize>(this), value, 4); }
  /** Take the seconds even if they are 0, which otherwise means the default. */
  setTimed(value: bool): void { store<bool>(changetype<usize>(this), value, 16); }
}

/** SearchRecord says which places are wanted. */
@unmanaged
export class SearchRecord {
  /** @internal */
  static readonly BYTES: i32 = 168;

  /** Returns the one record of this kind, with every field at its default. */
  static blank(): SearchRecord {
    const room = memory.data(168, 8);
    memory.fill(room, 0, 168);
    store<u32>(room, 168);
    return changetype<SearchRecord>(room);
  }

  /** How far from the centre to look. 0 means 10 m, or for posts the whole level. */
  setRadius(value: f64): void { store<f64>(changetype<usize>(this), value, 8); }
  /** Where to look, on that point's floor, in place of round the NPC. */
  setCenter(value: Vec3): void { value.store(changetype<usize>(this) + 16); }
  setHasCenter(value: bool): void { store<bool>(changetype<usize>(this), value, 4); }
  /** Only places where someone who stands here could not see the NPC. */
  setHiddenFrom(value: Vec3): void { value.store(changetype<usize>(this) + 40); }
  setHasHiddenFrom(value: bool): void { store<bool>(changetype<usize>(this), value, 5); }
  /** Only places where someone who stands here could see the NPC. */
  setVisibleFrom(value: Vec3): void { value.store(changetype<usize>(this) + 64); }
  setHasVisibleFrom(value: bool): void { store<bool>(changetype<usize>(this), value, 6); }
  /** How high above a place those looks aim. 0 means the NPC's `body_height`. */
  setHeight(value: f64): void { store<f64>(changetype<usize>(this), value, 112); }
  /** What distance is kept from. By default it is `hidden_from`, or else `visible_from`, or else the centre. */
  setAwayFrom(value: Vec3): void { value.store(changetype<usize>(this) + 88); }
  setHasAwayFrom(value: bool): void { store<bool>(changetype<usize>(this), value, 7); }
  /** The least distance from `away_from`. */
  setMinDistance(value: f64): void { store<f64>(changetype<usize>(this), value, 120); }
  /** The greatest distance from `away_from`. 0 means any. */
  setMaxDistance(value: f64): void { store<f64>(changetype<usize>(this), value, 128); }
  /** The longest walk. 0 means the walk to the centre and twice the radius, or for posts any. */
  setMaxWalk(value: f64): void { store<f64>(changetype<usize>(this), value, 136); }
  /** Find the posts with this tag and a free place, in place of points on the ground. */
  setTag(value: string): void { const start = text(value); store<usize>(changetype<usize>(this), start, 152); store<i32>(changetype<usize>(this), since(start), 156); }
  /** Which come first: `walk`, the default, for the shortest walk, `near` the centre, `far` from `away_from`, or `random`. */
  setOrder(value: Order): void { store<i32>(changetype<usize>(this), value, 160); }
  /** How many to give at most, up to 64. 0 means 4 points or 32 posts. */
  setCount(value: u32): void { store<u32>(changetype<usize>(this), value, 164); }
  /** The least distance between any two of them. */
  setSpacing(value: f64): void { store<f64>(changetype<usize>(this), value, 144); }
}

/** Place is somewhere that an NPC can walk to and back from. */
@unmanaged
export class Place {
  /** @internal */
  static readonly BYTES: i32 = 176;

  get position(): Vec3 { return Vec3.load(changetype<usize>(this) + 8); }
  /** How far the NPC would walk. */
  get distance(): f64 { return load<f64>(changetype<usize>(this), 32); }
  /** The id of the post, if it is one. */
  get post(): string { return String.UTF8.decodeUnsafe(changetype<usize>(this) + 40, load<u32>(changetype<usize>(this), 4)); }
}
