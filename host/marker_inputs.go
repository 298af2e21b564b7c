package host

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/markers"
	"github.com/npchost/npchost/host/internal/minds"
)

// Path adds a path, or replaces the one with its id. As with a [Zone] and a [Post], each NPC
// with a parameter that names it gets the event reloaded.
type Path struct {
	ID     string      `json:"id"`
	Points []geom.Vec3 `json:"points"`
	// NoHeight is as for an [NPC], of the points whose height is 0.
	NoHeight bool `json:"no_height,omitzero"`
}

// Zone adds a zone, or replaces the one with its id.
type Zone struct {
	ID     string    `json:"id"`
	Center geom.Vec3 `json:"center"`
	Radius *float64  `json:"radius,omitzero"` // 5 m
	// NoHeight is as for an [NPC].
	NoHeight bool `json:"no_height,omitzero"`
}

// Post adds a post, or replaces the one with its id. Claims on that stay, as far as there is room.
type Post struct {
	ID     string    `json:"id"`
	At     geom.Vec3 `json:"at"`
	Facing float64   `json:"facing,omitzero"`
	Tags   []string  `json:"tags,omitzero"`
	Data   abi.Value `json:"data,omitzero"`
	// Capacity is how many NPCs can claim it. 0 means 1.
	Capacity int `json:"capacity,omitzero"`
	// NoHeight is as for an [NPC].
	NoHeight bool `json:"no_height,omitzero"`
}

// RemoveMarker takes a path, a zone or a post away, and ends the claims on it. A parameter that
// names it takes its default until it is back. It is refused while an NPC cannot do without it.
type RemoveMarker struct {
	ID string `json:"id"`
	// Kind is "path", "zone" or "post". It is needed only if two kinds have the id.
	Kind string `json:"kind,omitzero"`
}

func (p Path) apply(w *World) error {
	return putMarker(w, abi.Marker{Kind: abi.Path, ID: p.ID, Points: slices.Clone(p.Points)}, "points", p.NoHeight)
}

func (z Zone) apply(w *World) error {
	zone := abi.Marker{Kind: abi.Zone, ID: z.ID, Points: []geom.Vec3{z.Center}, Radius: orDefault(z.Radius, markers.UsualZoneRadius)}
	return putMarker(w, zone, "center", z.NoHeight)
}

func (p Post) apply(w *World) error {
	if err := checkSentData("data", p.Data); err != nil {
		return about("post", p.ID, err)
	}
	post := abi.Marker{Kind: abi.Post, ID: p.ID, Points: []geom.Vec3{p.At}, Facing: plainZero(p.Facing), Tags: p.Tags, Data: p.Data, Capacity: p.Capacity}
	return putMarker(w, post, "at", p.NoHeight)
}

func putMarker(w *World, marker abi.Marker, field string, noHeight bool) error {
	old, err := w.markers.Find(marker.Kind, marker.ID), ValidateMarker(marker)
	for i := 0; err == nil && i < len(marker.Points); i++ {
		point := &marker.Points[i]
		err = w.level.withHeight(field, point, noHeight && point.Y == 0)
		*point = w.space.OnGround(*point)
	}
	if err == nil && old == nil && w.markers.IsFull() {
		err = fmt.Errorf("a game may add up to %d markers", markers.MostAdded)
	}
	if err != nil {
		return about(marker.Kind.String(), marker.ID, err)
	}
	change := markerChange{w, markers.Name{Kind: marker.Kind, ID: marker.ID}}
	change.announce("set", w.markers.Put(marker))
	change.tell(change.users())
	w.mayWakeAbsent = true
	return nil
}

