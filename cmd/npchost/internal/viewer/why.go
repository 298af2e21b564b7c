package viewer

import (
	"fmt"
	"math"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/perceptcore"
)

// whyUnseen names what stopped the ray, and then each other test of sight that fails.
func whyUnseen(world *host.World, eye, target host.Body, s perceptcore.Sighting) string {
	if !s.Hit.Blocked || s.Hit.By == perceptcore.ByNothing {
		return s.String()
	}
	at := flatten(s.Hit.At)
	why := fmt.Sprintf("blocked by %s at (%g, %g)", obstacleOf(world, eye, target, s), at[0], at[2])
	if s.HasHeight {
		why += fmt.Sprintf(", height %g", at[1])
	}
	if s.Verdict != perceptcore.Hidden {
		s.Hit = perceptcore.Hit{}
		why += "; " + s.String()
	}
	return why
}

func obstacleOf(world *host.World, eye, target host.Body, s perceptcore.Sighting) string {
	switch by := s.Hit.By; {
	case by == perceptcore.ByGround && s.HasHeight:
		return "the floor"
	case by == perceptcore.ByCover:
		return "low cover"
	case by == perceptcore.ByWall && isSmoke(world.Level(), s.Hit.At, target.Position.Sub(eye.Position)):
		return "smoke"
	case by != perceptcore.ByBlocker:
		return "the " + by.String()
	}
	switch door := doorAt(world, s.Hit.At); {
	case door.ID == "":
		return "a door or an obstacle"
	case door.Passable:
		return fmt.Sprintf("the smoke %q", door.ID)
	case door.Obstacle:
		return fmt.Sprintf("the obstacle %q", door.ID)
	default:
		return fmt.Sprintf("the door %q", door.ID)
	}
}

// isSmoke reports whether the cell that a ray has entered at a point stops only sight.
func isSmoke(level *host.Level, at, direction geom.Vec3) bool {
	if level.Grid() == nil {
		return false
	}
	const inward = 1e-6
	layout := level.Layout()
	column := int(math.Floor((at.X-layout.Origin.X)/layout.CellSize + math.Copysign(inward, direction.X)))
	row := int(math.Floor((at.Z-layout.Origin.Z)/layout.CellSize + math.Copysign(inward, direction.Z)))
	if column < 0 || row < 0 || column >= layout.Columns || row >= layout.Rows {
		return false
	}
	cell := level.Cell(column, row)
	return cell.Opaque && !cell.Solid
}

// doorAt returns the door that a ray has met at a point, or zero.
func doorAt(world *host.World, p geom.Vec3) (met host.Door) {
	const slack = 1e-3
	level, highest := world.Level(), math.Inf(-1)
	for _, door := range world.Doors() {
		if door.Open || door.Transparent && door.Cover == 0 {
			continue
		}
		layout, base := level.Layout(), min(door.From.Y, door.To.Y)
		spans := func(at, a, b, origin float64) bool {
			low, high := min(a, b)-origin, max(a, b)-origin
			if side := layout.CellSize; level.Grid() != nil { // there a door fills whole cells
				low, high = math.Floor(low/side)*side, math.Ceil(high/side)*side
			}
			return at-origin >= low-slack && at-origin <= high+slack
		}
		if !spans(p.X, door.From.X, door.To.X, layout.Origin.X) || !spans(p.Z, door.From.Z, door.To.Z, layout.Origin.Z) {
			continue
		}
		// Of doors on several floors, it is the highest that stands below the point.
		if math.Abs(door.From.Y-door.To.Y) <= 1 || level.Grid() != nil {
			base = level.OnGround(door.From.Lerp(door.To, 0.5)).Y
		}
		if (base <= p.Y+slack || level.Grid() != nil) && base > highest {
			met, highest = door, base
		}
	}
	return met
}
