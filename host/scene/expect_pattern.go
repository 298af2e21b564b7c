package scene

import (
	"fmt"
	"strconv"

	"github.com/npchost/npchost/abi"
)

// project returns the parts of a value that a pattern speaks of, so the value contains the
// pattern exactly if that equals it. A list must have the same length. An empty list stands
// for an empty table too, since Lua cannot tell them apart.
func project(value, pattern abi.Value) abi.Value {
	switch kind := value.Kind(); {
	case pattern.IsNil():
		return abi.Value{}
	case kind != abi.ListKind && kind != abi.TableKind:
		if kind == abi.NumberKind && value.Number() == 0 {
			return abi.Number(0) // and not -0
		}
		return value
	case value.Len() == 0:
		return abi.Table(nil)
	case kind != pattern.Kind() || pattern.Len() == 0 || kind == abi.ListKind && value.Len() != pattern.Len():
		return value
	case kind == abi.ListKind:
		items := make([]abi.Value, pattern.Len())
		for i := range items {
			items[i] = project(value.Index(i), pattern.Index(i))
		}
		return abi.List(items...)
	}
	fields := map[string]abi.Value{}
	for key, part := range pattern.Fields() {
		fields[key] = project(value.Get(key), part)
	}
	return abi.Table(fields)
}

// shapeOf is the same for patterns that project alike.
func shapeOf(pattern abi.Value) string {
	var parts []string
	for key, part := range pattern.Fields() {
		parts = append(parts, strconv.Quote(key), shapeOf(part))
	}
	for i := 0; pattern.Kind() == abi.ListKind && i < pattern.Len(); i++ {
		parts = append(parts, shapeOf(pattern.Index(i)))
	}
	return fmt.Sprintf("%d%v", pattern.Kind(), parts)
}

// brief is a value for a message.
func brief(value abi.Value) string { return fmt.Sprintf("%.200s", value) }
