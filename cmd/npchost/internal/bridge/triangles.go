package bridge

import (
	"math"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/host"
)

// triangleList is a mesh as engines keep one: x, y and z for each vertex, and three indices for each triangle.
type triangleList struct {
	Vertices protocol.Numbers `json:"vertices"`
	Indices  protocol.Numbers `json:"indices"`
}

func (t *terrain) isMesh() bool { return t.Vertices != nil || t.Indices != nil || t.NavMesh != nil }

func (t *terrain) geometry() (_ *host.Geometry, err error) {
	err = refuseFields("with triangles; it is for a grid", []field{
		{"columns", t.Columns != 0}, {"rows", t.Rows != 0}, {"cell_size", t.CellSize != 0}, {"origin", t.Origin != geom.Vec3{}},
		{"heights", t.Heights != nil}, {"costs", t.Costs != nil}, {"cover", t.Cover != nil}, {"solid", t.Solid != ""}, {"opaque", t.Opaque != nil},
		{"water_level", t.WaterLevel != nil}, {"max_wade", t.MaxWade != nil}, {"climb_cost", t.ClimbCost != nil},
	})
	if err != nil {
		return nil, err
	}
	g := &host.Geometry{MaxSlope: rule(t.MaxSlope), MaxStep: rule(t.MaxStep), MaxDrop: rule(t.MaxDrop)}
	if t.MaxJump != nil {
		g.MaxJump = *t.MaxJump
	}
	if t.NavMesh == nil || len(t.Vertices)+len(t.Indices) > 0 {
		if g.Triangles, err = t.triangles("terrain"); err != nil {
			return nil, err
		}
	}
	if t.NavMesh == nil {
		return g, nil
	}
	if g.NavMesh, err = t.NavMesh.triangles("terrain.navmesh"); err != nil {
		return nil, err
	}
	return g, refuseFields(`with a "navmesh", since nothing is baked`, []field{
		{"max_slope", t.MaxSlope != nil}, {"max_drop", t.MaxDrop != nil}, {"max_jump", t.MaxJump != nil},
	})
}

type field struct {
	name    string
	isGiven bool
}

func refuseFields(why string, fields []field) error {
	for _, f := range fields {
		if f.isGiven {
			return protocol.BadMessage("terrain: %q means nothing %s", f.name, why)
		}
	}
	return nil
}

func (l *triangleList) triangles(name string) ([]geom.Triangle, error) {
	switch {
	case len(l.Vertices) == 0 || len(l.Vertices)%3 != 0:
		return nil, protocol.BadMessage(`%s: "vertices" has %d numbers, but it needs three for each vertex: x, y and z`, name, len(l.Vertices))
	case len(l.Indices) == 0 || len(l.Indices)%3 != 0:
		return nil, protocol.BadMessage(`%s: "indices" has %d numbers, but it needs three for each triangle`, name, len(l.Indices))
	}
	triangles, vertices := make([]geom.Triangle, len(l.Indices)/3), len(l.Vertices)/3
	for i, index := range l.Indices {
		if index < 0 || index >= float64(vertices) || index != math.Trunc(index) {
			return nil, protocol.BadMessage(`%s: "indices" has %g at place %d, but the vertices are numbered from 0 to %d`, name, index, i, vertices-1)
		}
		v := l.Vertices[3*int(index):]
		triangles[i/3][i%3] = geom.Vec3{X: v[0], Y: v[1], Z: v[2]}
	}
	return triangles, nil
}
