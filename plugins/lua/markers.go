package lua

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// A point takes 400 bytes as a table, which is too much where each of a crowd has
// its own path. So past keptMarkers, a path of up to lentPoints is only lent.
const (
	keptMarkers = 256
	lentPoints  = 16
)

// markerTables holds the read-only tables of paths, zones and posts. Making them is
// free, or a call would cost more just after a restore than in an unbroken run.
type markerTables struct {
	kept  map[*abi.Marker]catalogue
	loans [lentPoints + 1]loan // by the number of points
	calls uint64               // how many have begun
}

// loan is a path's tables, which a later call may fill with another path. A script
// cannot tell: only a memory carries a table from one call to the next, and tables
// that a memory has held are never filled again.
type loan struct {
	marker *abi.Marker
	tables catalogue
	call   uint64
}

// tables returns the tables of a marker, or nil for none.
func (c *markerTables) tables(m *vm.VM, marker *abi.Marker) catalogue {
	tables := c.kept[marker]
	switch {
	case tables != nil || marker == nil:
	case len(c.kept) >= keptMarkers && marker.Kind == abi.Path && len(marker.Points) <= lentPoints:
		tables = c.lend(m, marker)
	default:
		tables = catalogueMarker(m, marker)
		c.kept[marker] = tables
	}
	return tables
}

func (c *markerTables) lend(m *vm.VM, path *abi.Marker) catalogue {
	l := &c.loans[len(path.Points)]
	switch {
	case l.marker == path:
	case l.marker == nil:
		l.tables = catalogueMarker(m, path)
	case l.call == c.calls || slices.ContainsFunc(l.tables, (*vm.Table).EverHeld):
		c.kept[l.marker], l.tables = l.tables, catalogueMarker(m, path)
	default:
		root := markerRoot(path)
		l.tables[0].Refill(root)
		for i, p := range path.Points {
			l.tables[i+1].Refill(root, vm.Box(p.X), vm.Box(p.Y), vm.Box(p.Z))
		}
	}
	l.marker, l.call = path, c.calls
	return l.tables
}

func markerRoot(marker *abi.Marker) string { return marker.Kind.String() + ":" + marker.ID }

func catalogueMarker(m *vm.VM, marker *abi.Marker) (tables catalogue) {
	m.Uncharged(func() { tables = newCatalogue(markerRoot(marker), newMarker(m, marker)) })
	return tables
}

func newMarker(m *vm.VM, marker *abi.Marker) *vm.Table {
	if marker.Kind == abi.Path || len(marker.Points) == 0 {
		path := m.NewTable(0)
		for _, point := range marker.Points {
			m.Append(path, newPoint(m, point).Value())
		}
		return path
	}
	place := newPoint(m, marker.Points[0])
	if marker.Kind == abi.Zone {
		m.SetField(place, "radius", vm.Number(marker.Radius))
	} else {
		m.SetField(place, "facing", vm.Number(marker.Facing))
	}
	return place
}
