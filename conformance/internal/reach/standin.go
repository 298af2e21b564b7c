package reach

import (
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/host"
)

// mind is an NPC as a rehearsal needs it.
type mind struct {
	self      abi.Self
	time      float64
	markers   []abi.Marker
	perceived []abi.Entity
	state     int
	params    *abi.Params
	memory    []byte
	sequence  abi.Sequence
	facts     scenario.Facts
	// player and peer send its mail, since it may heed only one whom it knows.
	player, peer abi.Entity
}

func newMind(body host.Body, markers []abi.Marker, time float64) *mind {
	self := abi.Self{ID: body.ID, Name: body.Name, Position: body.Position, Facing: body.Facing, Home: body.Position, Radius: body.Radius}
	const metres = 2
	peer := abi.Entity{ID: 98, Name: "bob", Seen: true, Distance: metres, Position: body.Position.Add(geom.XZ(metres, 0))}
	player := peer
	player.ID, player.Name, player.Player = 99, "hero", true
	return &mind{self: self, time: time, markers: markers, player: player, peer: peer}
}

// standIn takes the host's place in a rehearsal. It gives plain answers and obeys nothing.
type standIn struct {
	*mind
	hasTags bool
}

var _ abi.NPC = (*standIn)(nil)

func (s *standIn) Marker(kind abi.MarkerKind, id string) *abi.Marker {
	if i := slices.IndexFunc(s.markers, func(m abi.Marker) bool { return m.Kind == kind && strings.EqualFold(m.ID, id) }); i >= 0 {
		return &s.markers[i]
	}
	return nil
}

func (s *standIn) FindPoints(search abi.Search) []abi.Place {
	return scenario.PlainPlaces(search, s.self.Position, s.markers)
}

func (s *standIn) Fact(key string, id abi.EntityID) abi.Value {
	switch id {
	case 0:
		return s.facts.World.Get(key)
	case s.self.ID:
		return s.facts.Own.Get(key)
	case s.player.ID:
		return s.facts.Players.Get(key)
	}
	return s.facts.Others.Get(key)
}

func (s *standIn) Self() abi.Self                                          { return s.self }
func (s *standIn) Time() float64                                           { return s.time }
func (s *standIn) Perceived() []abi.Entity                                 { return s.perceived }
func (s *standIn) HasTag(abi.EntityID, string) bool                        { return s.hasTags }
func (*standIn) Nearby(geom.Vec3, float64) []abi.Entity                    { return nil }
func (*standIn) Random() float64                                           { return 0.4 }
func (*standIn) LineOfSight(geom.Vec3) bool                                { return true }
func (*standIn) PathLength(geom.Vec3) (float64, bool)                      { return 3, true }
func (*standIn) Err() error                                                { return nil }
func (*standIn) RandomPoint(center geom.Vec3, _ float64) (geom.Vec3, bool) { return center, true }

func (*standIn) MoveTo(geom.Vec3, abi.Move)                 {}
func (*standIn) Follow(abi.EntityID, abi.Move)              {}
func (*standIn) Stop()                                      {}
func (*standIn) Face(float64)                               {}
func (*standIn) FaceToward(geom.Vec3)                       {}
func (*standIn) Turn(float64, float64)                      {}
func (*standIn) Watch(string, abi.Watch)                    {}
func (*standIn) Unwatch(string)                             {}
func (*standIn) SetTimer(string, float64, abi.TimerOptions) {}
func (*standIn) CancelTimer(string)                         {}
func (*standIn) Act(string, abi.ActOptions, abi.Value)      {}
func (*standIn) Claim(string)                               {}
func (*standIn) SetFact(string, abi.Value, abi.FactOptions) {}
func (*standIn) WatchFact(string, abi.FactWatch)            {}
func (*standIn) SetBody(abi.Value)                          {}
func (*standIn) SetDoor(string, bool)                       {}
func (*standIn) SetSolid(bool)                              {}
func (*standIn) SetPrompt(string)                           {}
func (*standIn) Say(string, float64)                        {}
func (*standIn) Noise(string, geom.Vec3, float64)           {}
func (*standIn) Send(abi.Address, string, abi.Value)        {}
func (*standIn) Emit(string, abi.Value)                     {}
func (*standIn) Log(string)                                 {}
