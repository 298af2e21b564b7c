package viewer

import (
	"context"
	"encoding/binary"
	"errors"
	"math"

	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/cmd/npchost/internal/viewer/floorplan"
	"github.com/npchost/npchost/host"
)

// building is a level of triangles, with the floors that have been drawn so far.
type building struct {
	*floorplan.Building
	level *host.Level
	drawn map[int]*floorReply
}

type floorReply struct {
	// Its heights have two bytes each, low byte first, and run to 65535.
	terrain
	// Walls has the x and z of both ends of each line, and Polygons those of each corner.
	Walls    []float64   `json:"walls,omitzero"`
	Polygons [][]float64 `json:"polygons,omitzero"`
}

// building returns nil for a grid. Starting again on the same level draws nothing anew.
func (v *Viewer) building() (*building, error) {
	level := v.run.origin.Config().Level
	geometry := level.Geometry()
	if geometry == nil {
		return nil, nil
	}
	if v.surveyed == nil || !v.surveyed.level.Equal(level) {
		ground, err := level.Mesh(host.NPC{}.Size())
		if err != nil {
			return nil, err
		}
		triangles := geometry.Triangles
		if len(triangles) == 0 {
			triangles = geometry.NavMesh
		}
		v.surveyed = &building{floorplan.Survey(triangles, ground), level, map[int]*floorReply{}}
	}
	return v.surveyed, nil
}

func (v *Viewer) floor(_ context.Context, request protocol.Request) (any, error) {
	var message struct {
		protocol.Header
		Index int `json:"index"`
	}
	if err := request.Decode(&message); err != nil {
		return nil, err
	}
	b, err := v.building()
	if err != nil {
		return nil, err
	}
	if b == nil || message.Index < 0 || message.Index >= len(b.Floors) {
		return nil, errors.New("the level has no such floor")
	}
	if b.drawn[message.Index] == nil {
		b.drawn[message.Index] = floorOf(b.Draw(message.Index))
	}
	return b.drawn[message.Index], nil
}

func floorOf(d *floorplan.Drawing) *floorReply {
	bits := [...]byte{
		floorplan.Nothing: cellNothing, floorplan.Elsewhere: cellElsewhere,
		floorplan.Wall: cellSolid | cellOpaque, floorplan.FarWall: cellSolid | cellOpaque | cellElsewhere,
	}
	f := &floorReply{terrain: terrain{Cells: make([]byte, len(d.Kinds))}}
	lowest, highest := math.Inf(1), math.Inf(-1)
	for i, kind := range d.Kinds {
		if f.Cells[i] = bits[kind]; !math.IsInf(d.Heights[i], 0) {
			lowest, highest = min(lowest, d.Heights[i]), max(highest, d.Heights[i])
		}
	}
	if lowest <= highest {
		f.Lowest, f.Highest = lowest, highest
	}
	f.Highest++ // so that level ground has a range too
	for _, y := range d.Heights {
		f.Heights = binary.LittleEndian.AppendUint16(f.Heights, uint16(math.Round(max(y-f.Lowest, 0)/(f.Highest-f.Lowest)*math.MaxUint16)))
	}
	for _, wall := range d.Walls {
		f.Walls = append(f.Walls, fromAbove(wall[:]...)...)
	}
	for _, outline := range d.Polygons {
		f.Polygons = append(f.Polygons, fromAbove(outline...))
	}
	return f
}
