// Package places finds somewhere for an NPC to go: a point on the ground, or a post with room.
package places

import (
	"cmp"
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/prices"
	"github.com/npchost/npchost/host/internal/space"
	"github.com/npchost/npchost/navcore"
)

// The defaults of a search.
const (
	usualRadius = 10
	usualPoints = 4
	usualPosts  = 32
	// watcherHeight is how far above its feet someone looks from.
	watcherHeight = 1.5
)

const (
	// stageWork ends the spreading, and then the trying, and the search gives the best that it has found.
	stageWork = 20_000
	// A circle has about so many places across its radius along walls, and so many in the
	// open when cover is wanted, since that is rarely found there.
	placesAcross, openPlacesAcross = 10, 3.5
)

// Seeker is an NPC that searches.
type Seeker struct {
	ID abi.EntityID
	// At is where it stands, and Height where others' sight aims.
	At     geom.Vec3
	Height float64
	Walker *space.Walker
	Random *geom.Rand
}

// Finder does one search at a time, and allocates nothing once warm.
type Finder struct {
	space *space.Space

	seeker      Seeker
	search      abi.Search
	work, limit int
	candidates  []candidate
	found       []candidate // by rank
	recent      recent
	// These are bound once, because binding a method allocates.
	tryPoint, keepPoint func(geom.Vec3) bool
}

// candidate is a place with its rank in the search's order, lowest first.
type candidate struct {
	abi.Place
	rank float64
}

// NewFinder returns a finder for a world's space.
func NewFinder(s *space.Space) *Finder {
	f := &Finder{space: s}
	f.tryPoint = func(p geom.Vec3) bool {
		if f.isInRange(p) {
			f.try(candidate{Place: abi.Place{Position: p}})
		}
		return len(f.found) < f.search.Count && f.work < f.limit
	}
	f.keepPoint = func(p geom.Vec3) bool {
		f.keep(abi.Place{Position: p})
		return true
	}
	return f
}

// Find answers a valid search whose points are on their floors, and returns the work done. Posts
// holds those with the search's tag. The list is good until the next search.
func (f *Finder) Find(seeker Seeker, search abi.Search, posts []*abi.Marker) (_ []abi.Place, work int) {
	f.seeker, f.search, f.work, f.limit = seeker, withDefaults(search, seeker), 0, stageWork
	f.candidates, f.found = f.candidates[:0], f.found[:0]
	switch {
	case search.HasHiddenFrom && search.Tag == "" && f.isAllInView():
	case search.Tag != "":
		f.keepPosts(posts)
	case search.Order == abi.OrderWalk:
		f.spread(f.tryPoint)
	default:
		f.spread(f.keepPoint)
	}
	f.tryCandidates()
	last := f.recent.of(seeker.ID)
	last.to, last.places = seeker.ID, last.places[:0]
	for _, c := range f.found[:min(len(f.found), f.search.Count)] {
		last.places = append(last.places, c.Place)
	}
	return last.places, f.work
}

func withDefaults(s abi.Search, seeker Seeker) abi.Search {
	if !s.HasCenter {
		s.Center = seeker.At
	}
	switch {
	case s.HasAwayFrom:
	case s.HasHiddenFrom:
		s.AwayFrom = s.HiddenFrom
	case s.HasVisibleFrom:
		s.AwayFrom = s.VisibleFrom
	default:
		s.AwayFrom = s.Center
	}
	endless := math.Inf(1)
	s.MaxDistance, s.Height = cmp.Or(s.MaxDistance, endless), cmp.Or(s.Height, seeker.Height)
	if s.Tag != "" {
		s.Count, s.Radius, s.MaxWalk = cmp.Or(s.Count, usualPosts), cmp.Or(s.Radius, endless), cmp.Or(s.MaxWalk, endless)
	} else {
		s.Count, s.Radius = cmp.Or(s.Count, usualPoints), cmp.Or(s.Radius, usualRadius)
	}
	return s
}

// isAllInView is a quick test for open country, where a search for cover would look everywhere.
func (f *Finder) isAllInView() bool {
	s := &f.search
	f.work += prices.Search
	reach := s.Radius + f.space.Grain()
	return f.space.IsBare(geom.Rect{
		From: geom.XZ(min(s.Center.X-reach, s.HiddenFrom.X-1), min(s.Center.Z-reach, s.HiddenFrom.Z-1)),
		To:   geom.XZ(max(s.Center.X+reach, s.HiddenFrom.X+1), max(s.Center.Z+reach, s.HiddenFrom.Z+1)),
	})
}

// grain returns how far apart the points are that the search looks at.
func (f *Finder) grain() float64 {
	const finest, usual = 0.25, 1
	return max(min(cmp.Or(f.search.Spacing, usual), usual, f.search.Radius/2), f.reach()/placesAcross, finest)
}

// reach is the radius, but for one that is far larger than any search gets.
func (f *Finder) reach() float64 {
	const furthest = 30
	return min(f.search.Radius, furthest)
}

