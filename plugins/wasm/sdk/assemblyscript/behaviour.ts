import { memoryRoom, paramRoom, sendDeclaration } from "./declare";
import { Entity, Event, EVENT_NAMES, FrameRecord, handlersOf, State } from "./records";
import { Value } from "./value";

/** Answers an event with the name of the next state, STAY or RESTART. */
export type Handler = (event: Event) => string;
export const STAY = "";
/** Leaves the current state and enters it anew. */
export const RESTART = "\0restart";

/** Describes a plugin. */
export class Behaviour {
  help: string = "";
  /** The conformance profile that it claims. */
  profile: string = "";
  /** The state that an NPC starts in. The default is the first. */
  initial: string = "";
  /** The author's number for the shape of the memory. */
  memoryVersion: i32 = 0;
  /** May list "heard" and "message", if only the last of a tick's matters. */
  latest: string[] = [];
}

export function behaviour(about: Behaviour): void {
  sendDeclaration(Value.table().set("help", Value.string(about.help)).set("profile", Value.string(about.profile))
    .set("initial", Value.string(about.initial)).set("memory_version", Value.number(about.memoryVersion)).set("latest", Value.strings(about.latest)));
}

const stateNames: string[] = [];
const stateHandlers: Array<Array<Handler | null>> = [];

/** Declares a state. */
export function state(name: string, s: State): void {
  const handlers = handlersOf(s);
  const handles: string[] = [];
  for (let kind = 0; kind < EVENT_NAMES.length; kind++) if (handlers[kind]) handles.push(EVENT_NAMES[kind]);
  stateNames.push(name);
  stateHandlers.push(handlers);
  sendDeclaration(Value.table().set("state", Value.string(name))
    .set("handles", Value.strings(handles)).set("lines", Value.strings(s.lines)));
}

const eventRoom = memory.data(Event.BYTES + Entity.BYTES + 16384, 8); // the event, its entity and its data

export function npchost_abi_1(): void {}

export function npchost_describe(): usize {
  const entity = eventRoom + Event.BYTES, frame = FrameRecord.blank();
  store<i32>(eventRoom, Event.BYTES);
  store<i32>(entity, Entity.BYTES);
  frame.setEvent(eventRoom);
  frame.setEntity(entity);
  frame.setData(entity + Entity.BYTES);
  frame.setMemory(memoryRoom.start);
  frame.setMemorySize(memoryRoom.used);
  frame.setParams(paramRoom.start);
  frame.setParamsSize(paramRoom.used);
  return changetype<usize>(frame);
}

export function npchost_handle(): i32 {
  const event = changetype<Event>(eventRoom), handler = stateHandlers[event.state][event.kind];
  const next = handler ? handler(event) : STAY;
  if (next == STAY) return 0;
  if (next == RESTART) return -1;
  const index = stateNames.indexOf(next);
  if (index < 0) throw new Error(`unknown state "${next}"`);
  return index + 1;
}
