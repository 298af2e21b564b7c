package npc

import "unsafe"

// Path names a path for one call. The zero Path is none.
type Path struct{ handle uint32 }

// Zone names a zone for one call. The zero Zone is none.
type Zone struct{ handle uint32 }

// Post names a post for one call. The zero Post is none.
type Post struct{ handle uint32 }

// Text is a parameter that is a string.
type Text struct{ handle uint32 }

// Data is a parameter that is a list, a table or of any type.
type Data struct{ handle uint32 }

// FindPath returns the path with an id in any letter case.
func FindPath(id string) Path { return Path{hostFindMarker(markerKindPath, id)} }

// FindZone returns the zone with an id in any letter case.
func FindZone(id string) Zone { return Zone{hostFindMarker(markerKindZone, id)} }

// FindPost returns the post with an id in any letter case.
func FindPost(id string) Post { return Post{hostFindMarker(markerKindPost, id)} }

// Read returns the path with its point at index, modulo the number of points: -1 is the last.
func (p Path) Read(index int) (m Marker) {
	m.size = uint32(unsafe.Sizeof(m))
	hostMarker(p.handle, int64(index), unsafe.Pointer(&m))
	return m
}

// Len returns how many points the path has, or 0 if there is no path.
func (p Path) Len() int { return int(p.Read(0).Count) }

// Read returns the zone.
func (z Zone) Read() Marker { return Path(z).Read(0) }

// Read returns the post.
func (p Post) Read() Marker { return Path(p).Read(0) }

// Read returns the string, or "" if the scene gives none.
func (t Text) Read() string { return Data(t).Read().Text() }

// Read returns the value.
func (d Data) Read() Value {
	return readValue(func(out unsafe.Pointer, capacity uint32) uint32 { return hostParam(d.handle, out, capacity) })
}

// readValue calls an import that fills a buffer if its value fits, and returns the value's length.
func readValue(fill func(out unsafe.Pointer, capacity uint32) uint32) Value {
	const usualBytes = 16 // enough for a number, so that most values take one call
	encoded := make([]byte, usualBytes)
	size := fill(unsafe.Pointer(&encoded[0]), usualBytes)
	if size > usualBytes {
		encoded = make([]byte, size)
		fill(unsafe.Pointer(&encoded[0]), size)
	}
	return Value{unsafe.String(&encoded[0], size)}
}

// Self returns the NPC's own body.
func Self() (b Body) {
	b.size = uint32(unsafe.Sizeof(b))
	hostSelf(unsafe.Pointer(&b))
	return b
}

// Time returns the seconds since the world began.
func Time() float64 { return hostTime() }

func entityBuffer() unsafe.Pointer {
	first := &plugin.entities[0]
	first.size = uint32(unsafe.Sizeof(*first))
	return unsafe.Pointer(first)
}

// Perceived returns the entities in sight or inside a watch, nearest first. The
// slice is good until the next Perceived or Nearby.
func Perceived() []Entity { return plugin.entities[:hostPerceived(entityBuffer(), maxEntities)] }

// Nearby returns the other NPCs that stand within radius of center or are walking
// there, ordered and kept like [Perceived].
func Nearby(center Vec3, radius float64) []Entity {
	return plugin.entities[:hostNearby(center.X, center.Y, center.Z, radius, entityBuffer(), maxEntities)]
}

// HasTag reports whether an entity has a tag.
func HasTag(id EntityID, tag string) bool { return hostHasTag(uint32(id), tag) }

// Random returns the next number of the NPC's own stream, from 0 up to 1.
func Random() float64 { return hostRandom() }

// RandomPoint returns a point within radius of center that the NPC can walk to.
func RandomPoint(center Vec3, radius float64) (point Vec3, found bool) {
	found = hostRandomPoint(center.X, center.Y, center.Z, radius, unsafe.Pointer(&point))
	return point, found
}

// LineOfSight reports whether nothing hides a body that stands at a point.
func LineOfSight(to Vec3) bool { return hostLineOfSight(to.X, to.Y, to.Z) }

// PathLength returns how far the NPC would walk to a point, if it can get there.
func PathLength(to Vec3) (length float64, reachable bool) {
	length = hostPathLength(to.X, to.Y, to.Z)
	return max(length, 0), length >= 0
}
