package space

import "github.com/npchost/npchost/abi/geom"

// FootholdReach is how far a new body is moved to find ground, in metres, unless a cell is larger.
const FootholdReach = 3

// Foothold returns where a new body stands that is put at a point: there, or else on the
// nearest ground. With none near it returns the point, on its floor. The walker has passed
// [Space.CheckWalker].
func (s *Space) Foothold(p geom.Vec3, w Walker) (at geom.Vec3, found bool) {
	w.holder = nil      // a new body is never put in a doorway
	defer s.Visit(&w)() // the body may yet be refused
	p = s.OnGround(p)
	at = s.NearestFit(p, &w)
	// A mesh counts the strip along a wall as open, and a thin wall lies wholly in that.
	knee := geom.Vec3{Y: underfoot}
	if s.IsOpen(p, &w) && (at == p || !s.Ray(p.Add(knee), at.Add(knee)).Blocked) {
		return p, true
	}
	if s.IsOpen(at, &w) && at.Distance(p) <= max(FootholdReach, s.Grain())+w.Radius {
		return at, true
	}
	return p, false
}
