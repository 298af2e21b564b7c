package host

import (
	"slices"

	"github.com/npchost/npchost/abi"
)

func (w *World) setMarkers(markers []abi.Marker) error {
	for _, marker := range markers {
		if err := ValidateMarker(marker); err != nil {
			return about(marker.Kind.String(), marker.ID, err)
		}
		marker.Points = slices.Clone(marker.Points)
		for i, point := range marker.Points {
			marker.Points[i] = w.space.OnGround(point)
		}
		if !w.markers.Add(marker) {
			return about(marker.Kind.String(), marker.ID, &FieldError{"id", "it is taken"})
		}
	}
	return nil
}

// restoreMarkers makes the game's edits again.
func (r *restoration) restoreMarkers() error {
	for _, marker := range r.state.Markers.Added {
		if err := ValidateMarker(marker); err != nil {
			return about(marker.Kind.String(), marker.ID, err)
		}
		for i := 0; r.otherLevel && i < len(marker.Points); i++ {
			marker.Points[i] = r.world.space.OnGround(marker.Points[i])
		}
	}
	r.world.markers.Restore(r.state.Markers)
	return nil
}

// Markers returns the paths, zones and posts as they are now, on the ground. Do not change them.
func (w *World) Markers() []*abi.Marker { return w.markers.List() }
