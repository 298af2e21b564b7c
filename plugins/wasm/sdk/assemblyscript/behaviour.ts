import { memoryRoom, paramRoom, sendDeclaration } from "./declare";
import { Entity, Event, EVENT_NAMES, EventKind, FrameRecord, handlersOf, State } from "./records";
import { Value } from "./value";

/** Answers an event with the name of the next state, STAY or RESTART. */
export type Handler = (event: Event) => string;
export const STAY = "";
/** Leaves the current state and enters it anew. */
export const RESTART = "\0restart";

/** What a state asks of its `Steps`. With this apart, a plugin that has none holds none of their code. */
export abstract class StepList {
  /** @internal */
  abstract prepare(state: string, checkState: (name: string) => i32): void;
  /** @internal */
  abstract needs(kind: EventKind): bool;
  /** @internal */
  abstract handle(state: string, own: Handler | null, event: Event): string;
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
  /** May list "heard" and "message", if only the last of a tick's matters. */
  latest: string[] = [];
  /** The default for its NPCs. */
  opensDoors: bool = false;
}

export function behaviour(about: Behaviour): void {
  sendDeclaration(Value.table().set("help", Value.string(about.help)).set("profile", Value.string(about.profile))
    .set("initial", Value.string(about.initial)).set("memory_version", Value.number(about.memoryVersion))
    .set("latest", Value.strings(about.latest)).set("opens_doors", Value.bool(about.opensDoors)));
}

const stateNames: string[] = [];
const states: State[] = [];
const stateHandlers: Array<Array<Handler | null>> = [];
let everywhere: State | null = null;

/** Declares a state. */
export function state(name: string, s: State): void {
  stateNames.push(name);
  states.push(s);
}

/** Declares the handlers for events that the current state does not handle. */
export function on(handlers: State): void {
  if (handlers.steps || handlers.lines.length) throw new Error("on takes only handlers; steps and lines go in a state");
  everywhere = handlers;
}

function declareState(name: string, s: State): void {
  const handlers = handlersOf(s), handles: string[] = [], steps = s.steps, shared = everywhere;
  const fallbacks = handlersOf(shared ? shared : s);
  for (let kind = 0; kind < EVENT_NAMES.length; kind++) {
    if (!handlers[kind]) handlers[kind] = fallbacks[kind];
    if (handlers[kind] || (steps != null && steps.needs(kind))) handles.push(EVENT_NAMES[kind]);
  }
  stateHandlers.push(handlers);
  sendDeclaration(Value.table().set("state", Value.string(name))
    .set("handles", Value.strings(handles)).set("lines", Value.strings(s.lines)));
  if (steps) steps.prepare(name, stateNumber);
}

function stateNumber(name: string): i32 {
  if (name == STAY) return 0;
  if (name == RESTART) return -1;
  const index = stateNames.indexOf(name);
  if (index < 0) throw new Error(`unknown state "${name}"`);
  return index + 1;
}

const eventRoom = memory.data(Event.BYTES + Entity.BYTES + 16384, 8); // the event, its entity and its data

export function npchost_abi_1(): void {}

export function npchost_describe(): usize {
  for (let i = 0; i < states.length; i++) declareState(stateNames[i], states[i]);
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
  const event = changetype<Event>(eventRoom), handler = stateHandlers[event.state][event.kind], steps = states[event.state].steps;
  if (steps) return stateNumber(steps.handle(stateNames[event.state], handler, event));
  return handler ? stateNumber(handler(event)) : 0;
}
