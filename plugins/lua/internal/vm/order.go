package vm

import (
	"cmp"
	"math"

	lua "github.com/yuin/gopher-lua"
)

// The order of keys.
const (
	indexRank = iota
	numberRank
	stringRank
	falseRank
	trueRank
	objectRank
)

func rank(key Value) int {
	switch k := key.(type) {
	case Number:
		if k >= 1 && float64(k) == math.Trunc(float64(k)) {
			return indexRank
		}
		return numberRank
	case String:
		return stringRank
	case Bool:
		if k {
			return trueRank
		}
		return falseRank
	}
	return objectRank
}

func compareKeys(a, b Value) int {
	if order := rank(a) - rank(b); order != 0 {
		return order
	}
	switch a := a.(type) {
	case Number:
		return cmp.Compare(a, b.(Number))
	case String:
		return cmp.Compare(a, b.(String))
	}
	return 0
}

// Next returns the entry after a key, or one with a nil key at the end.
func (m *VM) Next(t *Table, key Value) Entry {
	m.chargeKey(key)
	item, entry, object := len(t.list), 0, 0
	switch {
	case IsNil(key):
		item = 0
	case rank(key) == objectRank:
		i, found := t.extras().index[key]
		if !found {
			m.Fail("invalid key to 'next'")
		}
		entry, object = len(t.entries), i+1
	case rank(key) == indexRank && key.(Number) <= Number(len(t.list)):
		item = int(key.(Number))
	default:
		var found bool
		if entry, found = t.search(key); found {
			entry++
		}
	}
	if item < len(t.list) {
		return Entry{Number(item + 1), t.list[item]}
	}
	if entry < len(t.entries) {
		return t.entries[entry]
	}
	for ; t.rare != nil && object < len(t.rare.objects); object++ {
		if m.Charge(1); !IsNil(t.rare.objects[object].Value) {
			return t.rare.objects[object]
		}
	}
	return Entry{lua.LNil, lua.LNil}
}
