package vm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// A point takes 400 bytes as a table, which is too much where each of a crowd has its
// own path. So a marker and its points are packed: to a script they are read-only
// tables, but each is only a reference to the host's marker, and two are the same
// table when they refer to the same thing. Reading a field or a length needs no more.
// For anything else, [AsTable] unpacks one into a table that stands for it.
type (
	packedMarker struct{ *abi.Marker }
	packedPoint  struct {
		path  *abi.Marker
		index int
	}
)

// mostPacked bounds the work of unpacking, which is not charged for. A longer path
// is a table of packed points.
const mostPacked = 16

func (packedMarker) String() string       { return "table" }
func (packedMarker) Type() lua.LValueType { return lua.LTTable }
func (packedPoint) String() string        { return "table" }
func (packedPoint) Type() lua.LValueType  { return lua.LTTable }

// Marker returns the read-only table of a path, a zone or a post. It is free, or a
// call would cost more just after a restore than in an unbroken run.
func (m *VM) Marker(marker *abi.Marker) Value {
	packed := packedMarker{marker}
	if packed.length() <= mostPacked {
		return packed
	}
	path := m.longPaths[marker]
	if path == nil {
		path = &Table{list: packed.points(), access: readOnly, rare: &rare{marker: marker}}
		path.native.Metatable = m.dispatch
		m.longPaths[marker] = path
	}
	return path.Value()
}

// MarkerOf returns the marker that a value is, with 0, or is a point of, with the
// point's number from 1. For any other value it returns nil.
func MarkerOf(v Value) (marker *abi.Marker, point int) {
	switch v := v.(type) {
	case packedMarker:
		return v.Marker, 0
	case packedPoint:
		return v.path, v.index + 1
	}
	if t := plainTable(v); t != nil && t.rare != nil {
		return t.rare.marker, 0
	}
	return nil, 0
}

// PackedPlace returns where a path's point, a zone or a post is.
func PackedPlace(v Value) (geom.Vec3, bool) {
	switch v := v.(type) {
	case packedPoint:
		return v.path.Points[v.index], true
	case packedMarker:
		if v.Kind != abi.Path && len(v.Points) > 0 {
			return v.Points[0], true
		}
	}
	return geom.Vec3{}, false
}

func isPacked(v Value) bool {
	switch v.(type) {
	case packedMarker, packedPoint:
		return true
	}
	return false
}

func (p packedMarker) length() int {
	if p.Kind != abi.Path {
		return 0
	}
	return len(p.Points)
}

func (p packedMarker) points() []Value {
	points := make([]Value, p.length())
	for i := range points {
		points[i] = packedPoint{p.Marker, i}
	}
	return points
}

func packedLength(v Value) int {
	if marker, ok := v.(packedMarker); ok {
		return marker.length()
	}
	return 0
}

// packedItem returns a point of a path, counted from 1, or nil.
func (m *VM) packedItem(v Value, i int) Value {
	if i < 1 || i > packedLength(v) {
		return lua.LNil
	}
	point, recent := packedPoint{v.(packedMarker).Marker, i - 1}, &m.recentPoints[i-1]
	if *recent != point {
		*recent = point
	}
	return *recent
}

func (m *VM) packedGet(v, key Value) Value {
	if n, ok := key.(Number); ok && n >= 1 && n <= mostPacked && n == Number(int(n)) {
		return m.packedItem(v, int(n))
	}
	name, _ := key.(String)
	value := packedField(v, name)
	if marker, ok := v.(packedMarker); ok && marker.Kind == abi.Post && IsNil(value) {
		return m.postField(marker.Marker, name)
	}
	return value
}

func packedField(v Value, name String) Value {
	place, isPlace := PackedPlace(v)
	marker, isMarker := v.(packedMarker)
	switch {
	case !isPlace:
	case name == "x":
		return Box(place.X)
	case name == "y":
		return Box(place.Y)
	case name == "z":
		return Box(place.Z)
	case name == "radius" && isMarker && marker.Kind == abi.Zone:
		return Box(marker.Radius)
	case name == "facing" && isMarker && marker.Kind == abi.Post:
		return Box(marker.Facing)
	}
	return lua.LNil
}

// unpack returns a table that only Go may use. Its Value is the packed one.
func unpack(v Value) *Table {
	all := &struct {
		table Table
		rare  rare
		room  [4]Entry
	}{rare: rare{packed: v}}
	t := &all.table
	t.access, t.rare, t.entries = unpacked, &all.rare, all.room[:0]
	if marker, ok := v.(packedMarker); ok {
		t.list = marker.points()
	}
	for _, key := range [...]Value{String("facing"), String("radius"), String("x"), String("y"), String("z")} {
		if value := packedField(v, key.(String)); !IsNil(value) {
			t.entries = append(t.entries, Entry{key, value})
		}
	}
	return t
}
