package space

import "github.com/npchost/npchost/abi/geom"

// A door that a route goes through is only ever ajar: it looks open and lets bodies pass, but stays
// shut for the routes of those who cannot open it. It keeps no list of who is passing. It shuts once
// nobody is in it or about to be, whatever has become of the one who opened it.

// SetAjar opens a shut door for those who pass.
func (s *Space) SetAjar(d *Door) {
	d.Ajar = true
	s.ajar++
	s.RemoveScreen(d.screen())
}

func (s *Space) endAjar(d *Door) {
	if d.Ajar {
		d.Ajar = false
		s.ajar--
		s.AddScreen(d.screen())
	}
}

// AnyAjar reports whether any door is ajar.
func (s *Space) AnyAjar() bool { return s.ajar > 0 }

// HoldAround keeps the doors that a body stands in from the next [Space.ShutUnheld].
func (s *Space) HoldAround(p geom.Vec3, w *Walker) {
	if s.doorways.isFarFromAll(p, w.Radius) {
		return
	}
	s.eachNear(grown(boxRound(p, p), w.Radius), func(way *doorway) {
		if s.doors[way.door].Ajar && way.isAtHeight(p.Y) && way.distance(p) < s.Clearance(w)-1e-3 {
			s.held[way.door] = true
		}
	})
}

// HoldAlong does so for those on a straight walk of a walker that opens doors.
func (s *Space) HoldAlong(from, to geom.Vec3, w *Walker) {
	for {
		door := s.doorInWay(from, to, w.holder, func(d *Door) bool { return w.holder.isAjar(d) && !s.held[s.indexOf(d)] })
		if door == nil {
			return
		}
		s.held[s.indexOf(door)] = true
	}
}

// ShutUnheld shuts each door that is ajar and has not been held since the last time.
func (s *Space) ShutUnheld(shut func(*Door)) {
	for i := range s.doors {
		if d := &s.doors[i]; d.Ajar && !s.held[int32(i)] {
			s.endAjar(d)
			shut(d)
		}
	}
	clear(s.held)
}

// pushPastDoors is [Space.Push] for a body that may slip through a door that is ajar.
func (s *Space) pushPastDoors(from, by geom.Vec3, w Walker) geom.Vec3 {
	if !w.OpensDoors() {
		w.holder = new(*s.holderFor(w, Keyring{OpensDoors: true}))
		w.holder.slips = true
	}
	s.Settle()
	from = s.NearestFit(from, &w)
	return w.holder.Slide(from, from.Add(by), w.Radius)
}
