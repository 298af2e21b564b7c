package space

import (
	"fmt"

	"github.com/npchost/npchost/host/internal/bodies"
)

// Walker is all that decides where a body can go.
type Walker struct {
	Radius, Headroom float64
	// Keys has a bit for each kind of locked door that it can open.
	Keys uint64
	// Drops lets it go down a ledge that it cannot climb again.
	Drops bool
}

// NewWalker returns a walker of a person's height, with no keys, that takes drops.
func NewWalker(radius float64) Walker { return Walker{Radius: radius, Headroom: 1.8, Drops: true} }

// MaxClasses is how many classes of walker a world may have. A terrain may need its own
// regions and search tables for each.
const MaxClasses = 32

// CheckWalker refuses a walker whose class would be one too many.
func (s *Space) CheckWalker(w Walker) error {
	if len(s.classes) >= MaxClasses && s.classes[s.ClassOf(w)] == 0 {
		return fmt.Errorf("a world may have %d kinds of body that differ in where they can go", MaxClasses)
	}
	return nil
}

// Walker returns how a body walks. Do not change it.
func (s *Space) Walker(slot bodies.Slot) *Walker { return &s.walkers[slot] }

// Enter gives a new body a walker that has passed [Space.CheckWalker].
func (s *Space) Enter(slot bodies.Slot, w Walker) {
	s.walkers[slot], s.bodies.Agent(slot).Radius = w, w.Radius
	s.classes[s.ClassOf(w)]++
}

// SetWalker changes a body's walker to one that has passed [Space.CheckWalker].
func (s *Space) SetWalker(slot bodies.Slot, w Walker) {
	s.leaveClass(slot)
	s.Enter(slot, w)
}

// Leave forgets a body that is being removed.
func (s *Space) Leave(slot bodies.Slot) {
	s.Vacate(slot)
	s.leaveClass(slot)
}

func (s *Space) leaveClass(slot bodies.Slot) {
	class := s.ClassOf(s.walkers[slot])
	s.classes[class]--
	if s.classes[class] == 0 {
		delete(s.classes, class)
	}
}
