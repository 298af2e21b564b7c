// Package markers finds paths, zones and posts by id, for a world and for the scene loader.
package markers

import (
	"errors"
	"fmt"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

// UsualZoneRadius is the default, in metres.
const UsualZoneRadius = 5

// Set holds markers, whose ids match in any letter case. The zero value is empty.
type Set struct {
	list []*abi.Marker
	byID [abi.Post + 1]map[string]*abi.Marker
	posts
	// The last added of the list are the game's, and dropped names those of the config that it has taken away.
	added   int
	dropped []Name
}

// Add keeps a valid marker, unless one of its kind has its id already.
func (m *Set) Add(marker abi.Marker) (added bool) {
	if m.Find(marker.Kind, marker.ID) != nil {
		return false
	}
	if m.byID[marker.Kind] == nil {
		m.byID[marker.Kind] = map[string]*abi.Marker{}
	}
	m.byID[marker.Kind][diag.Fold(marker.ID)], m.list = &marker, append(m.list, &marker)
	if marker.Kind == abi.Post {
		m.addPost(&marker)
	}
	return true
}

// List returns the markers in the order added.
func (m *Set) List() []*abi.Marker { return m.list }

// Find returns a marker, or nil.
func (m *Set) Find(kind abi.MarkerKind, id string) *abi.Marker {
	if kind > abi.Post {
		return nil
	}
	return m.byID[kind][diag.Fold(id)]
}

// Check returns a [*abi.ParamError] for each parameter that names an unknown marker.
func (m *Set) Check(manifest *abi.Manifest, params *abi.Params) error {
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

func (m *Set) whyNot(kind abi.MarkerKind, id string) string {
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
