package viewer

import (
	"fmt"
	"math"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/perceptcore"
)

// whyUnseen says which test of sight failed, or names what stopped the ray.
func whyUnseen(world *host.World, s perceptcore.Sighting) string {
	if !s.Hit.Blocked || s.Hit.By == perceptcore.ByNothing {
		return s.String()
	}
	what := s.Hit.By.String()
	if s.Hit.By == perceptcore.ByGround && s.HasHeight {
		what = "floor"
	} else if s.Hit.By == perceptcore.ByBlocker {
		if id := doorAt(world, s.Hit.At); id != "" {
			what = fmt.Sprintf("door %q", id)
		}
	}
	at := flatten(s.Hit.At)
	why := fmt.Sprintf("blocked by the %s at (%g, %g)", what, at[0], at[2])
	if s.HasHeight {
		why += fmt.Sprintf(", height %g", at[1])
	}
	return why
}

// doorAt returns the id of the door that a ray has met at a point, or "" if it met a solid body.
func doorAt(world *host.World, p geom.Vec3) (id string) {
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
			id, highest = door.ID, base
		}
	}
	return id
}
