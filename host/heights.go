package host

import (
	"slices"

	"github.com/npchost/npchost/abi/geom"
)

// withHeight puts a field's point on the one floor of a mesh there, if it came with no height.
func (l *Level) withHeight(field string, p *geom.Vec3, noHeight bool) error {
	if !noHeight || l.meshes == nil || p == nil {
		return nil
	}
	var err error
	*p, err = l.OnOnlyFloor(*p)
	return inField(field, err)
}

// playerWithHeights also copies the script and its points, which the game may go on to change.
func (l *Level) playerWithHeights(p *Player) error {
	p.Script = slices.Clone(p.Script)
	for i := range p.Script {
		step := &p.Script[i]
		for _, point := range []**geom.Vec3{&step.MoveTo, &step.Teleport} {
			if *point != nil {
				*point = new(**point)
			}
			if err := l.withHeight("script", *point, step.NoHeight); err != nil {
				return err
			}
		}
	}
	return l.withHeight("at", &p.At, p.NoHeight)
}

// DoorOnOnlyFloor is [Level.OnOnlyFloor] for a door. It looks under the middle, since corners often lie in walls.
func (l *Level) DoorOnOnlyFloor(d Door) (Door, error) {
	if d.NoHeight = false; l.meshes == nil {
		return d, nil
	}
	middle, err := l.OnOnlyFloor(d.From.Lerp(d.To, 0.5))
	d.From.Y, d.To.Y = middle.Y, middle.Y
	return d, err
}
