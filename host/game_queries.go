package host

import (
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/perceptcore"
)

// PathQuery asks for a path among the doors and solid bodies as they are now.
type PathQuery struct {
	// NPC names the one whose size and keys count. With none, it is a person with no keys.
	NPC string
	// From may be nil for where the NPC is.
	From *geom.Vec3
	To   geom.Vec3
}

// FindPath searches at once, and changes nothing.
func (w *World) FindPath(query PathQuery) (navcore.Path, error) {
	walker, from := NPC{}.walker(), query.From
	if query.NPC != "" {
		b, err := w.bodies.FindNPC(query.NPC)
		if err != nil {
			return navcore.Path{}, err
		}
		walker = *w.space.Walker(b.Slot)
		if from == nil {
			from = new(w.bodies.Agent(b.Slot).Footing())
		}
		if w.space.Footprint(b.Slot) != nil {
			w.space.StepAside(b.Slot)
			defer w.space.StepBack(b.Slot)
		}
	}
	if from == nil {
		return navcore.Path{}, &FieldError{"from", "a path needs it, or an npc"}
	}
	if err := firstError(checkPoint("from", *from), checkPoint("to", query.To), w.space.CheckWalker(walker)); err != nil {
		return navcore.Path{}, err
	}
	defer w.space.Visit(&walker)()
	path := w.space.FindPath(w.space.OnGround(*from), w.space.OnGround(query.To), &walker, math.MaxInt32)
	path.Points, path.Leaps = slices.Clone(path.Points), slices.Clone(path.Leaps)
	return path, nil
}

// LineOfSight follows a ray between two points, heights and all, and says what stopped it. It changes nothing.
func (w *World) LineOfSight(from, to geom.Vec3) (perceptcore.Hit, error) {
	if err := firstError(checkPoint("from", from), checkPoint("to", to)); err != nil {
		return perceptcore.Hit{}, err
	}
	return w.space.Ray(from, to), nil
}
