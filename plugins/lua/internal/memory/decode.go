package memory

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// Wanted is a constant that a saved memory refers to.
type Wanted struct {
	Reference
	// Copy is the table as it was saved, or nil.
	Copy *vm.Table

	census      Census
	isMetatable bool
	found       vm.Value // nil if it has gone
	guessed     bool
}

// Finder returns the constant that is wanted, or nil if it has gone.
type Finder func(*Wanted) vm.Value

// mostNotes bounds what is said about one memory.
const mostNotes = 4

type decoder struct {
	m           *vm.VM
	rest        []byte
	objects     []vm.Value
	path        keyPath
	hasCensuses bool

	script               *Script
	inSequence, outdated bool
	cells                []vm.Value

	// The first pass lists the constants, and the second knows what became of them.
	second bool
	wanted []*Wanted
	next   int
	inCopy int
	untold map[int]*Wanted // what needs a note once the memory holds it, by its number
	notes  []string
}

// Restored is a memory that has been read.
type Restored struct {
	Root     *vm.Table
	Sequence *vm.Sequence
	// Outdated names the state of a sequence that does not fit the code, and so is left out.
	Outdated string
	// Kept is how many of the bytes are in use.
	Kept int
	// Notes tell of the constants that were not found.
	Notes []string
}

// Decode rebuilds a memory from bytes that may be hostile. Call it inside [vm.VM.Run],
// whose budget bounds it and which reports what is wrong.
func Decode(data []byte, find Finder, script *Script) Restored {
	m := script.VM
	rest, ok := bytes.CutPrefix(data, []byte(magic))
	switch {
	case !ok || len(rest) == 0:
		m.Abort("the saved memory is not a Lua behaviour's")
	case rest[0] != version:
		m.Abort("the saved memory has version %d, and this host reads version %d", rest[0], version)
	}
	first := decoder{m: m, script: script, rest: rest[1:]}
	restored, censuses := first.whole(len(data))
	if len(first.wanted) == 0 {
		return restored
	}
	for _, wanted := range first.wanted {
		wanted.census = censuses[wanted.Root]
		wanted.found = find(wanted)
	}
	second := decoder{m: m, script: script, rest: rest[1:], second: true, wanted: first.wanted, untold: map[int]*Wanted{}}
	restored, _ = second.whole(len(data))
	if more := len(restored.Notes) - mostNotes; more > 0 {
		restored.Notes = append(restored.Notes[:mostNotes], fmt.Sprintf("and likewise for %d more in memory", more))
	}
	return restored
}

func (d *decoder) whole(size int) (Restored, map[string]Census) {
	restored := Restored{Root: d.root()}
	censuses := d.censuses()
	restored.Kept, restored.Notes = size-len(d.rest), d.notes
	if len(d.rest) == 0 {
		return restored, censuses
	}
	sequence := d.sequence()
	d.require(len(d.rest) == 0 && sequence.State != "")
	if d.outdated {
		restored.Outdated = sequence.State
	} else {
		restored.Sequence, restored.Kept, restored.Notes = sequence, size, d.notes
	}
	return restored, censuses
}

func (d *decoder) root() *vm.Table {
	d.require(len(d.rest) > 0 && d.rest[0] == tagTable)
	return vm.AsTable(d.value())
}

func (d *decoder) censuses() map[string]Census {
	censuses := map[string]Census{}
	for d.hasCensuses {
		root := d.text()
		if root == "" {
			break
		}
		censuses[root] = Census(d.text())
		d.require(len(censuses[root])%censusWidth == 0)
	}
	return censuses
}

func (d *decoder) require(sound bool) {
	if !sound {
		d.m.Abort("the saved memory is damaged")
	}
}

func (d *decoder) take(n int) []byte {
	d.require(n <= len(d.rest))
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) count() int {
	n, size := binary.Uvarint(d.rest)
	d.require(size > 0 && n <= math.MaxInt32)
	d.take(size)
	return int(n)
}

func (d *decoder) word() uint64 { return binary.LittleEndian.Uint64(d.take(8)) }
func (d *decoder) text() string { return string(d.take(d.count())) }

func (d *decoder) value() vm.Value {
	d.m.Charge(1)
	switch tag := d.take(1)[0]; tag {
	case tagNil:
		return lua.LNil
	case tagFalse, tagTrue:
		return vm.Bool(tag == tagTrue)
	case tagWhole:
		return vm.Box(float64(d.count()))
	case tagNumber:
		return vm.Number(math.Float64frombits(d.word()))
	case tagString:
		return vm.String(d.text())
	case tagAgain:
		number := d.count()
		d.require(number >= 1 && number <= len(d.objects))
		d.tell(number - 1)
		return d.objects[number-1]
	case tagTable:
		t := d.m.NewTable(0)
		d.objects = append(d.objects, t.Value())
		d.contents(t)
		return t.Value()
	case tagNamed:
		return d.named()
	case tagConstant:
		return d.constant()
	case tagKnown, tagClosure, tagMatches:
		return d.sequencesOwn(tag)
	}
	d.require(false)
	return nil
}

func (d *decoder) contents(t *vm.Table) {
	d.require(len(d.path) < MaxDepth)
	for len(d.rest) == 0 || d.rest[0] != tagNil {
		d.path.push(t.Value()) // a key has no path of its own
		key := d.value()
		d.path.pop()
		d.require(d.m.RawEqual(key, key)) // NaN is no key
		d.path.push(key)
		value := d.value()
		d.path.pop()
		if !vm.IsNil(key) { // it may be a constant that has gone
			d.m.Set(t, key, value)
		}
	}
	d.take(1)
	d.m.SetLen(t, d.count())
	d.path.push(nil)
	meta := d.value()
	d.path.pop()
	d.require(vm.IsNil(meta) || vm.IsTable(meta))
	d.m.SetMeta(t, vm.AsTable(meta))
}
