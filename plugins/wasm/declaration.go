package wasm

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

const largestCount = 1 << 30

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

func (d *declaration) events(key string) (set abi.EventSet) {
	for _, name := range d.texts(key) {
		kind, ok := abi.ParseEventKind(name)
		d.require(ok, "unknown event %.128q%s", name, diag.DidYouMean(name, abi.EventNames()))
		set |= abi.Events(kind)
	}
	return set
}

func (d *declaration) whole(key string, value abi.Value) int {
	n := value.Number()
	ok := value.Kind() == abi.NumberKind && n >= 0 && n <= largestCount && n == math.Trunc(n)
	d.require(ok, "%s must be a whole number from 0 to %d", key, largestCount)
	if !ok {
		return 0
	}
	return int(n)
}

func (d *declaration) count(key string, absent int) int {
	if value := d.value(key); !value.IsNil() {
		return d.whole(key, value)
	}
	return absent
}

// counts reads a whole number, or a list of them.
func (d *declaration) counts(key string) (counts []int) {
	value := d.value(key)
	if !value.IsNil() && value.Kind() != abi.ListKind {
		value = abi.List(value)
	}
	for i := range value.Len() {
		counts = append(counts, d.whole(key, value.Index(i)))
	}
	return counts
}

func (d *declaration) finish() error {
	for key := range d.table.Fields() {
		if !d.read[key] && d.err == nil {
			return fmt.Errorf("unknown key %.128q%s", key, diag.DidYouMean(key, slices.Collect(maps.Keys(d.read))))
		}
	}
	return d.err
}
