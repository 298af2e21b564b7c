package memory

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// The copies of constants in one memory may count as copyBytes together, which leaves
// the NPC room to go on if it comes to keep them. Past that, only small ones are made.
const (
	copyBytes      = 128 << 10
	smallCopyBytes = 4 << 10
)

const canonicalNaN = 0x7ff8000000000000

// Catalogues returns the catalogue of a root, or nil.
type Catalogues func(root string) *Catalogue

type encoder struct {
	out        []byte
	catalogues Catalogues
	numbers    numbering       // of the tables and constants met
	roots      map[string]bool // of the constants met
	path       keyPath
	copying    bool // inside the copy of a constant
	copyRoom   int
	problem    error
	leftOut    int

	script     *Script
	inSequence bool
	cells      map[vm.Value]int
}

// Encode appends a memory and its sequence, which may be nil, to dst. What cannot be saved is left out, and the error
// names the first such part.
func Encode(dst []byte, memory *vm.Table, sequence *vm.Sequence, catalogues Catalogues, script *Script) ([]byte, error) {
	e := &script.encoder
	if e.out = append(append(dst, magic...), version); sequence == nil && e.flat(memory) {
		return e.out, nil
	}
	*e = encoder{out: append(append(dst, magic...), version), catalogues: catalogues, script: script, path: e.path[:0], copyRoom: copyBytes}
	e.object(memory.Value())
	if len(e.roots) > 0 {
		e.censuses()
	}
	if sequence != nil {
		e.sequence(sequence)
	}
	if e.leftOut > 1 {
		return e.out, fmt.Errorf("%w (%d values are left out in all)", e.problem, e.leftOut)
	}
	return e.out, e.problem
}

// flat writes a table of plain values under plain keys, as most memories are, and is false for any other.
func (e *encoder) flat(t *vm.Table) bool {
	if !t.IsRecord() {
		return false
	}
	e.out = append(e.out, tagTable)
	for _, entry := range t.Entries() {
		if !isScalar(entry.Value) {
			return false
		}
		e.value(entry.Key)
		e.value(entry.Value)
	}
	e.out = append(e.out, tagNil, 0, tagNil) // no more keys, no length and no metatable
	return true
}

func (e *encoder) censuses() {
	for _, root := range catalogued {
		if e.roots[root] {
			e.text(root)
			e.text(string(e.catalogues(root).takeCensus()))
		}
	}
	e.text("")
}

// constant returns the entry of a value that is in a catalogue, or nil.
func (e *encoder) constant(v vm.Value) *entry {
	for _, root := range catalogued {
		if found := e.catalogues(root).byValue[v]; found != nil {
			return found
		}
	}
	return nil
}

// savable reports whether a value can be saved, and notes why not.
func (e *encoder) savable(v vm.Value) bool {
	var why string
	_, isFunction := v.(*vm.Function)
	switch {
	case isFunction && referenceOf(v) == nil && !e.isSequencesOwn(v) && e.constant(v) == nil:
		why = "it is a function that a handler made; define it at the top of the file"
	case len(e.path) >= MaxDepth && (vm.IsTable(v) || isFunction && e.inSequence) && e.numbers.of(v) == 0:
		why = fmt.Sprintf("tables nest deeper than the limit of %d", MaxDepth)
	default:
		return true
	}
	e.leftOut++
	if e.problem == nil {
		e.problem = fmt.Errorf("%s cannot be saved: %s", e.path.in(e.inSequence), why)
	}
	return false
}

func (e *encoder) count(n int)   { e.out = binary.AppendUvarint(e.out, uint64(n)) }
func (e *encoder) word(n uint64) { e.out = binary.LittleEndian.AppendUint64(e.out, n) }

func (e *encoder) text(text string) {
	e.count(len(text))
	e.out = append(e.out, text...)
}

