package scenario

import (
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// PlainPlaces answers a search where there is no level: with each post that has its tag, or
// else with one point beside its centre.
func PlainPlaces(search abi.Search, from geom.Vec3, markers []abi.Marker) (places []abi.Place) {
	if search.Tag == "" {
		at := from
		if search.HasCenter {
			at = search.Center
		}
		at.X += max(search.MinDistance, 1)
		return []abi.Place{{Position: at, Distance: from.Distance(at)}}
	}
	for _, m := range markers {
		if slices.ContainsFunc(m.Tags, func(tag string) bool { return strings.EqualFold(tag, search.Tag) }) {
			places = append(places, abi.Place{Position: m.Points[0], Distance: from.Distance(m.Points[0]), Post: m.ID})
		}
	}
	return places
}
