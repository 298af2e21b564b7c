package memory

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/plugins/lua/internal/compile"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// Script is what a saved sequence refers to, beside the constants.
type Script struct {
	VM *vm.VM
	// Routines is called only for a sequence that waits.
	Routines func() *Routines
	// Run returns a state's run, or nil.
	Run func(state string) *vm.Function
	// Known holds the values that the runtime gives to scripts, by names that never change.
	Known map[string]vm.Value

	encoder encoder // used again for each memory
}

// Routines holds all of a plugin's functions. It never changes.
type Routines struct {
	byProto map[*lua.FunctionProto]*compile.Routine
	// byHash lists the functions that have the same text, which differ only in their lines.
	byHash map[uint64][]*compile.Routine
}

// NewRoutines lists the functions of some files.
func NewRoutines(chunks []*compile.Chunk) *Routines {
	all := &Routines{byProto: map[*lua.FunctionProto]*compile.Routine{}, byHash: map[uint64][]*compile.Routine{}}
	for _, chunk := range chunks {
		for _, r := range chunk.Routines() {
			all.byProto[r.Proto], all.byHash[r.Hash] = r, append(all.byHash[r.Hash], r)
		}
	}
	return all
}

// routineOf returns nil for what is no Lua function.
func (s *Script) routineOf(v vm.Value) *compile.Routine {
	if fn, ok := v.(*vm.Function); ok && fn != nil {
		return s.Routines().byProto[fn.Proto]
	}
	return nil
}

// runHash returns a hash of a state's run, or 0 if it has none. The functions with which npchost.extend
// joins runs are all alike, so it takes in those that they call.
func (s *Script) runHash(run *vm.Function) uint64 {
	routine := s.routineOf(run)
	if routine == nil {
		return 0
	}
	hash := routine.Hash
	if vm.InfoOf(run).Module == vm.PassesOn {
		for _, captured := range vm.Captured(run) {
			if joined, ok := captured.(*vm.Function); ok {
				hash = mix(hash, s.runHash(joined))
			}
		}
	}
	return hash
}

// callHash returns a hash of a function that waits. One that it has made keeps a copy of each of the
// file's numbers and strings that it uses, so those count as code.
func (s *Script) callHash(fn *vm.Function) uint64 {
	hash := s.routineOf(fn).Hash
	if s.VM.IsMade(fn) {
		return hash
	}
	for name, value := range vm.Captured(fn) {
		uses := func(inner *lua.FunctionProto) bool { return slices.Contains(inner.DbgUpvalues, name) }
		if isScalar(value) && slices.ContainsFunc(fn.Proto.FunctionPrototypes, uses) {
			hash = mix(hash, new(hasher).hash(value, 0))
		}
	}
	return hash
}

func (s *Script) nameOf(v vm.Value) string {
	for name, known := range s.Known {
		if known == v {
			return name
		}
	}
	return ""
}
