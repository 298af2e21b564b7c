// Package npc is the npchost guest SDK for Go. A plugin is a main package that
// calls [Register] from an init function, built with
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o plugin.wasm
//
// Keep what an NPC remembers in its Memory struct. A package-level variable is
// shared by all NPCs and lost by a save.
package npc

import (
	"reflect"
	"runtime"
	"unsafe"
)

// Behaviour describes a plugin. T is a struct with the fields Params and Memory,
// usually embedded, which the host fills with the current NPC's before each call.
// Either may be left out.
//
// Each field of Params is a parameter, named in snake case. Its type is bool,
// float64, int, int64, [Vec3], [Path], [Zone], [Post], [Text] or [Data]. Its tags
// are help, default, min, max, required:"true" and choices:"a,b", and for Data
// also type and of. A default is JSON, except for Text and markers.
//
// Memory holds numbers, booleans, [ShortText], and arrays, [BoundedList]s and structs of those. It starts as zero, and
// passes from one version of the plugin to another by the names of its fields.
type Behaviour[T any] struct {
	Help    string
	Profile string // the conformance profile that it claims
	// MemoryVersion is the author's number for the shape of Memory.
	MemoryVersion int
	// Latest may list "heard" and "message", if only the last of a tick's matters.
	Latest []string
	// OpensDoors is the default for its NPCs.
	OpensDoors bool
	// Initial names the state that an NPC starts in. The default is the first.
	Initial string
	States  []State[T]
	// On has the handlers for events that the current state does not handle.
	On State[T]
}

// Handler answers an event with the name of the next state, [Stay] or [Restart].
type Handler[T any] func(npc *T, event *Event) string

// Stay is what a handler returns to remain in its state.
const Stay = ""

// Restart is what a handler returns to leave its state and enter it anew.
const Restart = "\x00restart"

// plugin is what the exports reach, and the memory that the host writes to.
var plugin struct {
	describe func()
	handle   func() int32

	// hasMoved means that this call has given a move, or stopped one.
	hasMoved bool

	frame    frameRecord
	event    Event
	data     [maxDataBytes]byte
	entities [maxEntities]Entity
	tag      [maxNameBytes]byte
}

func address(p unsafe.Pointer) uint32 { return uint32(uintptr(p)) }

// Register makes a behaviour the module's plugin.
func Register[T any](b Behaviour[T]) {
	npc := new(T)
	runtime.Callers(2, registeredAt[:])
	handlers, hasSteps := make([][eventKindCount]Handler[T], len(b.States)), false
	for i := range handlers {
		state := &b.States[i]
		handlers[i] = state.handlers()
		for kind, everywhere := range b.On.handlers() {
			if handlers[i][kind] == nil {
				handlers[i][kind] = everywhere
			}
		}
		state.Steps.attach(state.Name, &handlers[i])
		hasSteps = hasSteps || len(state.Steps.list) > 0
	}
	plugin.describe = func() {
		var handled [][]string
		for i := range handlers {
			handled = append(handled, namesOf(&handlers[i]))
		}
		b.declare(handled)
		memory := placeRecords(reflect.TypeFor[T](), unsafe.Pointer(npc))
		if hasSteps {
			keepProgressAfter(memory)
		}
	}
	plugin.handle = func() int32 {
		defer reportPanic()
		event := &plugin.event
		handler := handlers[event.state][event.Kind]
		if handler == nil {
			return 0
		}
		return b.stateNumber(handler(npc, event))
	}
}

func (b *Behaviour[T]) stateNumber(name string) int32 {
	switch name {
	case Stay:
		return 0
	case Restart:
		return -1
	}
	for i := range b.States {
		if b.States[i].Name == name {
			return int32(i + 1)
		}
	}
	hostFail("unknown state " + quote(name))
	return 0
}

// placeRecords tells the host where to write, and declares the parameters and the memory. It returns the memory.
func placeRecords(t reflect.Type, npc unsafe.Pointer) (memory []byte) {
	frame, event := &plugin.frame, &plugin.event
	frame.size = uint32(unsafe.Sizeof(*frame))
	frame.Event, event.size = address(unsafe.Pointer(event)), uint32(unsafe.Offsetof(event.Entity))
	frame.Entity, event.Entity.size = address(unsafe.Pointer(&event.Entity)), uint32(unsafe.Sizeof(event.Entity))
	frame.Data = address(unsafe.Pointer(&plugin.data))
	for field := range structFields(t) {
		at, size := address(npc)+uint32(field.Offset), uint32(field.Type.Size())
		switch field.Name {
		case "Params":
			frame.Params, frame.ParamsSize = at, size
			declareParams(field.Type)
		case "Memory":
			frame.Memory, frame.MemorySize = at, size
			memory = unsafe.Slice((*byte)(unsafe.Add(npc, field.Offset)), size)
			declareMemory(field.Type)
		default:
			hostFail("the field " + field.Name + " would be shared by all NPCs and lost by a save; move it into Memory")
		}
	}
	return memory
}
