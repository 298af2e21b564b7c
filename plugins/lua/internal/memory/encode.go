// Package memory turns an NPC's memory into bytes and back.
//
// The form is "Lua", a version byte and one table. Each value starts with a tag.
// Counts are unsigned varints, and keys come in the order that pairs gives.
package memory

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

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
	tagAgain  // the number of an earlier table, in the order that they start
	tagShared // a root, 8 bytes of path, and the length and bytes of a copy
)

// MaxDepth is how deep tables may nest in a memory.
const MaxDepth = 100

// maxCopyBytes bounds the copy of a shared table that is saved with its name, for
// the day when a newer script no longer has the table.
const maxCopyBytes = 1024

const canonicalNaN = 0x7ff8000000000000

type encoder struct {
	out     []byte
	tables  map[vm.Value]int // the number of each table met; negative until it ends
	path    []vm.Value
	problem error
	copying bool // shared tables are written out, up to maxCopyBytes
}

// Encode appends a memory to dst. What cannot be saved is left out, and the error
// names the first such part.
func Encode(dst []byte, memory *vm.Table) ([]byte, error) {
	e := encoder{out: append(append(dst, magic...), version), tables: map[vm.Value]int{}}
	e.table(memory)
	return e.out, e.problem
}

func (e *encoder) refuse(what string) bool {
	if e.problem != nil {
		return false
	}
	var path strings.Builder
	for _, key := range e.path {
		if key == nil {
			path.WriteString(" (its metatable)")
		} else {
			path.WriteString(vm.KeyText(key))
		}
	}
	e.problem = fmt.Errorf("memory%s cannot be saved: %s", path.String(), what)
	return false
}

func (e *encoder) count(n int) { e.out = binary.AppendUvarint(e.out, uint64(n)) }

func (e *encoder) text(text string) {
	e.count(len(text))
	e.out = append(e.out, text...)
}

// value writes nothing and returns false for what cannot be saved.
func (e *encoder) value(v vm.Value) bool {
	if text, _ := v.(vm.String); e.copying && len(e.out)+len(text) > maxCopyBytes {
		return e.refuse("it is too large")
	}
	switch v := v.(type) {
	case vm.Bool:
		if e.out = append(e.out, tagFalse); v {
			e.out[len(e.out)-1] = tagTrue
		}
	case vm.Number:
		e.number(float64(v))
	case vm.String:
		e.out = append(e.out, tagString)
		e.text(string(v))
	case *vm.Function:
		return e.refuse("it is a function; keep a name there and look the function up")
	default:
		return e.table(vm.AsTable(v))
	}
	return true
}

func (e *encoder) number(n float64) {
	bits := math.Float64bits(n)
	switch {
	case math.IsNaN(n):
		bits = canonicalNaN
	case !math.Signbit(n) && n <= math.MaxInt32 && n == math.Trunc(n):
		e.out = append(e.out, tagWhole)
		e.count(int(n))
		return
	}
	e.out = binary.LittleEndian.AppendUint64(append(e.out, tagNumber), bits)
}

func (e *encoder) table(t *vm.Table) bool {
	switch number := e.tables[t.Value()]; {
	case number < 0:
		return e.refuse("it leads back to a table that holds it")
	case number > 0:
		e.out = append(e.out, tagAgain)
		e.count(number)
		return true
	case t.Shared() && t.Origin().Root == "":
		return e.refuse("it is the npc object; keep npc.id or npc.name")
	case len(e.path) >= MaxDepth:
		return e.refuse(fmt.Sprintf("tables nest deeper than the limit of %d", MaxDepth))
	}
	number := len(e.tables) + 1
	e.tables[t.Value()] = -number
	if t.Shared() && !e.copying {
		e.shared(t)
	} else {
		e.contents(t)
	}
	e.tables[t.Value()] = number
	return true
}

func (e *encoder) shared(t *vm.Table) {
	copier := encoder{tables: map[vm.Value]int{}, copying: true}
	if copier.table(t); copier.problem != nil {
		copier.out = nil
	}
	e.out = append(e.out, tagShared)
	e.text(t.Origin().Root)
	e.out = binary.LittleEndian.AppendUint64(e.out, t.Origin().Path)
	e.text(string(copier.out))
}

func (e *encoder) contents(t *vm.Table) {
	e.out = append(e.out, tagTable)
	length, list, entries := t.Len(), t.List(), t.Entries()
	for i := 0; i < len(list)+len(entries) && !(e.copying && e.problem != nil); i++ {
		if i < len(list) {
			e.entry(vm.Box(float64(i+1)), list[i])
		} else {
			e.entry(entries[i-len(list)].Key, entries[i-len(list)].Value)
		}
	}
	if t.HasObjectKeys() {
		e.refuse("one of its keys is a table or a function; use an id or a name")
	}
	e.out = append(e.out, tagNil)
	if length == len(list) {
		length = 0 // the keys tell it
	}
	e.count(length)
	e.path = append(e.path, nil)
	if t.Meta() == nil || !e.table(t.Meta()) {
		e.out = append(e.out, tagNil)
	}
	e.path = e.path[:len(e.path)-1]
}

func (e *encoder) entry(key, value vm.Value) {
	start := len(e.out)
	e.path = append(e.path, key)
	if !e.value(key) || !e.value(value) {
		e.out = e.out[:start]
	}
	e.path = e.path[:len(e.path)-1]
}
