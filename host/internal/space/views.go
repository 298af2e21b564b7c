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
	// missed holds the changes that a keyed view has yet to follow.
	missed []blocking
}

// blocking adds a block to an area, or lifts one.
type blocking struct {
	area  geom.Rect
	lifts bool
}

const (
	// Each keyed view takes memory, so beyond the first few one is made only where turning another would move many doors.
	fewKeyedViews, mostKeyedViews, manyDoors = 4, 32, 6
	mostMissed                               = 64
)

func (v *view) follow(b blocking) {
	if b.lifts {
		v.Unblock(b.area)
	} else {
		v.Block(b.area)
	}
}

// followLater spares a view that is seldom searched the doors that open and close meanwhile.
func (v *view) followLater(b blocking) {
	if i := slices.Index(v.missed, blocking{b.area, !b.lifts}); i >= 0 {
		v.missed = slices.Delete(v.missed, i, i+1)
	} else if v.missed = append(v.missed, b); len(v.missed) > mostMissed {
		v.catchUp()
	}
}

func (v *view) catchUp() {
	for _, b := range v.missed {
		v.follow(b)
	}
	v.missed = v.missed[:0]
}

func (v *view) opens(d *Door) bool { return v.opensAll && !d.Obstacle || v.ring.Opens(d) }

func (v *view) admit(w Walker) Walker {
	v.Admit(&w)
	return w
}

// turnTo changes the doors that a view opens to another's.
func (v *view) turnTo(wanted view, doors []Door) {
	v.catchUp()
	for _, b := range v.changesTo(wanted, doors) {
		v.follow(b)
	}
	v.ring, v.opensAll = wanted.ring, wanted.opensAll
}

func (v *view) changesTo(wanted view, doors []Door) (changes []blocking) {
	for i := range doors {
		if d := &doors[i]; d.blocks() && v.opens(d) != wanted.opens(d) {
			changes = append(changes, blocking{d.area(), wanted.opens(d)})
		}
	}
	return changes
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
		s.keyed[i].catchUp()
		return s.keyed[i]
	}
	wanted := view{ring: ring}
	if len(s.keyed) >= fewKeyedViews {
		v := slices.MinFunc(s.keyed, func(a, b *view) int { return a.ring.differences(ring) - b.ring.differences(ring) })
		if len(s.keyed) == mostKeyedViews || len(v.changesTo(wanted, s.doors)) < manyDoors {
			v.turnTo(wanted, s.doors)
			return v
		}
	}
	s.keyed = append(s.keyed, s.newView(wanted))
	return s.keyed[len(s.keyed)-1]
}

// PrepareViews does while a world loads what its first searches would do in a tick.
func (s *Space) PrepareViews() {
	var rings []Keyring
	for _, w := range s.walkers {
		if len(rings) < mostKeyedViews && len(s.doors) > 0 && w.OpensDoors() && !slices.ContainsFunc(rings, w.Keyring().equal) {
			rings = append(rings, w.Keyring())
			s.routing(w)
		}
	}
	s.Settle()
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
	s.tellViews(blocking{area: area}, door)
	return s.Block(area)
}

func (s *Space) unblock(area geom.Rect, door *Door) {
	s.tellViews(blocking{area: area, lifts: true}, door)
	s.Unblock(area)
}

func (s *Space) tellViews(b blocking, door *Door) {
	for _, v := range s.views {
		switch {
		case door != nil && v.opens(door):
		case v == s.doorless || v == s.unlocked:
			v.follow(b)
		default:
			v.followLater(b)
		}
	}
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
	clear(s.recentWalkers[:])
}
