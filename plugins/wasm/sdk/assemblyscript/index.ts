// The npchost guest SDK for AssemblyScript. A plugin declares its parameters, memory
// and states at the top level, and exports the entry points:
//
//   export { npchost_abi_1, npchost_describe, npchost_handle } from "./npchost";
//
// Keep what an NPC remembers in fields made by `remember`. Any other variable is
// shared by all NPCs and lost by a save.

export { Behaviour, behaviour, Handler, npchost_abi_1, npchost_describe, npchost_handle, on, RESTART, state, STAY } from "./behaviour";
export { ListField, rememberList, rememberText, TextField } from "./bounded";
export { ArrayField, DataParam, Field, MarkerParam, Param, param, ParamOptions, remember, rememberArray } from "./declare";
export { maths, Vec3 } from "./maths";
export { Act, FactWatch, Move, npc, Timer, Watch } from "./npc";
export { Search } from "./places";
export { Body, Entity, EntityId, Event, EventKind, Marker, MarkerKind, NOBODY, Order, Place, Reason, State, To } from "./records";
export { Steps } from "./steps";
export { Kind, Value } from "./value";
