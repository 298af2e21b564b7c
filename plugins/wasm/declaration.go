package wasm

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

// declaration reads a table's keys, and keeps the first problem.
type declaration struct {
	table abi.Value
	read  map[string]bool
	err   error
}

func (d *declaration) require(ok bool, format string, args ...any) {
	if !ok && d.err == nil {
		d.err = fmt.Errorf(format, args...)
	}
}

func (d *declaration) has(key string) bool { return !d.table.Get(key).IsNil() }

func (d *declaration) value(key string) abi.Value {
	d.read[key] = true
	return d.table.Get(key)
}

func (d *declaration) ofKind(key string, kind abi.Kind) abi.Value {
	value := d.value(key)
	d.require(value.IsNil() || value.Kind() == kind, "%s must be a %s", key, kind)
	return value
}

func (d *declaration) text(key string) string { return d.ofKind(key, abi.StringKind).Text() }

func (d *declaration) texts(key string) []string {
	var texts []string
	list := d.ofKind(key, abi.ListKind)
	for i := range list.Len() {
		d.require(list.Index(i).Kind() == abi.StringKind, "%s must hold only strings", key)
		texts = append(texts, list.Index(i).Text())
	}
	return texts
}

func (d *declaration) count(key string, absent int) int {
	const largest = 1 << 30
	n := d.ofKind(key, abi.NumberKind).Number()
	whole := n >= 0 && n <= largest && n == math.Trunc(n)
	d.require(whole, "%s must be a whole number from 0 to %d", key, largest)
	if !d.has(key) || !whole {
		return absent
	}
	return int(n)
}

func (d *declaration) finish() error {
	for key := range d.table.Fields() {
		if !d.read[key] && d.err == nil {
			return fmt.Errorf("unknown key %.128q%s", key, diag.DidYouMean(key, slices.Collect(maps.Keys(d.read))))
		}
	}
	return d.err
}
