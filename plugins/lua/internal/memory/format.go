// Package memory turns an NPC's memory into bytes and back.
//
// The form is "Lua", a version byte and one table. Each value starts with a tag.
// Counts are unsigned varints, and keys come in the order that pairs gives.
//
// A constant is a read-only table or function of the script, the parameters or a
// marker. It is saved as a [Reference] and a copy, since the code that loads the
// memory may be another version. If there is a tagConstant, the table is followed by
// each root that has a [Census], with that census, and then by an empty root.
//
// A sequence, if there is one, comes last: its state and its form, and if it waits, what for,
// a hash of the state's run, and its calls, outermost first. A call is its function, a hash
// of that, the number of the call in its text that it waits in, and its values.
package memory

import "github.com/npchost/npchost/plugins/lua/internal/vm"

const (
	magic   = "Lua"
	version = 1
)

// The tags.
const (
	tagNil = iota
	tagFalse
	tagTrue
	tagWhole  // a count
	tagNumber // 8 bytes, little-endian
	tagString // a length and the bytes
	tagTable  // keys and values up to a nil key, the length, the metatable or nil
	tagAgain  // the number of an earlier table or constant, in the order that they start
	tagNamed  // only read: a root, 8 bytes of path, and the length and bytes of a copy
	// tagConstant has flags, a root, 8 bytes each of path, name, tail and contents, and
	// the twin's number. Then comes 8 bytes of code, or what follows tagTable, or nothing.
	tagConstant

	// The rest are only in a sequence.
	tagKnown     // the name of a value of the runtime's
	tagClosure   // a hash of its text, how many before it have the same, and its upvalues
	tagMatches   // the subject, pattern and position of a gmatch
	tagCell      // whether it is frozen, and its value
	tagCellAgain // the number of an earlier cell
)

// The forms of a sequence.
const (
	sequenceEnded = iota
	sequenceWaits
	sequenceLost // it could not be saved
)

// The flags of a wait.
const (
	waitIsNamed = 1 << iota
	waitIsTimed
)

// The flags of a constant.
const (
	flagFunction = 1 << iota
	flagNoCopy
	flagGone
)

// MaxDepth is how deep tables may nest in a memory, which guards Go's own stack.
const MaxDepth = 10_000

// Reference describes a constant so that another version of the script can find it.
// A hash of 0 is unknown.
type Reference struct {
	// Root is what the constant is part of.
	Root string
	// Path is a hash of the variable and the keys that lead to it.
	Path uint64
	// name is like Path, but takes in the constant's own strings and no place in a list.
	name uint64
	// tail is name without the variable that it starts from, and 0 for a variable itself.
	tail uint64
	// contents is a hash of what it holds, and twin how many before it hold the same.
	contents uint64
	twin     int
	// code is a hash of a function's instructions.
	code  uint64
	flags byte
}

func (r *Reference) is(flag byte) bool { return r.flags&flag != 0 }

// referenceOf returns the reference to the constant that a value is a copy of, or nil.
func referenceOf(v vm.Value) *Reference {
	reference, _ := vm.TagOf(v).(*Reference)
	return reference
}
