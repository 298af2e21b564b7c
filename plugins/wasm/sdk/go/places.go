package npc

import "unsafe"

// Search says which places [FindPoints] gives. Zero means each field's default.
type Search struct {
	Radius                  float64 // how far from the centre to look
	Center                  *Vec3   // where to look, in place of round the NPC
	HiddenFrom, VisibleFrom *Vec3   // where someone stands who could not, or could, see the NPC
	Height                  float64 // how high above a place those looks aim
	AwayFrom                *Vec3   // what MinDistance, MaxDistance and OrderFar measure from
	MinDistance             float64
	MaxDistance             float64
	MaxWalk                 float64
	Tag                     string // find the posts with this tag and a free place
	Order                   Order
	Count                   int
	Spacing                 float64 // the least distance between any two of them
}

func given(point *Vec3) (_ Vec3, isGiven bool) {
	if point == nil {
		return Vec3{}, false
	}
	return *point, true
}

// Post returns the id of the post that the place is, or "".
func (p *Place) Post() string { return string(p.post[:p.postLength]) }

// places is what the host fills for [FindPoints].
var places [maxEntities]Place

// FindPoints returns places that the NPC can walk to and back from, best first. The slice is
// good until the next FindPoints.
func FindPoints(s Search) []Place {
	record := searchRecord{
		Radius: s.Radius, Height: s.Height, MinDistance: s.MinDistance, MaxDistance: s.MaxDistance, MaxWalk: s.MaxWalk,
		Order: s.Order, Count: uint32(s.Count), Spacing: s.Spacing,
	}
	record.size, places[0].size = uint32(unsafe.Sizeof(record)), uint32(unsafe.Sizeof(places[0]))
	record.Center, record.HasCenter = given(s.Center)
	record.HiddenFrom, record.HasHiddenFrom = given(s.HiddenFrom)
	record.VisibleFrom, record.HasVisibleFrom = given(s.VisibleFrom)
	record.AwayFrom, record.HasAwayFrom = given(s.AwayFrom)
	record.tag, record.tagLength = holdTag(s.Tag)
	return places[:hostFindPoints(unsafe.Pointer(&record), unsafe.Pointer(&places[0]), maxEntities)]
}

// Tags returns a list of the post's tags.
func (p Post) Tags() Value { return p.read(true) }

// Data returns the post's data.
func (p Post) Data() Value { return p.read(false) }

func (p Post) read(tags bool) Value {
	return readValue(func(out unsafe.Pointer, capacity uint32) uint32 { return hostPostData(p.handle, tags, out, capacity) })
}

// Claim gives up the NPC's place at a post, and takes one at the post with an id if one is free.
// With "" it only gives up.
func Claim(post string) { hostClaim(post) }

// SetDoor starts the action "door", which opens or closes a door that is within reach.
func SetDoor(id string, open bool) { hostSetDoor(id, open) }
