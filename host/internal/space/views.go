package space

import (
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
)

// view is a copy of the ground on which some doors never close. A world has none until somebody
// opens doors. Then it has one without any doors, one for those with no keys, and a few that are
// turned to whichever keys a search needs. A view's answers depend only on what is blocked in it,
// so which one serves changes no result.
type view struct {
	Terrain
	ring     Keyring
	opensAll bool
}

// mostKeyedViews bounds what blocking ground costs, since each view has to follow.
const mostKeyedViews = 4

func (v *view) opens(d *Door) bool { return v.opensAll && !d.Obstacle || v.ring.Opens(d) }

func (v *view) admit(w Walker) Walker {
	v.Admit(&w)
	return w
}

// turnTo changes the doors that a view opens to another's.
func (v *view) turnTo(wanted view, doors []Door) {
	for i := range doors {
		switch d := &doors[i]; {
		case !d.blocks() || v.opens(d) == wanted.opens(d):
		case wanted.opens(d):
			v.Unblock(d.area())
		default:
			v.Block(d.area())
		}
	}
	v.ring, v.opensAll = wanted.ring, wanted.opensAll
}

func (s *Space) newView(wanted view) *view {
	v := &view{Terrain: s.Fork()}
	v.turnTo(wanted, s.doors)
	s.views = append(s.views, v)
	return v
}

func (s *Space) needViews() {
	if s.doorless == nil {
		s.doorless, s.unlocked = s.newView(view{opensAll: true}), s.newView(view{ring: Keyring{OpensDoors: true}})
		s.doorways.isStale = true
	}
}

// keyedView returns a view for a ring: its own, a new one, or the one that has least to change.
func (s *Space) keyedView(ring Keyring) *view {
	if i := slices.IndexFunc(s.keyed, func(v *view) bool { return v.ring.equal(ring) }); i >= 0 {
		return s.keyed[i]
	}
	if len(s.keyed) < mostKeyedViews {
		s.keyed = append(s.keyed, s.newView(view{ring: ring}))
		return s.keyed[len(s.keyed)-1]
	}
	v := slices.MinFunc(s.keyed, func(a, b *view) int { return a.ring.differences(ring) - b.ring.differences(ring) })
	v.turnTo(view{ring: ring}, s.doors)
	return v
}

func (k Keyring) differences(other Keyring) int {
	count := len(k.Keys) + len(other.Keys)
	for _, key := range k.Keys {
		if _, found := slices.BinarySearch(other.Keys, key); found {
			count -= 2
		}
	}
	return count
}

// routing returns the ground that a walker's routes are planned on, and the walker for it. Both
// are good until it is asked for another walker.
func (s *Space) routing(w *Walker) (Terrain, *Walker) {
	switch {
	case !w.OpensDoors():
		return s.Terrain, w
	case len(w.holder.Keys) == 0:
		return s.unlocked.Terrain, &w.holder.unlocked
	}
	v := s.keyedView(w.holder.Keyring)
	s.keyedWalker = w.holder.plain
	v.Admit(&s.keyedWalker)
	return v.Terrain, &s.keyedWalker
}

// Reachable minds the walker's keys.
func (s *Space) Reachable(from, to geom.Vec3, w *Walker) bool {
	if w.OpensDoors() && len(w.holder.Keys) > 0 && s.unlocked.Reachable(from, to, &w.holder.unlocked) {
		return true
	}
	ground, walker := s.routing(w)
	return ground.Reachable(from, to, walker)
}

// Spread minds the walker's keys.
func (s *Space) Spread(r navcore.Spread, w *Walker, visit func(geom.Vec3) bool) (nodes int) {
	ground, walker := s.routing(w)
	return ground.Spread(r, walker, visit)
}

// FindPath minds the walker's keys.
func (s *Space) FindPath(from, to geom.Vec3, w *Walker, maxNodes int) navcore.Path {
	if !w.OpensDoors() {
		return s.Terrain.FindPath(from, to, w, maxNodes)
	}
	ground, walker := s.routing(w)
	path := ground.FindPath(from, w.holder.clearOfDoors(to), walker, maxNodes)
	w.holder.stopBeforeDoor(&path)
	return path
}

// A body that ended its walk in a door would hold it open. So a goal beside one is moved clear of
// it, and a walk to a goal inside one stops before it.

func (h *holder) closesBehind(d *Door) bool { return !d.Open && h.Opens(d) }

func (h *holder) clearOfDoors(goal geom.Vec3) geom.Vec3 {
	s := h.space
	if s.doorOn(goal, goal, s.Clearance(&h.plain), h.floor, h.closesBehind) == nil || !s.Terrain.IsOpen(goal, &h.plain) {
		return goal
	}
	return s.Terrain.NearestFit(goal, &h.plain)
}

func (h *holder) stopBeforeDoor(path *navcore.Path) {
	s, last := h.space, len(path.Points)-1
	if last < 1 {
		return
	}
	door := s.doorOn(path.Points[last], path.Points[last], h.graze, h.floor, h.closesBehind)
	if door == nil {
		return
	}
	first := 0
	if len(path.Leaps) > 0 {
		first = path.Leaps[len(path.Leaps)-1].Point
	}
	zone := grown(s.Extent(door.area()), s.Clearance(&h.plain)+1e-3)
	for ; last > first; last-- {
		from, to := path.Points[last-1], path.Points[last]
		if t, _ := entry(zone, from, to); t > 0 {
			end := from.Lerp(to, t)
			end.Y = h.floor.HeightAfter(from, end)
			path.Points[last] = end
			break
		}
	}
	path.Status, path.Points = navcore.Nearest, path.Points[:last+1]
	path.Measure()
}

// block closes an area on the terrain, and on each view but those that open its door, if it has one.
func (s *Space) block(area geom.Rect, door *Door) (box geom.Rect, closes bool) {
	for _, v := range s.views {
		if door == nil || !v.opens(door) {
			v.Block(area)
		}
	}
	return s.Block(area)
}

func (s *Space) unblock(area geom.Rect, door *Door) {
	for _, v := range s.views {
		if door == nil || !v.opens(door) {
			v.Unblock(area)
		}
	}
	s.Unblock(area)
}

// Settle must come between a change and any work by several goroutines.
func (s *Space) Settle() {
	s.Terrain.Settle()
	for _, v := range s.views {
		v.Settle()
	}
	if s.doorless != nil {
		s.indexDoors()
	}
}

func (s *Space) dismiss(class Walker) {
	s.Dismiss(class)
	for _, v := range s.views {
		v.Dismiss(class)
	}
	s.lastHolder = nil
}
