package viewer

import (
	"slices"

	"github.com/npchost/npchost/abi"
)

type marker struct {
	Kind   string    `json:"kind"`
	ID     string    `json:"id"`
	Points []float64 `json:"points"`
	Radius float64   `json:"radius"`
	Facing float64   `json:"facing"`
}

// markers returns those of the tick that is showing, which a game may have changed.
func (r *run) markers() (markers []*abi.Marker) {
	if r.world != nil {
		return r.world.Markers()
	}
	config := r.origin.Config()
	for i := range config.Markers {
		markers = append(markers, &config.Markers[i])
	}
	return markers
}

// drawn returns a list that is not nil.
func (r *run) drawn(markers []*abi.Marker) []marker {
	drawn, level := []marker{}, r.origin.Config().Level
	for _, m := range markers {
		var points []float64
		for _, p := range m.Points {
			points = append(points, flatten(level.OnGround(p))...)
		}
		drawn = append(drawn, marker{m.Kind.String(), m.ID, points, m.Radius, m.Facing})
	}
	return drawn
}

func lookAlike(a, b *abi.Marker) bool {
	return a == b || a.Kind == b.Kind && a.ID == b.ID && a.Radius == b.Radius && a.Facing == b.Facing && slices.Equal(a.Points, b.Points)
}

// markerIDs lists the markers of a kind, for a parameter that takes one.
func (r *run) markerIDs(kind abi.MarkerKind) (ids []string) {
	for _, m := range r.markers() {
		if m.Kind == kind {
			ids = append(ids, m.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

func (r *run) markerList() (list []abi.Marker) {
	for _, m := range r.markers() {
		list = append(list, *m)
	}
	return list
}
