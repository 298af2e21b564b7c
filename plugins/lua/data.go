package lua

import (
	"errors"
	"fmt"

	glua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// toData converts a Lua value to plain data. An empty table stays a table.
func toData(m *vm.VM, v vm.Value) (abi.Value, error) {
	left := abi.MaxDataBytes
	value, err := convert(m, v, 0, &left)
	if err != nil {
		return abi.Value{}, err
	}
	return value, value.Check()
}

// convert counts values in left: each takes at least a byte once encoded.
func convert(m *vm.VM, v vm.Value, depth int, left *int) (abi.Value, error) {
	const valueSteps = 8
	m.Charge(valueSteps)
	if *left--; *left < 0 {
		return abi.Value{}, fmt.Errorf("the data is larger than the limit of %d bytes", abi.MaxDataBytes)
	}
	switch v := v.(type) {
	case *glua.LNilType:
		return abi.Value{}, nil
	case vm.Bool:
		return abi.Bool(bool(v)), nil
	case vm.Number:
		return abi.Number(float64(v)), nil
	case vm.String:
		return abi.String(string(v)), nil
	}
	t := vm.AsTable(v)
	switch {
	case t == nil:
		return abi.Value{}, errors.New("a function is not plain data")
	case depth >= abi.MaxDataDepth:
		return abi.Value{}, fmt.Errorf("the data holds itself, or is nested deeper than the limit of %d", abi.MaxDataDepth)
	case t.HasObjectKeys() || len(t.List()) > 0 && len(t.Entries()) > 0:
		return abi.Value{}, errKeys
	}
	return convertTable(m, t, depth+1, left)
}

var errKeys = errors.New("plain data is a list with no holes, or a table whose keys are all strings")

func convertTable(m *vm.VM, t *vm.Table, depth int, left *int) (abi.Value, error) {
	var items []abi.Value
	for _, item := range t.List() {
		value, err := convert(m, item, depth, left)
		if err != nil {
			return value, err
		}
		items = append(items, value)
	}
	if items != nil {
		return abi.List(items...), nil
	}
	fields := map[string]abi.Value{}
	for _, entry := range t.Entries() {
		name, ok := entry.Key.(vm.String)
		if !ok {
			return abi.Value{}, errKeys
		}
		m.ChargeBytes(len(name))
		value, err := convert(m, entry.Value, depth, left)
		if err != nil {
			return value, err
		}
		fields[string(name)] = value
	}
	return abi.Table(fields), nil
}

func fromData(m *vm.VM, v abi.Value) vm.Value { return m.FromData(v) }

func textOrNil(text string) vm.Value {
	if text == "" {
		return glua.LNil
	}
	return vm.String(text)
}

// The keys of a point.
const keyX, keyY, keyZ = vm.String("x"), vm.String("y"), vm.String("z")

func newPoint(m *vm.VM, p geom.Vec3) *vm.Table {
	return m.Record([]vm.Value{keyX, keyY, keyZ}, vm.Box(p.X), vm.Box(p.Y), vm.Box(p.Z))
}

func newEntity(m *vm.VM, e *abi.Entity) vm.Value {
	if e.ID == 0 {
		return glua.LNil
	}
	goal := glua.LNil
	if e.HasGoal {
		goal = newPoint(m, e.Goal).Value()
	}
	return m.Record([]vm.Value{
		vm.String("distance"), vm.String("facing"), vm.String("goal"), vm.String("id"), vm.String("name"), vm.String("player"),
		vm.String("radius"), vm.String("seen"), keyX, keyY, keyZ,
	}, vm.Box(e.Distance), vm.Box(e.Facing), goal, vm.Box(float64(e.ID)), vm.String(e.Name), vm.Bool(e.Player),
		vm.Box(e.Radius), vm.Bool(e.Seen), vm.Box(e.Position.X), vm.Box(e.Position.Y), vm.Box(e.Position.Z)).Value()
}

func newEntities(m *vm.VM, entities []abi.Entity) vm.Value {
	list := m.NewTable(0)
	for i := range entities {
		m.Append(list, newEntity(m, &entities[i]))
	}
	return list.Value()
}
