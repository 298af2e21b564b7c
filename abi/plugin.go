// Package abi is the contract between the host and a behaviour.
//
// A [Plugin] describes itself in a [Manifest]. The host gives each [Event] to the
// NPC's [Brain], which answers with commands on an [NPC] and perhaps a new state.
// The Lua and WASM runtimes implement these interfaces, and so can native Go.
package abi

import (
	"io/fs"

	"github.com/npchost/npchost/abi/diag"
)

// Version is the version of this contract.
const Version = 1

// Plugin is a compiled behaviour. It never changes, so worlds on any goroutine
// can share it.
type Plugin interface {
	// Manifest returns the same validated manifest every time. Do not change it.
	Manifest() *Manifest
	// NewInstance starts the plugin for one world.
	NewInstance(InstanceOptions) (Instance, error)
}

// InstanceOptions is what a world tells a plugin when it starts it.
type InstanceOptions struct {
	// Seed feeds a guest runtime that needs random bytes to start.
	Seed uint64
	// Log takes what the plugin prints while it starts. It may be nil.
	Log func(text string)
	// Ran, if not nil, is given the index of each of a [Survey]'s blocks as it starts to
	// run. That changes no result and no charge.
	Ran func(block int)
}

// Instance serves all of a plugin's NPCs in one world, from one goroutine at a
// time. It keeps nothing between calls but its brains' memories.
type Instance interface {
	// NewBrain takes on one NPC. Memory is nil for a new NPC, and otherwise what
	// [Brain.Memory] returned, perhaps under an older version of the plugin.
	// Memory that is damaged or from another runtime is an error.
	NewBrain(params *Params, memory []byte) (Brain, error)
	// Footprint returns the bytes that count toward the plugin's memory limit.
	Footprint() int
	// Close frees the instance and its brains.
	Close() error
}

// Brain holds one NPC's memory and decides for it.
type Brain interface {
	// Handle runs the handler for an event that the manifest says the state
	// handles. An error is a fault: the host drops the call's commands and parks
	// the NPC. Neither argument may be kept after the call.
	Handle(npc NPC, event *Event) (Result, error)
	// Memory appends the NPC's memory to dst. Equal memories give equal bytes. If a
	// part cannot be saved, the error names it and the bytes leave it out.
	Memory(dst []byte) ([]byte, error)
	// Inspect returns the memory in a form that a person can read.
	Inspect() Value
	// Release gives back the memory of an NPC that has gone.
	Release()
}

// Undoer is a [Brain] that can take back a call. The host asks it to after any fault,
// its own or one that the host finds in the answer, before anything else is called.
type Undoer interface {
	// Undo puts the memory back as it was before the last Handle. Twice is as once.
	Undo()
}

// Restart is the [Result.Next] that leaves the current state and enters it anew. No state can have this name.
const Restart = "\x00restart"

// Result is a handler's answer. Spent and Budget are set for a fault too.
type Result struct {
	// Next names the state to change to, or is [Restart]. "" and the current state change nothing.
	Next string
	// Spent is the work that the call did and Budget what one call may do, in the
	// runtime's own unit. Native code leaves both zero.
	Spent, Budget int64
	// Upkeep is the part of Spent that may differ after a restore, such as a guest's
	// collector. It does not count toward the plugin's share of a tick.
	Upkeep int64
}

// Runtime compiles one kind of plugin file. It is safe for concurrent use.
type Runtime interface {
	// Extension returns the ending of its files, such as ".lua".
	Extension() string
	// Compile loads and checks a plugin. Errors name the file and the cause.
	Compile(Source) (Plugin, error)
	// Builtins returns the behaviours that come with the runtime, sorted by name.
	Builtins() []Source
}

// Source says where a plugin's files are.
type Source struct {
	// Name is the behaviour's name. The default is File's, without folder or ending.
	Name string
	// Owner is the name that the plugin's mod gives itself, folded, or "npchost" for a
	// built-in. It is "" for the game's own files and for a mod with no declared name.
	Owner string
	// FS is the plugin's folder or mod. The plugin can read nothing else.
	FS fs.FS
	// File is the entry file in FS.
	File string
	// Dir is put before a file's path in messages.
	Dir string
	// Base is the behaviour that this one overrides, if any.
	Base *Source
	// Depends holds the mods that it may require from, by name. Their File is "".
	Depends map[string]*Source
}

// Identity names the behaviour across its versions. All code with no owner counts as one,
// so that renaming such a file costs no NPC its memory.
func (s Source) Identity() string {
	if s.Owner == "" {
		return ""
	}
	return s.Owner + "/" + diag.Fold(s.Name)
}
