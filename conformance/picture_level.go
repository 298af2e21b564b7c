package conformance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/navcore/mesh"
)

// drawLevel draws the part of a level that is in a frame.
func (p *picture) drawLevel(level *host.Level, frame geom.Rect) {
	for _, link := range level.Links() {
		p.Links += fmt.Sprintf("M%.2f %.2fL%.2f %.2f", link.From.X, link.From.Z, link.To.X, link.To.Z)
	}
	if ground, err := level.Mesh(host.NPC{}.Size()); err == nil {
		p.drawMesh(ground, frame)
		return
	}
	layout := level.Layout()
	span, half := layout.Footprint(frame), geom.XZ(layout.CellSize, layout.CellSize).Scale(0.5)
	for row := span.MinRow; row < span.MaxRow; row++ {
		for column := span.MinColumn; column < span.MaxColumn; column++ {
			center := layout.Center(column, row)
			p.drawBlock(level.Cell(column, row), center.Sub(half), center.Add(half))
		}
	}
}

// drawMesh counts a polygon as upstairs if there is ground under its middle.
func (p *picture) drawMesh(ground *mesh.Mesh, frame geom.Rect) {
	const storey = 1
	var lowest, upper strings.Builder
	for i := range ground.Len() {
		corners := ground.Outline(i)
		var box bounds
		var middle geom.Vec3
		for _, corner := range corners {
			box.add(corner)
			middle = middle.Add(corner.Scale(1 / float64(len(corners))))
		}
		if box.high.X < frame.From.X || box.high.Z < frame.From.Z || box.low.X > frame.To.X || box.low.Z > frame.To.Z {
			continue
		}
		layer := &lowest
		if slices.ContainsFunc(ground.Floors(middle, 0), func(floor geom.Vec3) bool { return floor.Y < middle.Y-storey }) {
			layer = &upper
		}
		layer.WriteString("M")
		for _, corner := range corners {
			fmt.Fprintf(layer, "%.2f %.2f ", corner.X, corner.Z)
		}
		layer.WriteString("z")
	}
	p.Ground, p.Upstairs = lowest.String(), upper.String()
}
