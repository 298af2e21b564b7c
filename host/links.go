package host

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/mesh"
)

// MaxLinks is how many links a level may be given.
const MaxLinks = 1024

// Link is a way that is not walked, such as a ladder or a jump.
type Link struct {
	// ID is unique among links, in any letter case.
	ID       string    `json:"id"`
	From     geom.Vec3 `json:"from"`
	To       geom.Vec3 `json:"to"`
	BothWays bool      `json:"both_ways,omitzero"`
	// Kind is for the game, to choose an animation by. Empty means "link".
	Kind string `json:"kind,omitzero"`
	// Seconds is how long it takes to cross. 0 means as long as a walk of its length.
	Seconds float64 `json:"seconds,omitzero"`
}

// Validate returns a [*FieldError] for the first field that is out of range.
func (k Link) Validate() error {
	return firstError(checkName("id", k.ID), checkPoint("from", k.From), checkPoint("to", k.To),
		checkOptionalName("kind", k.Kind), checkRange("seconds", k.Seconds, 0, 3600))
}

// CheckLink returns a [*FieldError] if a link is out of range, or has an end that is not on
// the level's ground.
func (l *Level) CheckLink(k Link) error {
	if err := k.Validate(); err != nil {
		return err
	}
	for i, end := range [...]geom.Vec3{k.From, k.To} {
		if l.meshes != nil && !l.meshes.Usual.IsNear(l.OnGround(end), mesh.LinkReach) || l.meshes == nil && !l.grid.IsOpen(end) {
			return &FieldError{[...]string{"from", "to"}[i], fmt.Sprintf("there is no ground to stand on at (%g, %g, %g)", end.X, end.Y, end.Z)}
		}
	}
	return nil
}

// WithLinks returns the same level with links in place of any that it has.
func (l *Level) WithLinks(links []Link) (*Level, error) {
	if len(links) > MaxLinks {
		return nil, fmt.Errorf("a level may have %d links, but there are %d", MaxLinks, len(links))
	}
	linked, taken := *l, map[string]bool{}
	linked.links = slices.Clone(links)
	linked.ways = make([]navcore.Link, len(links))
	for i, k := range links {
		err := l.CheckLink(k)
		if taken[diag.Fold(k.ID)] {
			err = &FieldError{"id", "it is taken"}
		}
		if err != nil {
			return nil, about("link", k.ID, err)
		}
		taken[diag.Fold(k.ID)] = true
		from, to := l.OnGround(k.From), l.OnGround(k.To)
		linked.ways[i] = navcore.Link{
			ID: k.ID, From: from, To: to, BothWays: k.BothWays, Kind: cmp.Or(k.Kind, "link"),
			Seconds: cmp.Or(k.Seconds, to.Sub(from).Length()/abi.DefaultSpeed),
		}
	}
	var err error
	switch {
	case slices.Equal(linked.ways, l.ways):
	case l.bakery != nil:
		linked.meshes, err = l.bakery.Meshes(linked.ways)
	default:
		linked.grid, err = linked.newGrid()
	}
	return &linked, err
}

// Links returns those that the level was given.
func (l *Level) Links() []Link { return slices.Clone(l.links) }
