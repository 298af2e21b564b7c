package host

import (
	"errors"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

// Markers finds paths, zones and posts by id, in any letter case. The zero value is empty.
type Markers struct {
	list []*abi.Marker
	byID [abi.Post + 1]map[string]*abi.Marker
}

// Add keeps a marker. It returns a [*FieldError] for each value that no world would
// accept, and for an id that one of its kind has already.
func (m *Markers) Add(marker abi.Marker) error {
	if err := validateMarker(marker); err != nil {
		return err
	}
	if m.Find(marker.Kind, marker.ID) != nil {
		return &FieldError{"id", "it is taken"}
	}
	if m.byID[marker.Kind] == nil {
		m.byID[marker.Kind] = map[string]*abi.Marker{}
	}
	m.byID[marker.Kind][diag.Fold(marker.ID)], m.list = &marker, append(m.list, &marker)
	return nil
}

// Find returns a marker, or nil.
func (m *Markers) Find(kind abi.MarkerKind, id string) *abi.Marker {
	if kind > abi.Post {
		return nil
	}
	return m.byID[kind][diag.Fold(id)]
}

// Check returns a [*abi.ParamError] for each parameter that names an unknown marker.
func (m *Markers) Check(manifest *abi.Manifest, params *abi.Params) error {
	var problems []error
	for i, param := range manifest.Params {
		check := func(t abi.ParamType, value abi.Value) {
			if kind, isMarker := t.Marker(); isMarker && value.Text() != "" && m.Find(kind, value.Text()) == nil {
				problems = append(problems, &abi.ParamError{Name: param.Name, Message: m.whyNot(kind, value.Text())})
			}
		}
		value := params.At(i)
		check(param.Type, value)
		for item := range value.Len() {
			check(param.Of, value.Index(item))
		}
	}
	return errors.Join(problems...)
}

func (m *Markers) whyNot(kind abi.MarkerKind, id string) string {
	var known []string
	for _, marker := range m.list {
		if diag.Fold(marker.ID) == diag.Fold(id) {
			return fmt.Sprintf("%.128q is a %s, not a %s", id, marker.Kind, kind)
		}
		if marker.Kind == kind {
			known = append(known, marker.ID)
		}
	}
	return fmt.Sprintf("there is no %s %.128q%s", kind, id, diag.DidYouMean(id, known))
}

func (w *World) setMarkers(markers []abi.Marker) error {
	for _, marker := range markers {
		marker.Points = slices.Clone(marker.Points)
		if err := w.markers.Add(marker); err != nil {
			return about(marker.Kind.String(), marker.ID, err)
		}
		for i, point := range marker.Points {
			marker.Points[i] = w.onGround(point)
		}
	}
	return nil
}

// Markers returns the paths, zones and posts, on the ground. Do not change them.
func (w *World) Markers() []*abi.Marker { return w.markers.list }
