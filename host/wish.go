package host

import (
	"iter"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// Wish is how an NPC wants a game with its own physics to move it. It is measured from the last
// [Place] while the game keeps sending those, and otherwise from the NPC's position.
type Wish struct {
	ID   abi.EntityID
	Name string
	// Velocity already steers round walls and others. It does not brake.
	Velocity geom.Vec3
	// Facing is where its turn will end, or the way that it walks.
	Facing float64
	// Goal is that of its move. With none it is where it means to stand.
	Goal geom.Vec3
	// Distance is how far it has to go before it stops, for the game to brake by.
	Distance float64
}

// Wishes yields the wish of every NPC, in order of id. Do not change the world during the loop.
func (w *World) Wishes() iter.Seq[Wish] {
	return func(yield func(Wish) bool) {
		for b := range w.bodies.All() {
			if b.Player {
				continue
			}
			wish := w.motion.Wish(b.Slot)
			if !yield(Wish{ID: b.ID, Name: b.Name, Velocity: wish.Velocity, Facing: wish.Facing, Goal: wish.Goal, Distance: wish.Distance}) {
				return
			}
		}
	}
}