func (e *encoder) value(v vm.Value) {
	switch v := v.(type) {
	case vm.Bool:
		tag := byte(tagFalse)
		if v {
			tag = tagTrue
		}
		e.out = append(e.out, tag)
	case vm.Number:
		e.number(float64(v))
	case vm.String:
		e.out = append(e.out, tagString)
		e.text(string(v))
	default:
		e.object(v)
	}
}

func (e *encoder) number(n float64) {
	if !math.Signbit(n) && n <= math.MaxInt32 && n == math.Trunc(n) {
		e.out = append(e.out, tagWhole)
		e.count(int(n))
		return
	}
	e.out = append(e.out, tagNumber)
	e.word(bitsOf(n))
}

func bitsOf(n float64) uint64 {
	if math.IsNaN(n) {
		return canonicalNaN
	}
	return math.Float64bits(n)
}

func (e *encoder) object(v vm.Value) {
	if number := e.numbers.of(v); number > 0 {
		e.out = append(e.out, tagAgain)
		e.count(number)
		return
	}
	e.numbers.add(v)
	t := vm.AsTable(v)
	switch gone := referenceOf(v); {
	case gone != nil:
		e.reference(*gone, t)
	case t != nil && !t.Shared():
		e.out = append(e.out, tagTable)
		e.contents(t)
	case e.isSequencesOwn(v):
		e.sequencesOwn(v)
	default:
		e.shared(v, t)
	}
}

// shared writes a constant, with a copy if there is room. T is nil for a function.
func (e *encoder) shared(v vm.Value, t *vm.Table) {
	room := max(e.copyRoom, smallCopyBytes)
	reference, bytes, isMarker := referToMarker(v)
	if !isMarker {
		constant := e.constant(v)
		reference = constant.reference()
		if t != nil && !e.copying && !(e.inSequence && reference.Root == ScriptRoot) {
			bytes = constant.copyBytes(room)
		}
	}
	if e.copying || t == nil {
		e.reference(reference, t)
		return
	}
	if bytes > room || e.inSequence && reference.Root == ScriptRoot { // a sequence starts again if that has gone
		reference.flags |= flagNoCopy
	} else {
		e.copyRoom -= bytes
	}
	e.copying = true
	e.reference(reference, t)
	e.copying = false
}

func (e *encoder) reference(r Reference, t *vm.Table) {
	if e.roots == nil {
		e.roots = map[string]bool{}
	}
	e.roots[r.Root] = true
	e.out = append(e.out, tagConstant, r.flags)
	e.text(r.Root)
	e.word(r.Path)
	e.word(r.name)
	e.word(r.tail)
	e.word(r.contents)
	e.count(r.twin)
	switch {
	case r.is(flagFunction):
		e.word(r.code)
	case !r.is(flagNoCopy):
		e.contents(t)
	}
}

func (e *encoder) contents(t *vm.Table) {
	// An item that is left out leaves a hole, and the length keeps the rest in the list.
	unbroken, length := 0, 0
	for key, value := range t.All() {
		n, _ := key.(vm.Number)
		if !e.entry(key, value) || !(n >= 1 && n <= vm.Number(t.Len())) || n != vm.Number(int(n)) {
			continue
		}
		length = int(n)
		if length == unbroken+1 {
			unbroken++
		}
	}
	e.out = append(e.out, tagNil)
	if length == unbroken {
		length = 0 // the keys tell it
	}
	e.count(length)
	e.path.push(nil)
	if t.Meta() != nil && e.savable(t.Meta().Value()) {
		e.object(t.Meta().Value())
	} else {
		e.out = append(e.out, tagNil)
	}
	e.path.pop()
}

func (e *encoder) entry(key, value vm.Value) (saved bool) {
	if isScalar(key) && isScalar(value) {
		e.value(key)
		e.value(value)
		return true
	}
	e.path.push(key)
	saved = e.savable(key) && e.savable(value)
	if saved {
		e.value(key)
		e.value(value)
	}
	e.path.pop()
	return saved
}
