package wasm

import (
	"fmt"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// fakeNPC gives fixed answers and writes down what it is asked and told.
type fakeNPC struct {
	abi.NPC  // for the operations that no test uses
	calls    []string
	queries  bool // write those down too
	silent   bool
	ticks    int // of one second, since the time that it starts at
	entities []abi.Entity
	markers  []*abi.Marker
	random   geom.Rand
	err      error
}

func note[A, B, C any](n *fakeNPC, name string, arity int, a A, b B, c C) {
	if !n.silent {
		n.calls = append(n.calls, strings.TrimSuffix(fmt.Sprintln([]any{name, a, b, c}[:arity+1]...), "\n"))
	}
}

func ask[A, B any](n *fakeNPC, name string, a A, b B) {
	if n.queries {
		note(n, name, 2, a, b, 0)
	}
}

func (n *fakeNPC) take() []string {
	calls := n.calls
	n.calls = nil
	return calls
}

func (n *fakeNPC) Self() abi.Self {
	return abi.Self{ID: 7, Name: "ada", Position: vec(1, 2, 3), Facing: 40, Home: vec(5, 6, 7), HomeFacing: 80, Radius: 0.35}
}

func (n *fakeNPC) Time() float64 { return 12.5 + float64(n.ticks) }

func (n *fakeNPC) Marker(kind abi.MarkerKind, id string) *abi.Marker {
	for _, marker := range n.markers {
		if marker.Kind == kind && strings.EqualFold(marker.ID, id) {
			return marker
		}
	}
	return nil
}

func (n *fakeNPC) Perceived() []abi.Entity { return n.entities }

func (n *fakeNPC) Nearby(center geom.Vec3, radius float64) []abi.Entity {
	ask(n, "nearby", center, radius)
	return n.entities[1:]
}

func (n *fakeNPC) FindPoints(search abi.Search) []abi.Place {
	ask(n, "find_points", search, 0)
	return []abi.Place{{Position: vec(1, 2, 3), Distance: 4}, {Position: vec(5, 6, 7), Distance: 8, Post: "gate"}}
}

func (n *fakeNPC) Claim(post string)            { note(n, "claim", 1, post, 0, 0) }
func (n *fakeNPC) SetDoor(id string, open bool) { note(n, "set_door", 2, id, open, 0) }

func (n *fakeNPC) HasTag(id abi.EntityID, tag string) bool {
	ask(n, "has_tag", id, tag)
	return id == 2
}

func (n *fakeNPC) Random() float64 { note(n, "random", 0, 0, 0, 0); return n.random.Float64() }

func (n *fakeNPC) RandomPoint(center geom.Vec3, radius float64) (geom.Vec3, bool) {
	ask(n, "random_point", center, radius)
	return center.Scale(radius), radius > 0
}

func (n *fakeNPC) LineOfSight(to geom.Vec3) bool { ask(n, "line_of_sight", to, 0); return to.X == 1 }

func (n *fakeNPC) PathLength(to geom.Vec3) (float64, bool) {
	ask(n, "path_length", to, 0)
	return 9.5, to.X == 1
}

func (n *fakeNPC) MoveTo(to geom.Vec3, m abi.Move)           { note(n, "move_to", 2, to, m, 0) }
func (n *fakeNPC) Follow(id abi.EntityID, m abi.Move)        { note(n, "follow", 2, id, m, 0) }
func (n *fakeNPC) Stop()                                     { note(n, "stop", 0, 0, 0, 0) }
func (n *fakeNPC) Face(degrees float64)                      { note(n, "face", 1, degrees, 0, 0) }
func (n *fakeNPC) FaceToward(p geom.Vec3)                    { note(n, "face_toward", 1, p, 0, 0) }
func (n *fakeNPC) Turn(degrees, seconds float64)             { note(n, "turn", 2, degrees, seconds, 0) }
func (n *fakeNPC) Watch(name string, w abi.Watch)            { note(n, "watch", 2, name, w, 0) }
func (n *fakeNPC) Unwatch(name string)                       { note(n, "unwatch", 1, name, 0, 0) }
func (n *fakeNPC) CancelTimer(name string)                   { note(n, "cancel_timer", 1, name, 0, 0) }
func (n *fakeNPC) SetSolid(solid bool)                       { note(n, "set_solid", 1, solid, 0, 0) }
func (n *fakeNPC) SetPrompt(text string)                     { note(n, "set_prompt", 1, text, 0, 0) }
func (n *fakeNPC) Say(text string, seconds float64)          { note(n, "say", 2, text, seconds, 0) }
func (n *fakeNPC) Noise(name string, p geom.Vec3, d float64) { note(n, "noise", 3, name, p, d) }
func (n *fakeNPC) Emit(name string, data abi.Value)          { note(n, "emit", 2, name, data, 0) }
func (n *fakeNPC) Log(text string)                           { note(n, "log", 1, text, 0, 0) }
func (n *fakeNPC) Err() error                                { return n.err }

func (n *fakeNPC) SetTimer(name string, seconds float64, o abi.TimerOptions) {
	note(n, "set_timer", 3, name, seconds, o)
}

func (n *fakeNPC) Send(to abi.Address, name string, data abi.Value) {
	note(n, "send", 3, to, name, data)
}

func (n *fakeNPC) Fact(key string, id abi.EntityID) abi.Value {
	return map[string]abi.Value{"hour 0": abi.Number(7), "bag 2": abi.String(strings.Repeat("z", 5000))}[fmt.Sprint(key, " ", id)]
}

func (n *fakeNPC) SetFact(key string, v abi.Value, o abi.FactOptions) {
	note(n, "set_fact", 3, key, v, o)
}
func (n *fakeNPC) WatchFact(key string, w abi.FactWatch) { note(n, "watch_fact", 2, key, w, 0) }
func (n *fakeNPC) Act(name string, o abi.ActOptions, data abi.Value) {
	note(n, "act", 3, name, o, data)
}
func (n *fakeNPC) SetBody(changes abi.Value) { note(n, "set_body", 1, changes, 0, 0) }

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func newFakeNPC() *fakeNPC {
	return &fakeNPC{
		random: geom.NewRand(1, "npc"),
		entities: []abi.Entity{
			{ID: 1, Name: "shade", Position: vec(2, 0, 2), Distance: 1, Player: true},
			{ID: 2, Name: "héro", Position: vec(4, 1, 5), Distance: 3, Seen: true, Facing: 30, Radius: 0.4},
			{ID: 3, Name: strings.Repeat("n", abi.MaxNameBytes), Position: vec(8, 0, 9), Distance: 6, Goal: vec(7, 8, 9), HasGoal: true},
		},
		markers: []*abi.Marker{
			{Kind: abi.Path, ID: "Wall", Points: []geom.Vec3{vec(1, 0, 1), vec(2, 0, 2), vec(3, 0, 3)}},
			{Kind: abi.Path, ID: "spot", Points: []geom.Vec3{vec(9, 0, 9)}},
			{Kind: abi.Zone, ID: "yard", Points: []geom.Vec3{vec(4, 5, 6)}, Radius: 7},
			{Kind: abi.Post, ID: "gate", Points: []geom.Vec3{vec(8, 9, 10)}, Facing: 11, Capacity: 3, Free: 2, Tags: []string{"seat", "é"}, Data: abi.String("soft")},
		},
	}
}
