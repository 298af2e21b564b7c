package level

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
)

// addGeometry adds the keys that say where an object is.
func (m *importer) addGeometry(keys map[string]any, c *claim) {
	switch {
	case c.isDoor():
		box := boundsOf(c.outline)
		keys["from"], keys["to"] = m.pointKey(box.low), m.pointKey(box.high)
	case c.numbered:
		delete(keys, "index")
	case c.kind == "path":
		keys["points"] = m.pointsKey(c.outline)
	case c.kind == "zone":
		delete(keys, "centre")
		keys["center"] = m.pointKey(c.middle())
		if _, given := keys["radius"].(float64); !given && len(c.outline) > 1 {
			keys["radius"] = m.metres(c.innerRadius())
		}
	default:
		keys["at"] = m.pointKey(c.middle())
		if c.kind == "npc" && keys["count"] != nil && keys["zone"] != nil {
			delete(keys, "at") // the group is scattered in its zone
		}
		if facing, given := c.facing(); given {
			keys["facing"] = facing
		}
	}
}

// metres rounds away what turning and scaling leave in the last digits.
func (m *importer) metres(cells float64) float64 {
	const precision = 1e9
	return math.Round(cells*cmp.Or(m.options.CellSize, 1)*precision)/precision + 0
}

func (m *importer) pointKey(p geom.Vec3) []any { return []any{m.metres(p.X), m.metres(p.Z)} }

// pointsKey leaves out a last point that only closes the loop, as a path is one anyway.
func (m *importer) pointsKey(points []geom.Vec3) (key []any) {
	if last := len(points) - 1; last > 1 && points[last] == points[0] {
		points = points[:last]
	}
	for _, p := range points {
		key = append(key, m.pointKey(p))
	}
	return key
}

func (c *claim) middle() geom.Vec3 {
	box := boundsOf(c.outline)
	return geom.XZ(blend(box.low.X, box.high.X, 0.5), blend(box.low.Z, box.high.Z, 0.5))
}

// innerRadius is that of the largest circle in a rectangle, an ellipse or a capsule.
// Each quarter of the outline ends at a side, which a round shape shrinks to a point.
func (c *claim) innerRadius() float64 {
	middle, radius, quarter := c.middle(), math.Inf(1), len(c.outline)/4
	for end := quarter; end <= len(c.outline); end += quarter {
		side := c.outline[end-1].Add(c.outline[end%len(c.outline)])
		radius = min(radius, middle.Distance(geom.XZ(float64(side.X/2), float64(side.Z/2))))
	}
	return radius
}

// facing reads a direction's name from the property, or else the rotation.
func (c *claim) facing() (degrees float64, given bool) {
	switch value := c.Properties.Get("facing").(type) {
	case nil:
		return geom.WrapDegrees(c.Rotation), c.Rotation != 0
	case string:
		names := []string{"right", "down", "left", "up", "east", "south", "west", "north"}
		place := slices.IndexFunc(names, func(name string) bool { return sameName(name, value) })
		return float64(place % 4 * 90), place >= 0
	}
	return 0, false
}

// readNumber takes a point's place in its path from an "index" property, or else
// from the end of a name such as "wall 2".
func (c *claim) readNumber() {
	if index, ok := c.Properties.Get("index").(float64); ok && c.name != "" && index == math.Trunc(index) && math.Abs(index) < 1e9 {
		c.numbered, c.number = true, int(index)
		return
	}
	stem := strings.TrimRight(c.name, "0123456789")
	number, err := strconv.Atoi(c.name[len(stem):])
	if stem = strings.TrimRight(stem, " -_.#:"); err == nil && stem != "" {
		c.numbered, c.number, c.name = true, number, stem
	}
}

// joinPoints puts a path's numbered points in order. They count from 0 or from 1.
func (m *importer) joinPoints(points []*claim) ([]any, error) {
	points = slices.Clone(points)
	slices.SortStableFunc(points, func(a, b *claim) int { return cmp.Compare(a.number, b.number) })
	first := min(max(points[0].number, 0), 1)
	places := make([]geom.Vec3, len(points))
	for i, c := range points {
		switch {
		case i > 0 && c.number == points[i-1].number:
			return nil, diag.Errorf(m.File, c.Line, "path %.80q has point %d twice; the other is on line %d", c.name, c.number, points[i-1].Line)
		case c.number != first+i:
			return nil, diag.Errorf(m.File, c.Line, "path %.80q has a point %d but no point %d", c.name, c.number, first+i)
		}
		places[i] = c.middle()
	}
	return m.pointsKey(places), nil
}
