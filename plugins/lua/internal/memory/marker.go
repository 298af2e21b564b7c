package memory

import (
	"strconv"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// markerPath is the path of a marker's point, counted from 1, or of the whole for 0.
func markerPath(point int) uint64 {
	whole := pathOf(0, "")
	if point == 0 {
		return whole
	}
	return pathOf(whole, strconv.Itoa(point))
}

// referToMarker describes a marker or a point of one, with about the bytes of its copy.
func referToMarker(v vm.Value) (r Reference, copyBytes int, ok bool) {
	const pointBytes = vm.TableBytes + 4*vm.EntryBytes
	marker, point := vm.MarkerOf(v)
	if marker == nil {
		return r, 0, false
	}
	copyBytes = pointBytes + len(marker.ID)
	if point == 0 {
		copyBytes *= len(marker.Points)
	}
	return Reference{Root: marker.Kind.String() + ":" + marker.ID, Path: markerPath(point)}, copyBytes, true
}

// Marker returns the marker that the constant is part of, if it is.
func (r *Reference) Marker() (kind abi.MarkerKind, id string, ok bool) {
	kindName, id, _ := strings.Cut(r.Root, ":")
	for kind := abi.Path; kind <= abi.Post; kind++ {
		if kind.String() == kindName && abi.CheckName(id) == nil && !r.is(flagFunction) {
			return kind, id, true
		}
	}
	return 0, "", false
}

// FindInMarker returns the marker, or the point of it, that is wanted, or nil. A point
// is the one at the same place, or failing that the one with the same number.
func FindInMarker(m *vm.VM, marker *abi.Marker, w *Wanted) vm.Value {
	switch {
	case marker == nil:
		return nil
	case w.Path == markerPath(0):
		return m.Marker(marker)
	case marker.Kind != abi.Path:
		return nil
	}
	found := -1
	for i, point := range marker.Points {
		samePlace := w.Copy != nil && point == placeOf(w.Copy)
		if samePlace && (found < 0 || markerPath(i+1) == w.Path) {
			found = i
		}
	}
	for i := 0; found < 0 && i < len(marker.Points); i++ {
		if markerPath(i+1) == w.Path {
			found = i
		}
	}
	if found < 0 {
		return nil
	}
	return vm.AsTable(m.Marker(marker)).At(found + 1)
}

func placeOf(t *vm.Table) geom.Vec3 {
	x, _ := t.Field("x").(vm.Number)
	y, _ := t.Field("y").(vm.Number)
	z, _ := t.Field("z").(vm.Number)
	return geom.Vec3{X: float64(x), Y: float64(y), Z: float64(z)}
}
