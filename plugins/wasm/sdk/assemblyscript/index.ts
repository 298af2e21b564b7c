// The npchost guest SDK for AssemblyScript. A plugin declares its parameters, memory
// and states at the top level, and exports the entry points:
//
//   export { npchost_abi_1, npchost_describe, npchost_handle } from "./npchost";
//
// Keep what an NPC remembers in fields made by `remember`. Any other variable is
// shared by all NPCs and lost by a save.

export * from "./behaviour";
export * from "./declare";
export * from "./maths";
export * from "./npc";
export * from "./records";
export * from "./value";
