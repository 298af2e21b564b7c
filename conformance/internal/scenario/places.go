package scenario

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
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

// StockKey is the key of the suite's locked doors.
const StockKey = "key"

const taggedPost = "tagged-post-"

// TaggedPosts returns two posts with a tag, on open ground. Their ids are numbered from first.
func TaggedPosts(tag string, first int) (posts []abi.Marker) {
	for i, at := range []geom.Vec3{geom.XZ(8.5, 13.5), geom.XZ(13.5, 9.5)} {
		posts = append(posts, abi.Marker{Kind: abi.Post, ID: fmt.Sprint(taggedPost, first+i), Points: []geom.Vec3{at}, Tags: []string{tag}})
	}
	return posts
}

// IsTaggedPost reports whether an id is one that [TaggedPosts] gives.
func IsTaggedPost(id string) bool { return strings.HasPrefix(id, taggedPost) }

func cellOf(p geom.Vec3) geom.Vec3 { return geom.XZ(math.Floor(p.X), math.Floor(p.Z)) }

// DoorBeside returns a locked door within reach of a body.
func DoorBeside(id string, body geom.Vec3) host.Door {
	return host.Door{ID: id, From: cellOf(body).Add(geom.XZ(0, -2)), To: cellOf(body).Add(geom.XZ(1, -1)), Key: StockKey}
}

// Cage returns bars round the cell of a body.
func Cage(body geom.Vec3) []host.Door {
	bars := func(id string, x0, z0, x1, z1 float64) host.Door {
		return host.Door{ID: id, From: cellOf(body).Add(geom.XZ(x0, z0)), To: cellOf(body).Add(geom.XZ(x1, z1)), Transparent: true, Obstacle: true}
	}
	return []host.Door{bars("north", -1, -1, 2, 0), bars("south", -1, 1, 2, 2), bars("west", -1, 0, 0, 1), bars("east", 1, 0, 2, 1)}
}

// lockedGate shuts the keep's one doorway. The first NPC has its key, and the others only open doors.
func lockedGate() part {
	return func(s *Scenario) {
		s.World.Doors = append(s.World.Doors, host.Door{ID: "gate", From: geom.XZ(22, 11), To: geom.XZ(23, 13), Key: StockKey, Transparent: true})
		for i := range s.World.NPCs {
			s.World.NPCs[i].OpensDoors = new(true)
		}
		s.World.NPCs[0].Keys = []string{StockKey}
	}
}
