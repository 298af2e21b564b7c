package memory

import (
	"fmt"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// Inspect returns a memory as plain data for a person to read. What plain data
// cannot hold is described in words, and a very large memory is cut short.
func Inspect(memory, npc *vm.Table) abi.Value {
	const mostValues = 10_000
	in := inspector{npc: npc, left: mostValues, open: map[*vm.Table]bool{}}
	return in.value(memory.Value())
}

type inspector struct {
	npc  *vm.Table
	left int
	open map[*vm.Table]bool
}

func (in *inspector) value(v vm.Value) abi.Value {
	in.left--
	switch v := v.(type) {
	case vm.Bool:
		return abi.Bool(bool(v))
	case vm.String:
		return abi.String(string(v[:min(len(v), abi.MaxTextBytes)]))
	case vm.Number:
		if !geom.Finite(float64(v)) {
			return abi.String(vm.FormatNumber(float64(v)))
		}
		return abi.Number(float64(v))
	}
	switch t := vm.AsTable(v); {
	case t == nil:
		return abi.String("(function)")
	case in.open[t]:
		return abi.String("(cycle)")
	case t == in.npc:
		return abi.String("(npc)")
	case len(in.open) >= abi.MaxDataDepth || len(t.List())+len(t.Entries()) > in.left:
		return abi.String("(table)")
	default:
		return in.table(t)
	}
}

func (in *inspector) table(t *vm.Table) abi.Value {
	in.open[t] = true
	defer delete(in.open, t)
	items := make([]abi.Value, len(t.List()))
	for i, item := range t.List() {
		items[i] = in.value(item)
	}
	if len(items) > 0 && len(t.Entries()) == 0 {
		return abi.List(items...)
	}
	fields := map[string]abi.Value{}
	for i, item := range items {
		fields[fmt.Sprintf("[%d]", i+1)] = item
	}
	for _, entry := range t.Entries() {
		name, ok := entry.Key.(vm.String)
		if !ok {
			name = vm.String(vm.KeyText(entry.Key))
		}
		fields[string(name)] = in.value(entry.Value)
	}
	return abi.Table(fields)
}
