package space

import (
	"fmt"

	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/mesh"
)

// Walker is all that decides where a body can go.
type Walker struct {
	Radius, Headroom float64
	// Drops lets it go down a ledge that it cannot climb again.
	Drops bool

	// ground is its class's on a mesh, once it is admitted.
	ground *mesh.Ground
	// cells is its class's on a grid.
	cells *navcore.Grid
	// holder is nil for one with no keyring.
	holder *holder
}

// The room that a person needs, in metres.
const (
	UsualRadius   = 0.35
	UsualHeadroom = 1.8
)

// NewWalker returns a walker with no keys that takes drops.
func NewWalker(radius, headroom float64) Walker {
	return Walker{Radius: radius, Headroom: headroom, Drops: true}
}

// MaxClasses is how many classes of walker a world may have. A terrain may need its own
// regions and search tables for each.
const MaxClasses = 32

// CheckWalker refuses a walker whose class would be one too many, or cannot be baked.
func (s *Space) CheckWalker(w Walker) error {
	if len(s.classes) >= MaxClasses && s.classes[s.ClassOf(w)] == 0 {
		return fmt.Errorf("a world may have %d kinds of body that differ in where they can go", MaxClasses)
	}
	return s.Check(s.ClassOf(w))
}

// Walker returns how a body walks. Do not change it.
func (s *Space) Walker(slot bodies.Slot) *Walker { return s.walkers[slot] }

// Enter gives a new body a walker that has passed [Space.CheckWalker].
func (s *Space) Enter(slot bodies.Slot, w Walker) {
	s.joinClass(&w)
	s.walkers[slot] = s.recentWalkers.Get(func(known *Walker) bool { return *known == w }, func() *Walker { return new(w) })
	s.bodies.Agent(slot).Radius = w.Radius
}

func (s *Space) joinClass(w *Walker) {
	s.Admit(w)
	if w.OpensDoors() {
		w.holder = s.holderFor(*w, w.Keyring())
	}
	s.classes[s.ClassOf(*w)]++
}

// Visit admits a walker that has passed [Space.CheckWalker], and that no body need have, until leave is called.
func (s *Space) Visit(w *Walker) (leave func()) {
	s.joinClass(w)
	return func() { s.leaveClass(*w) }
}

// SetWalker changes a body's walker to one that has passed [Space.CheckWalker], and
// reports whether that changes where it can go.
func (s *Space) SetWalker(slot bodies.Slot, w Walker) (otherClass bool) {
	before := *s.walkers[slot]
	s.Enter(slot, w)
	s.leaveClass(before)
	return s.ClassOf(before) != s.ClassOf(w) || !before.Keyring().equal(w.Keyring())
}

// Leave forgets a body that is being removed.
func (s *Space) Leave(slot bodies.Slot) {
	s.Vacate(slot)
	s.leaveClass(*s.walkers[slot])
}

func (s *Space) leaveClass(w Walker) {
	class := s.ClassOf(w)
	s.classes[class]--
	if s.classes[class] == 0 {
		delete(s.classes, class)
		s.dismiss(class)
	}
}
