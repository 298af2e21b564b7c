package memory

import (
	"bytes"
	"encoding/binary"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// Finder returns the shared table with an origin, or nil if it has gone.
type Finder func(vm.Origin) *vm.Table

type decoder struct {
	m      *vm.VM
	rest   []byte
	find   Finder     // nil inside a copy
	tables []vm.Value // nil for one that has not ended
	depth  int
}

// Decode rebuilds a memory from bytes that may be hostile. Call it inside
// [vm.VM.Run], whose budget bounds it and which reports what is wrong.
func Decode(m *vm.VM, data []byte, find Finder) *vm.Table {
	rest, ok := bytes.CutPrefix(data, []byte(magic))
	switch {
	case !ok || len(rest) == 0:
		m.Abort("the saved memory is not a Lua behaviour's")
	case rest[0] != version:
		m.Abort("the saved memory has version %d, and this host reads version %d", rest[0], version)
	}
	d := decoder{m: m, rest: rest[1:], find: find}
	return d.whole()
}

// whole reads a table that takes up all of the bytes.
func (d *decoder) whole() *vm.Table {
	d.require(len(d.rest) > 0 && d.rest[0] == tagTable)
	t := vm.AsTable(d.value())
	d.require(len(d.rest) == 0)
	return t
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
		return vm.Number(math.Float64frombits(binary.LittleEndian.Uint64(d.take(8))))
	case tagString:
		text := d.take(d.count())
		d.m.Allocate(len(text))
		return vm.String(text)
	case tagAgain:
		number := d.count()
		d.require(number >= 1 && number <= len(d.tables) && d.tables[number-1] != nil)
		return d.tables[number-1]
	case tagTable, tagShared:
		index := len(d.tables)
		d.tables = append(d.tables, nil)
		read := d.table
		if tag == tagShared {
			read = d.shared
		}
		table := read()
		d.tables[index] = table
		return table
	}
	d.require(false)
	return nil
}

func (d *decoder) table() vm.Value {
	d.depth++
	d.require(d.depth <= MaxDepth)
	t := d.m.NewTable(0)
	for key := d.value(); !vm.IsNil(key); key = d.value() {
		d.require(vm.AsTable(key) == nil && d.m.RawEqual(key, key)) // NaN is no key
		d.m.Set(t, key, d.value())
	}
	d.m.SetLen(t, d.count())
	meta := d.value()
	d.require(vm.IsNil(meta) || vm.AsTable(meta) != nil)
	d.m.SetMeta(t, vm.AsTable(meta))
	d.depth--
	return t.Value()
}

func (d *decoder) shared() vm.Value {
	d.require(d.find != nil)
	origin := vm.Origin{Root: string(d.take(d.count())), Path: binary.LittleEndian.Uint64(d.take(8))}
	saved := decoder{m: d.m, rest: d.take(d.count())}
	if t := d.find(origin); t != nil {
		return t.Value()
	}
	if len(saved.rest) == 0 {
		return lua.LNil
	}
	return saved.whole().Value()
}