func (r RemoveMarker) apply(w *World) error {
	var found []*abi.Marker
	for kind := abi.Path; kind <= abi.Post; kind++ {
		if marker := w.markers.Find(kind, r.ID); marker != nil && (r.Kind == "" || r.Kind == kind.String()) {
			found = append(found, marker)
		}
	}
	switch {
	case len(found) == 0:
		return fmt.Errorf("there is no %.16s %.128q", cmp.Or(r.Kind, "marker"), r.ID)
	case len(found) > 1:
		return about("marker", r.ID, &FieldError{"kind", fmt.Sprintf("it is needed, since a %s and a %s have this id", found[0].Kind, found[1].Kind)})
	}
	old := found[0]
	change := markerChange{w, markers.Name{Kind: old.Kind, ID: old.ID}}
	users := change.users()
	for _, b := range users {
		if err := change.checkNotNeeded(b); err != nil {
			return about(old.Kind.String(), old.ID, err)
		}
	}
	change.announce("removed", w.markers.Remove(change.name))
	w.minds.ForgetBindings()
	change.tell(users)
	return nil
}

// markerChange brings a world's NPCs up to date with one marker.
type markerChange struct {
	world *World
	name  markers.Name
}

func (c markerChange) announce(state string, ended []markers.Claim) {
	w := c.world
	event := w.trace.add(EventMarker, nil)
	event.Name, event.State, event.Reason = c.name.ID, state, c.name.Kind.String()
	for _, claim := range ended {
		w.trace.claim(w.bodies.ByID(claim.Holder), claim.Post, "released")
	}
}

// users returns the NPCs with a parameter that names the marker, or did until it was removed.
func (c markerChange) users() (users []*bodies.Body) {
	w, known := c.world, map[*abi.Params]bool{}
	for b := range w.bodies.All() {
		if b.Player {
			continue
		}
		mind := w.minds.Of(b.Slot)
		manifest := mind.Behaviour.Manifest
		uses, isKnown := known[mind.Params]
		if !isKnown {
			uses = c.name.IsAmong(manifest, mind.Params.At)
			known[mind.Params] = uses
		}
		withheld := func(i int) abi.Value { return mind.Withheld().Get(manifest.Params[i].Name) }
		if uses || mind.Withheld().Len() > 0 && c.name.IsAmong(manifest, withheld) {
			users = append(users, b)
		}
	}
	return users
}

// checkNotNeeded refuses to leave an NPC with a parameter that has no default to fall back on.
func (c markerChange) checkNotNeeded(b *bodies.Body) error {
	mind := c.world.minds.Of(b.Slot)
	manifest := mind.Behaviour.Manifest
	for i, param := range manifest.Params {
		if c.name.IsIn(&param, mind.Params.At(i)) && (param.Required || c.name.IsIn(&param, param.Default)) {
			return fmt.Errorf("%s cannot do without it, as its parameter %q; update or remove that NPC first", b.Name, param.Name)
		}
	}
	return nil
}

// tell gives its users the marker as it is now, and so the memories that hold it or did. Each is
// then as a save would bring it back.
func (c markerChange) tell(users []*bodies.Body) {
	w := c.world
	for _, b := range users {
		mind := w.minds.Of(b.Slot)
		if err := w.rebind(b, mind.Given); err != nil {
			w.trace.log(b, err.Error())
		}
	}
	bit, id := markers.Bit(c.name.ID), bytes.ToLower([]byte(c.name.ID))
	for b := range w.bodies.All() {
		if mind := w.minds.Of(b.Slot); !b.Player && mind.MarkersAsked&bit != 0 {
			rereadMemory(mind, id)
		}
	}
}

// rereadMemory has a mind ask again for the markers that it holds, after which only those concern it.
// A memory that a save would not keep whole is spared, unless it names the id, which is in lower case.
func rereadMemory(mind *minds.Mind, id []byte) {
	memory, err := mind.Memory(nil)
	if isWhole := err == nil && len(memory) > 0; !isWhole && !bytes.Contains(bytes.ToLower(memory), id) {
		return
	}
	if brain, err := mind.Behaviour.Instance.NewBrain(mind.Params, memory); err == nil {
		mind.Release()
		mind.Brain.Brain, mind.MarkersAsked = brain, 0
	}
}
