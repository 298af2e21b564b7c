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

// Markers returns the paths, zones and posts, on the ground. Do not change them.
func (w *World) Markers() []*abi.Marker { return w.markers.List() }
