package space

import (
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/crowd"
)

// This file lets a walker that opens doors stand and step. Its searches are in views.go.

// Keyring says which doors a body can open.
type Keyring struct {
	// OpensDoors lets it open those that have no key, and plan its routes through doors.
	OpensDoors bool
	Keys       []string // folded and sorted
}

// IsEmpty reports whether it opens nothing.
func (k Keyring) IsEmpty() bool { return !k.OpensDoors && len(k.Keys) == 0 }

func (k Keyring) equal(other Keyring) bool {
	return k.OpensDoors == other.OpensDoors && slices.Equal(k.Keys, other.Keys)
}

// Opens reports whether its holder may open and close a door.
func (k Keyring) Opens(d *Door) bool {
	if d.Obstacle || d.Key == "" {
		return k.OpensDoors && !d.Obstacle
	}
	_, found := slices.BinarySearch(k.Keys, d.Key)
	return found
}

// holder is what a walker with a keyring has beyond others. Walkers that are alike share one.
// It is the [crowd.Ground] of one that opens doors.
type holder struct {
	Keyring
	space *Space
	// The walker as the terrain and two of its views have admitted it, with no holder.
	plain, unlocked, doorless Walker
	floor, doorlessFloor      crowd.Ground
	// graze is how near to a door its centre may pass, in metres.
	graze float64
	// slips lets it through any door that is ajar, as a player is let.
	slips bool
}

// With returns the walker with a keyring.
func (w Walker) With(k Keyring) Walker {
	w.holder = nil
	if !k.IsEmpty() {
		w.holder = &holder{Keyring: k}
	}
	return w
}

// Keyring returns the doors that a walker can open.
func (w *Walker) Keyring() Keyring {
	if w.holder == nil {
		return Keyring{}
	}
	return w.holder.Keyring
}

// OpensDoors reports whether a walker's routes go through doors.
func (w *Walker) OpensDoors() bool { return w.holder != nil && w.holder.OpensDoors }

// WithoutDoors returns an admitted walker as it would be if it opened no door.
func (w *Walker) WithoutDoors() *Walker {
	if !w.OpensDoors() {
		return w
	}
	return &w.holder.plain
}

// holderFor returns the holder for a walker that the terrain has admitted.
func (s *Space) holderFor(w Walker, k Keyring) *holder {
	w.holder = nil
	if last := s.lastHolder; last != nil && last.plain == w && last.equal(k) {
		return last
	}
	const share = 0.7 // so that a square corner lies within the round one that a body keeps from
	s.needViews()
	h := &holder{Keyring: k, space: s, plain: w, unlocked: s.unlocked.admit(w), doorless: s.doorless.admit(w)}
	h.floor, h.doorlessFloor = s.Terrain.Floor(&h.plain), s.doorless.Floor(&h.doorless)
	h.graze = float64(share * s.Clearance(&w))
	s.lastHolder = h
	return h
}

// Floor returns what a walker's agent steps on.
func (s *Space) Floor(w *Walker) crowd.Ground {
	if w.OpensDoors() {
		return w.holder
	}
	return s.Terrain.Floor(w)
}

// CanWalkStraight counts the doors that the walker opens as open.
func (s *Space) CanWalkStraight(from, to geom.Vec3, w *Walker) bool {
	if w.OpensDoors() {
		return w.holder.CanWalkStraight(from, to, w.Radius)
	}
	return s.Terrain.CanWalkStraight(from, to, w)
}

// IsOpen counts a door that is ajar as open for a walker that opens doors.
func (s *Space) IsOpen(p geom.Vec3, w *Walker) bool {
	if w.OpensDoors() && w.holder.isInDoorway(p) {
		return s.doorless.IsOpen(p, &w.holder.doorless)
	}
	return s.Terrain.IsOpen(p, w)
}

// NearestFit does the same.
func (s *Space) NearestFit(p geom.Vec3, w *Walker) geom.Vec3 {
	if w.OpensDoors() && w.holder.isInDoorway(p) {
		return s.doorless.NearestFit(p, &w.holder.doorless)
	}
	return s.Terrain.NearestFit(p, w)
}

func (h *holder) isAjar(d *Door) bool { return d.Ajar && (h.slips || h.Opens(d)) }

func (h *holder) isShut(d *Door) bool { return !d.Open && !h.isAjar(d) }

// isInDoorway reports whether the walker would stand partly in a door that is ajar.
func (h *holder) isInDoorway(p geom.Vec3) bool {
	s := h.space
	return s.ajar > 0 && !s.doorways.isFarFromAll(p, h.plain.Radius) && s.doorOn(p, p, s.Clearance(&h.plain), h.floor, h.isAjar) != nil
}

func (h *holder) CanWalkStraight(from, to geom.Vec3, _ float64) bool {
	s := h.space
	if s.Terrain.CanWalkStraight(from, to, &h.plain) {
		return true
	}
	isLocked := func(d *Door) bool { return !d.Open && !h.Opens(d) }
	return len(s.doors) > 0 && s.doorless.CanWalkStraight(from, to, &h.doorless) && s.doorInWay(from, to, h, isLocked) == nil
}

func (h *holder) Slide(from, to geom.Vec3, _ float64) geom.Vec3 {
	s := h.space
	if s.ajar == 0 || s.doorOn(from, to, s.Clearance(&h.plain), h.floor, h.isAjar) == nil {
		return h.floor.Slide(from, to, h.plain.Radius)
	}
	end := h.doorlessFloor.Slide(from, to, h.plain.Radius)
	switch {
	case s.doorInWay(from, end, h, h.isShut) == nil:
		return end
	case h.isInDoorway(from):
		return from
	}
	return h.floor.Slide(from, to, h.plain.Radius)
}

func (h *holder) HeightAfter(from, to geom.Vec3) float64 { return h.floor.HeightAfter(from, to) }
