package host

import (
	"errors"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/places"
	"github.com/npchost/npchost/host/internal/prices"
)

// This file joins a handler's search for places, and its claims, to the parts.

func takeSearch(s *abi.Search) error {
	if s.Order >= abi.OrderCount {
		return &FieldError{"order", "it is not walk, near, far or random"}
	}
	return firstError(
		takePoint("center", &s.Center), takePoint("hidden_from", &s.HiddenFrom), takePoint("visible_from", &s.VisibleFrom),
		takePoint("away_from", &s.AwayFrom), checkDistance("radius", s.Radius), checkDistance("min_distance", s.MinDistance),
		checkDistance("max_distance", s.MaxDistance), checkDistance("max_walk", s.MaxWalk), checkDistance("spacing", s.Spacing),
		checkRange("height", s.Height, 0, 1000), checkRange("count", float64(s.Count), 0, abi.MaxResults), checkOptionalName("tag", s.Tag),
	)
}

func (c *call) FindPoints(search abi.Search) []abi.Place {
	const name = "find_points"
	if !c.allow(name, prices.Search, takeSearch(&search)) || !c.stepAside(name) {
		return nil
	}
	if search.HasCenter {
		search.Center = c.space.OnGround(search.Center)
	}
	search.HiddenFrom = c.watcherAt(search.HiddenFrom, search.HasHiddenFrom)
	search.VisibleFrom = c.watcherAt(search.VisibleFrom, search.HasVisibleFrom)
	seeker := places.Seeker{ID: c.body().ID, At: c.agent().Footing(), Height: c.body().Height, Walker: c.space.Walker(c.slot), Random: &c.mind.Random}
	found, work := c.places.Find(seeker, search, c.markers.Tagged(search.Tag))
	if !c.allow(name, work+prices.Entity*len(found), nil) {
		return nil
	}
	return found
}

func (c *call) watcherAt(p geom.Vec3, isGiven bool) geom.Vec3 {
	if !isGiven {
		return p
	}
	return c.meant(p)
}

func (c *call) Claim(post string) {
	c.add(claim, "claim", 0, checkOptionalName("post", post)).name = post
}

// claim moves an NPC's claim to the post with an id, or ends it for "".
func (p *parts) claim(b *bodies.Body, id string) {
	post := p.markers.Find(abi.Post, id)
	if post == nil || post != p.markers.Held(b.ID) {
		p.release(b)
		p.take(b, id, post)
	}
}

func (p *parts) take(b *bodies.Body, id string, post *abi.Marker) {
	switch {
	case id == "":
	case post == nil:
		p.trace.claim(b, id, "refused").Reason = "unknown"
	case p.markers.Take(b.ID, post):
		p.trace.claim(b, post.ID, "taken")
	default:
		p.trace.claim(b, post.ID, "refused").Reason = "full"
	}
}

func (p *parts) release(b *bodies.Body) {
	if post := p.markers.Release(b.ID); post != nil {
		p.trace.claim(b, post.ID, "released")
	}
}

func (t *trace) claim(b *bodies.Body, post, state string) *Event {
	event := t.add(EventClaim, b)
	event.Name, event.State = post, state
	return event
}

// restoreClaims gives back the saved places, as far as the config's posts still have them.
func (r *restoration) restoreClaims() {
	w := r.world
	for _, claim := range r.state.Claims {
		b, post := w.bodies.ByID(claim.Holder), w.markers.Find(abi.Post, claim.Post)
		if b == nil || b.Player || w.markers.Held(b.ID) != nil {
			continue
		}
		if post == nil || !w.markers.Take(b.ID, post) {
			w.trace.notice("%s has lost its place at the post %q, which has gone or has fewer places", b.Name, diag.Printable(claim.Post))
		}
	}
}

func checkPost(m abi.Marker) error {
	if m.Kind != abi.Post && (len(m.Tags) > 0 || !m.Data.IsNil() || m.Capacity != 0) {
		return errors.New("only a post has tags, data and a capacity")
	}
	return errors.Join(checkNames("tags", m.Tags), checkSentData("data", m.Data), checkRange("capacity", float64(m.Capacity), 0, MaxEntities))
}