func (f *Finder) spread(visit func(geom.Vec3) bool) {
	s := &f.search
	if s.MaxWalk == 0 {
		s.MaxWalk = f.walkToCenter() + float64(2*s.Radius)
	}
	f.limit = f.work + stageWork
	request := navcore.Spread{
		From: f.seeker.At, Center: s.Center, Radius: s.Radius, MaxWalk: s.MaxWalk,
		Spacing: f.grain(), OpenSpacing: f.grain(), MaxNodes: stageWork,
	}
	if s.HasHiddenFrom {
		request.OpenSpacing = max(request.Spacing, f.reach()/openPlacesAcross)
	}
	nodes := f.space.Spread(request, f.seeker.Walker, visit)
	f.work += nodes
}

func (f *Finder) walkToCenter() float64 {
	if !f.search.HasCenter {
		return 0
	}
	if path := f.pathTo(f.search.Center); path.Status == navcore.Found || path.Status == navcore.Nearest {
		return path.Length
	}
	return f.seeker.At.Distance(f.search.Center)
}

func (f *Finder) pathTo(p geom.Vec3) navcore.Path {
	path := f.space.FindPath(f.seeker.At, p, f.seeker.Walker, stageWork)
	f.work += path.Nodes
	return path
}

func (f *Finder) keepPosts(posts []*abi.Marker) {
	f.work += prices.Scan(len(posts))
	for _, post := range posts {
		if at := post.Points[0]; post.Free > 0 && at.Distance(f.search.Center) <= f.search.Radius+bodies.Slack {
			f.keep(abi.Place{Position: at, Post: post.ID})
		}
	}
}

func (f *Finder) isInRange(p geom.Vec3) bool {
	distance := p.Distance(f.search.AwayFrom)
	return distance >= f.search.MinDistance && distance <= f.search.MaxDistance
}

// keep ranks a place, to be tried later. By the walk, that is the least that its rank can be.
func (f *Finder) keep(place abi.Place) {
	if !f.isInRange(place.Position) {
		return
	}
	f.work += prices.Place
	c := candidate{Place: place}
	switch f.search.Order {
	case abi.OrderWalk:
		c.rank = place.Position.Distance(f.seeker.At)
	case abi.OrderNear:
		c.rank = place.Position.Distance(f.search.Center)
	case abi.OrderFar:
		c.rank = -place.Position.Distance(f.search.AwayFrom)
	case abi.OrderRandom:
		c.rank = f.seeker.Random.Float64()
	}
	f.candidates = append(f.candidates, c)
}

// tryCandidates goes on while one that is left could still be among the best.
func (f *Finder) tryCandidates() {
	slices.SortStableFunc(f.candidates, func(a, b candidate) int { return cmp.Compare(a.rank, b.rank) })
	f.limit = f.work + stageWork
	for _, c := range f.candidates {
		if f.work >= f.limit || len(f.found) >= f.search.Count && f.found[f.search.Count-1].rank <= c.rank {
			return
		}
		f.try(c)
	}
}

// try makes the dearer tests of a place, and adds one that passes to those found.
func (f *Finder) try(c candidate) {
	s, at, w := &f.search, c.Position, f.seeker.Walker
	f.work++
	if s.HasHiddenFrom && f.isVisible(s.HiddenFrom, at) || s.HasVisibleFrom && !f.isVisible(s.VisibleFrom, at) ||
		f.isCrowded(c) || s.HasCenter && !f.space.SharesFloor(s.Center, at, w) {
		return
	}
	// A post may be on a bench or behind a counter, and is then walked up to.
	path := f.pathTo(at)
	if path.Status != navcore.Found && (path.Status != navcore.Nearest || c.Post == "") || path.Length > s.MaxWalk+bodies.Slack {
		return
	}
	if (len(path.Leaps) > 0 || f.space.HasDrops()) && !f.space.Reachable(path.Points[len(path.Points)-1], path.Points[0], w) {
		return
	}
	c.Distance = path.Length
	if s.Order == abi.OrderWalk {
		c.rank = c.Distance
	}
	place := len(f.found)
	for place > 0 && f.found[place-1].rank > c.rank {
		place--
	}
	f.found = slices.Insert(f.found, place, c)
}

func (f *Finder) isVisible(watcher, p geom.Vec3) bool {
	hit := f.space.Ray(watcher.Add(geom.Vec3{Y: watcherHeight}), p.Add(geom.Vec3{Y: f.search.Height}))
	f.work += hit.Cells
	return !hit.Blocked
}

// isCrowded reports whether a place is too near to one that has been found.
func (f *Finder) isCrowded(c candidate) bool {
	spacing := f.search.Spacing
	if spacing == 0 && c.Post == "" {
		spacing = f.grain() / 2
	}
	return slices.ContainsFunc(f.found, func(other candidate) bool {
		return other.Position.Sub(c.Position).Length() < spacing-bodies.Slack
	})
}
