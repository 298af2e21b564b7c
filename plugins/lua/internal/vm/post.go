package vm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
)

// postField returns a field that a post has beyond its place. These are read by name only, so a
// memory that holds a post is saved the same however many of its places are free.
func (m *VM) postField(post *abi.Marker, name String) Value {
	switch name {
	case "id":
		return String(post.ID)
	case "capacity":
		return Box(float64(post.Capacity))
	case "free":
		return Box(float64(post.Free))
	case "data":
		return m.FromData(post.Data)
	case "tags":
		tags := m.NewTable(0)
		for _, tag := range post.Tags {
			m.Append(tags, String(tag))
		}
		return tags.Value()
	}
	return lua.LNil
}

// FromData converts plain data to a Lua value.
func (m *VM) FromData(v abi.Value) Value {
	switch v.Kind() {
	case abi.BoolKind:
		return Bool(v.Bool())
	case abi.NumberKind:
		return Box(v.Number())
	case abi.StringKind:
		return String(v.Text())
	case abi.ListKind:
		t := m.NewTable(0)
		for i := range v.Len() {
			m.SetAt(t, i+1, m.FromData(v.Index(i)))
		}
		return t.Value()
	case abi.TableKind:
		return m.tableOf(v).Value()
	}
	return lua.LNil
}
