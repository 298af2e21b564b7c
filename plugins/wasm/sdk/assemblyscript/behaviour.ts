import { memoryRoom, paramRoom, sendDeclaration } from "./declare";
import { Entity, Event, recordBytes } from "./records";
import { Value } from "./value";

/** Answers an event with the name of the next state, or STAY. */
export type Handler = (event: Event) => string;
export const STAY = "";

/** One state's handlers. The plugin is not called for other events. */
export class State {
  /** What it may say on entering when no model gives a line. */
  lines: string[] = [];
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
}

/** Describes a plugin. */
export class Behaviour {
  help: string = "";
  /** The conformance profile that it claims. */
  profile: string = "";
  /** The state that an NPC starts in. The default is the first. */
  initial: string = "";
  /** The author's number for the shape of the memory. */
  memoryVersion: i32 = 0;
}

export function behaviour(about: Behaviour): void {
  sendDeclaration(Value.table().set("help", Value.string(about.help)).set("profile", Value.string(about.profile))
    .set("initial", Value.string(about.initial)).set("memory_version", Value.number(about.memoryVersion)));
}

const stateNames: string[] = [];
const stateHandlers: Array<Array<Handler | null>> = [];

/** Declares a state. */
export function state(name: string, s: State): void {
  const events = ["enter", "exit", "lost", "seen", "far", "near", "heard",
    "signal", "message", "arrived", "blocked", "timer", "tick", "reloaded"];
  const handlers: Array<Handler | null> = [s.enter, s.exit, s.lost, s.seen, s.far, s.near, s.heard,
    s.signal, s.message, s.arrived, s.blocked, s.timer, s.tick, s.reloaded];
  const handles: string[] = [];
  for (let kind = 0; kind < events.length; kind++) if (handlers[kind]) handles.push(events[kind]);
  stateNames.push(name);
  stateHandlers.push(handlers);
  sendDeclaration(Value.table().set("state", Value.string(name))
    .set("handles", Value.strings(handles)).set("lines", Value.strings(s.lines)));
}

const FRAME_BYTES = 32;
const frame = memory.data(FRAME_BYTES, 4);
const eventRoom = memory.data(192 + 208 + 16384, 8); // the event, its entity and its data

export function npchost_abi_1(): void {}

export function npchost_describe(): usize {
  const entity = eventRoom + recordBytes<Event>();
  store<i32>(eventRoom, recordBytes<Event>());
  store<i32>(entity, recordBytes<Entity>());
  const words: usize[] = [FRAME_BYTES, eventRoom, entity, entity + recordBytes<Entity>(),
    memoryRoom.start, memoryRoom.used, paramRoom.start, paramRoom.used];
  memory.copy(frame, words.dataStart, FRAME_BYTES);
  return frame;
}

export function npchost_handle(): i32 {
  const event = changetype<Event>(eventRoom), handler = stateHandlers[event.state][event.kind];
  const next = handler ? handler(event) : STAY;
  if (next == STAY) return 0;
  const index = stateNames.indexOf(next);
  if (index < 0) throw new Error(`unknown state "${next}"`);
  return index + 1;
}
