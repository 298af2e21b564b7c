package lua

import (
	"math"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// expected raises the error for an argument or option of the wrong type.
func expected(m *vm.VM, name, want string, got vm.Value) {
	kind := "a " + got.Type().String()
	if vm.IsNil(got) {
		kind = "nil"
	} else if _, ok := got.(*vm.Function); ok {
		kind += vm.UncalledHint
	}
	m.Fail("%s: %s must be %s, not %s", m.Running(), name, want, kind)
}

func asNumber(m *vm.VM, name string, v vm.Value) float64 {
	n, ok := v.(vm.Number)
	if !ok {
		expected(m, name, "a number", v)
	}
	return float64(n)
}

func asBool(m *vm.VM, name string, v vm.Value) bool {
	b, ok := v.(vm.Bool)
	if !ok {
		expected(m, name, "true or false", v)
	}
	return bool(b)
}

func asText(m *vm.VM, name string, v vm.Value) string {
	text, ok := m.ToText(v)
	if !ok {
		expected(m, name, "a string", v)
	}
	m.ChargeBytes(len(text))
	return text
}

func isWhole(n, largest float64) bool { return n >= 0 && n <= largest && n == math.Trunc(n) }

func asCount(m *vm.VM, name string, v vm.Value) int {
	n := asNumber(m, name, v)
	if !isWhole(n, math.MaxInt32) {
		m.Fail("%s: %s must be a whole number from 0, not %s", m.Running(), name, vm.FormatNumber(n))
	}
	return int(n)
}

// optional reads a value that may be nil, which gives zero.
func optional[T any](read func(*vm.VM, string, vm.Value) T, m *vm.VM, name string, v vm.Value) (value T) {
	if vm.IsNil(v) {
		return value
	}
	return read(m, name, v)
}

// asPoint reads a point, and reports whether it has a y.
func asPoint(m *vm.VM, name string, v vm.Value) (p geom.Vec3, hasY bool) {
	if place, ok := vm.PackedPlace(v); ok {
		return place, true
	}
	t := vm.AsTable(v)
	if t == nil {
		expected(m, name, "a point such as { x = 1, z = 2 }", v)
	}
	xValue, yValue, zValue := t.Field("x"), t.Field("y"), t.Field("z")
	if t.Meta() != nil {
		xValue, yValue, zValue = m.Index(v, keyX), m.Index(v, keyY), m.Index(v, keyZ)
	}
	x, hasX := xValue.(vm.Number)
	y, hasY := yValue.(vm.Number)
	z, hasZ := zValue.(vm.Number)
	if !hasX || !hasZ || !hasY && !vm.IsNil(yValue) {
		if _, isNPC := t.Field("position").(*vm.Function); isNPC {
			m.Fail("%s: %s is the npc; npc:position() gives where it stands", m.Running(), name)
		}
		m.Fail("%s: %s needs the numbers x and z, as in { x = 1, z = 2 }; y is the height and may be left out", m.Running(), name)
	}
	return geom.Vec3{X: float64(x), Y: float64(y), Z: float64(z)}, hasY
}

// point reads a point, at the NPC's own height if it has no y.
func (in *instance) point(name string, v vm.Value) geom.Vec3 {
	p, hasY := asPoint(in.m, name, v)
	if !hasY {
		p.Y = in.npc.Self().Position.Y
	}
	return p
}

func asEntityID(m *vm.VM, v vm.Value) abi.EntityID {
	id := v
	if t := vm.AsTable(v); t != nil {
		id = m.Index(v, vm.String("id"))
	}
	n, ok := id.(vm.Number)
	if !ok {
		expected(m, "the entity", "an entity or its id", v)
	}
	if !isWhole(float64(n), math.MaxUint32) {
		m.Fail("%s: %s is not an entity's id", m.Running(), vm.FormatNumber(float64(n)))
	}
	return abi.EntityID(n)
}

// entityOrPoint reads an id, a point, or an entity, which is both.
func (in *instance) entityOrPoint(name string, v vm.Value) (id abi.EntityID, p geom.Vec3, isPoint bool) {
	if _, isID := v.(vm.Number); isID {
		return asEntityID(in.m, v), p, false
	}
	if vm.AsTable(v) == nil {
		expected(in.m, name, "an entity, its id or a point", v)
	}
	if _, hasID := in.m.Index(v, vm.String("id")).(vm.Number); hasID {
		id = asEntityID(in.m, v)
	}
	return id, in.point(name, v), true
}

// readOptions reads an argument that is nil or a table of options. Each name has
// a target: a *float64, *int, *bool, *string, or *vm.Value for any type.
func readOptions(m *vm.VM, arg int, names []string, targets ...any) {
	const unnamed = "%s: each option needs a name, as in { name = value }"
	t := vm.AsTable(m.Arg(arg))
	switch {
	case vm.IsNil(m.Arg(arg)):
		return
	case t == nil:
		expected(m, "the options", "a table such as { "+names[0]+" = ... }", m.Arg(arg))
	case len(t.List()) > 0 || t.HasObjectKeys():
		m.Fail(unnamed, m.Running())
	}
	for _, entry := range t.Entries() {
		key, ok := entry.Key.(vm.String)
		if !ok {
			m.Fail(unnamed, m.Running())
		}
		name := string(key)
		i := slices.Index(names, name)
		if i < 0 {
			unknownOption(m, name, names)
		}
		switch target := targets[i].(type) {
		case *float64:
			*target = asNumber(m, name, entry.Value)
		case *int:
			*target = asCount(m, name, entry.Value)
		case *bool:
			*target = asBool(m, name, entry.Value)
		case *string:
			*target = asText(m, name, entry.Value)
		case *vm.Value:
			*target = entry.Value
		}
	}
}

func unknownOption(m *vm.VM, name string, known []string) {
	hint := m.DidYouMean(name, known)
	if hint == "" {
		hint = "; the options are " + strings.Join(known, ", ")
	}
	m.Fail("%s: unknown option %.60q%s", m.Running(), name, hint)
}
