package mesh

import (
	"errors"
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
)

// Mesh is a plan made ready for searching. It never changes, so worlds on any goroutine
// can share it.
type Mesh struct {
	polygons []polygon
	buckets  buckets
	links    []link
	// joins lists the polygons that share a side.
	joins [][2]int32
	// bare has one cell for each polygon.
	bare Ground
	// islands labels the polygons that any way joins, in either direction.
	islands   []int32
	landmarks []potentials
}

// polygon is the part of a piece of ground that no door changes.
type polygon struct {
	extent
	outline outline
	// lowest and highest bound its heights.
	lowest, highest float64
	patch           *patch
	y               float64
	slope           Point
	links           []int32 // that start on it
}

type patch struct {
	Patch
	heights []int32
}

// height also serves points a little outside the polygon.
func (p *polygon) height(at Point) float64 {
	if p.lowest == p.highest {
		return p.lowest
	}
	if p.patch == nil {
		return p.y + p.slope.dot(at.minus(p.outline[0]))
	}
	return p.patch.height(at)
}

func (p *patch) place(at Point) (column, row int, rest Point) {
	at = at.minus(p.Origin).times(1 / PatchSpacing)
	at = Point{clamp(at.X, 0, float64(p.Columns-1)), clamp(at.Z, 0, float64(p.Rows-1))}
	column, row = min(int(at.X), int(p.Columns-2)), min(int(at.Z), int(p.Rows-2))
	return column, row, at.minus(Point{float64(column), float64(row)})
}

func (p *patch) height(at Point) float64 {
	column, row, t := p.place(at)
	near := p.heights[row*int(p.Columns)+column:]
	far := near[p.Columns:]
	mix := func(a, b, t float64) float64 { return a + float64((b-a)*t) }
	return mix(mix(float64(near[0]), float64(near[1]), t.X), mix(float64(far[0]), float64(far[1]), t.X), t.Z) / 1000
}

// New joins a plan's polygons, and adds links. A link with an end off the mesh is left out.
func New(plan *Plan, links []navcore.Link) (*Mesh, error) {
	if err := plan.validate(); err != nil {
		return nil, err
	}
	m := &Mesh{polygons: polygonsOf(plan)}
	m.bare = Ground{mesh: m, seam: plan.Seam, cells: make([]cell, len(m.polygons))}
	for i := range m.polygons {
		m.bare.cells[i] = cell{extent: m.polygons[i].extent, outline: m.polygons[i].outline, polygon: int32(i)}
	}
	if !m.buckets.fill(m.polygons) || !m.sewAll() {
		return nil, errors.New("too many of the navigation mesh's polygons lie over each other")
	}
	m.attach(plan.Ledges, links)
	m.bare.label()
	m.labelIslands()
	m.placeLandmarks()
	return m, nil
}

func polygonsOf(plan *Plan) []polygon {
	patches, heights := make([]patch, len(plan.Patches)), plan.Heights
	ranges := make([][2]float64, len(patches))
	for i, p := range plan.Patches {
		count := int(p.Columns) * int(p.Rows)
		patches[i], heights = patch{p, heights[:count]}, heights[count:]
		ranges[i] = [2]float64{float64(slices.Min(patches[i].heights)) / 1000, float64(slices.Max(patches[i].heights)) / 1000}
	}
	polygons, corners := make([]polygon, len(plan.Polygons)), plan.Corners
	for i, given := range plan.Polygons {
		p := &polygons[i]
		p.outline, corners = corners[:given.Corners], corners[given.Corners:]
		p.extent, p.y, p.slope = extentOf(p.outline...), given.Y, given.Slope
		if given.Patch > 0 {
			p.patch, p.lowest, p.highest = &patches[given.Patch-1], ranges[given.Patch-1][0], ranges[given.Patch-1][1]
			continue
		}
		p.lowest, p.highest = math.Inf(1), math.Inf(-1)
		for _, corner := range p.outline {
			y := p.y + p.slope.dot(corner.minus(p.outline[0]))
			p.lowest, p.highest = min(p.lowest, y), max(p.highest, y)
		}
	}
	return polygons
}

// sewAll finds each polygon's neighbours, and reports whether that took a sane amount of work.
func (m *Mesh) sewAll() bool {
	var near []int32
	var s sewer
	work := 0
	for i := range m.polygons {
		near = m.near(near[:0], m.polygons[i].grown(stitch))
		for _, other := range near {
			work += len(m.polygons[i].outline) * len(m.polygons[other].outline)
		}
		if work > 1<<26+1024*len(m.polygons)/2 {
			return false
		}
		s.sew(&m.bare, int32(i), near)
		for _, through := range m.bare.cells[i].gates {
			if through.to < int32(i) {
				m.joins = append(m.joins, [2]int32{through.to, int32(i)})
			}
		}
	}
	return true
}

// near appends the polygons whose extents overlap an area, each once and in order.
func (m *Mesh) near(dst []int32, area extent) []int32 {
	first := len(dst)
	for list := range m.buckets.within(area) {
		for _, id := range list {
			if m.polygons[id].overlaps(&area) {
				dst = append(dst, id)
			}
		}
	}
	slices.Sort(dst[first:])
	return dst[:first+len(slices.Compact(dst[first:]))]
}

// Len returns the number of polygons.
func (m *Mesh) Len() int { return len(m.polygons) }

// Outline returns a polygon's corners, with their heights.
func (m *Mesh) Outline(index int) []geom.Vec3 {
	p := &m.polygons[index]
	corners := make([]geom.Vec3, len(p.outline))
	for i, corner := range p.outline {
		corners[i] = corner.at(p.height(corner))
	}
	return corners
}

// Island is ground that no way joins to any other, in either direction.
type Island struct {
	Area float64
	// At is a point of its largest polygon.
	At      geom.Vec3
	largest float64
}

// Islands returns them all, as [Mesh.IslandAt] numbers them.
func (m *Mesh) Islands() []Island {
	var islands []Island
	for i := range m.polygons {
		if int(m.islands[i]) == len(islands) {
			islands = append(islands, Island{})
		}
		p, island := &m.polygons[i], &islands[m.islands[i]]
		area := p.outline.area()
		island.Area += area
		if middle := p.outline.middle(); area > island.largest {
			island.At, island.largest = middle.at(p.height(middle)), area
		}
	}
	return islands
}

// IslandAt returns the number of the island at or beside a point, or -1.
func (m *Mesh) IslandAt(p geom.Vec3) int {
	if at, found := m.bare.nearest(p, NearestReach, nil); found {
		return int(m.islands[at.cell])
	}
	return -1
}
