package scene

import (
	"fmt"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/internal/markers"
)

func (l *loader) readPath(t *table) {
	marker := abi.Marker{Kind: abi.Path}
	for _, point := range t.need("points").items("a list of points") {
		marker.Points = append(marker.Points, l.place(point))
	}
	l.addMarker(t, marker)
}

func (l *loader) readZone(t *table) {
	marker := abi.Marker{Kind: abi.Zone, Points: []geom.Vec3{l.place(t.need("center", "centre"))}, Radius: markers.UsualZoneRadius}
	if radius := t.get("radius"); radius.present() {
		marker.Radius = radius.number()
	}
	l.addMarker(t, marker)
}

func (l *loader) readPost(t *table) {
	post := abi.Marker{Kind: abi.Post, Points: []geom.Vec3{l.place(t.need("at"))}, Facing: t.get("facing").number()}
	t.readLater("tags", func(n node) { post.Tags = n.ids() })
	t.readLater("data", func(n node) { post.Data = n.data() })
	t.readLater("capacity", func(n node) { post.Capacity = n.whole(1, host.MaxEntities) })
	l.addMarker(t, post)
}

// readLater reads a key that a map may be older than, if it is there. An editor's property of
// that name which does not fit is the game's own.
func (t *table) readLater(key string, read func(node)) {
	n := t.get(key)
	if !n.present() {
		return
	}
	if t.fromEditor {
		n.found = &problems{}
	}
	read(n)
	if t.fromEditor && len(n.found.list) > 0 {
		t.found.warnings = append(t.found.warnings, t.errorf("the property %q is left to the game, since its value does not fit", key))
	}
}

func (l *loader) addMarker(t *table, marker abi.Marker) {
	id := t.need("id")
	marker.ID = id.id()
	t.finish()
	if !id.present() || l.claim(marker.Kind.String(), marker.ID, t, id) || marker.ID == "" {
		err := host.ValidateMarker(marker)
		if t.check(err); err == nil {
			l.markers.Add(marker)
		}
		l.config.Markers = append(l.config.Markers, marker)
	}
}

// readDoor reads a door or an obstacle. A door is closed unless it says otherwise.
func (l *loader) readDoor(t *table) {
	id := t.get("id")
	from, to := l.corners(t.need("from"), t.need("to"))
	door := host.Door{ID: id.id(), From: from, To: to, Cover: t.get("cover").number()}
	door.Passable, door.Transparent = !t.get("solid").flagOr(true), !t.get("opaque").flagOr(true)
	if t.name == "door" {
		door.Open = t.get("open").flag()
		t.readLater("key", func(n node) { door.Key = n.id() })
	} else {
		door.Obstacle = true
	}
	if !id.present() {
		door.ID = fmt.Sprintf("%s-%d", t.name, len(l.config.Doors)+1)
	}
	t.finish()
	t.check(door.Validate())
	if l.claim("door", door.ID, t, id) {
		l.config.Doors = append(l.config.Doors, door)
	}
}
