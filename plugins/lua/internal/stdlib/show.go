package stdlib

import (
	"slices"
	"strconv"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// LineWithContents is [Line], but writes out each table that has no __tostring, as far as a log has room.
func LineWithContents(m *vm.VM, first int) string {
	return join(m, first, func(line *builder, v vm.Value) { (&shower{builder: line}).show(v) })
}

type shower struct {
	*builder
	open []vm.Value
}

func (s *shower) show(v vm.Value) {
	const deepest = 8
	t := vm.AsTable(v)
	text, isText := v.(vm.String)
	switch {
	case isText && len(s.open) > 0:
		s.add(strconv.Quote(string(text[:min(len(text), abi.MaxTextBytes)])))
	case t == nil || !vm.IsNil(s.m.Metamethod(v, "__tostring")):
		addValue(s.builder, v)
	case len(s.open) == deepest || slices.Contains(s.open, v):
		s.add("{...}")
	default:
		s.open = append(s.open, v)
		s.showFields(t)
		s.open = s.open[:len(s.open)-1]
	}
}

func (s *shower) showFields(t *vm.Table) {
	const fieldSteps = 4
	// A __tostring may change the table, so the fields are taken first. No more than these fit.
	var fields []vm.Entry
	for key, value := range t.All() {
		if len(fields) > abi.MaxTextBytes/3 {
			break
		}
		s.m.Charge(1)
		fields = append(fields, vm.Entry{Key: key, Value: value})
	}
	if len(fields) == 0 {
		s.add("{}")
		return
	}
	listed, before := len(t.List()), "{ "
	for i, field := range fields {
		if len(s.bytes) > abi.MaxTextBytes {
			return
		}
		s.m.Charge(fieldSteps)
		s.add(before)
		if i >= listed {
			s.showKey(field.Key)
		}
		s.show(field.Value)
		before = ", "
	}
	s.add(" }")
}

func (s *shower) showKey(key vm.Value) {
	if name, isPlain := strings.CutPrefix(vm.KeyText(key), "."); isPlain {
		s.add(name + " = ")
		return
	}
	s.add("[")
	s.show(key)
	s.add("] = ")
}
