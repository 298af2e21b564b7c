package vm

import (
	"slices"

	"github.com/npchost/npchost/abi"
)

// dataCopy is the last flat table that was made from plain data, since a whole squad reads one message.
type dataCopy struct {
	of      abi.Value
	entries []Entry
	cost    Budget
}

// tableOf converts a table of plain data. It charges the same whether or not it has a copy.
func (m *VM) tableOf(data abi.Value) *Table {
	last, before := &m.lastData, m.left
	if data == last.of && before.Instructions >= last.cost.Instructions && before.Bytes >= last.cost.Bytes {
		t := m.NewTable(len(last.entries))
		t.entries = append(t.entries, last.entries...)
		m.left = Budget{before.Instructions - last.cost.Instructions, before.Bytes - last.cost.Bytes}
		return t
	}
	t := m.NewTable(data.Len())
	for name, item := range data.Fields() {
		m.SetField(t, name, m.FromData(item))
	}
	if !m.loading && !slices.ContainsFunc(t.entries, func(e Entry) bool { return isObject(e.Value) }) {
		cost := Budget{before.Instructions - m.left.Instructions, before.Bytes - m.left.Bytes}
		*last = dataCopy{data, append(last.entries[:0], t.entries...), cost}
	}
	return t
}
