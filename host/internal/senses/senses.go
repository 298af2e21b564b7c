// Package senses works out what each NPC sees, watches, touches and hears, and turns
// the changes into events.
package senses

import (
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/space"
	"github.com/npchost/npchost/host/internal/workers"
	"github.com/npchost/npchost/perceptcore"
)

// Gaze is how far, how wide and from how high an NPC sees.
type Gaze struct {
	Range, FOV, EyeHeight float64
	// CloseRange is how near someone in sight must be for the cone not to lose them.
	CloseRange float64
}

// isSame tells 0 from -0, as a save does.
func (g Gaze) isSame(other Gaze) bool {
	bits := func(g Gaze) [4]uint64 {
		return [...]uint64{math.Float64bits(g.Range), math.Float64bits(g.FOV), math.Float64bits(g.EyeHeight), math.Float64bits(g.CloseRange)}
	}
	return bits(g) == bits(other)
}

// UsualCloseRange is the default, in metres.
const UsualCloseRange = 1.5

// Percept is another body that an NPC sees, watches or touches. It is a copy, so
// it can outlast the body.
type Percept struct {
	ID             abi.EntityID
	Inside         uint32 // the bits of the watches that hold it
	Player         bool
	Seen, Touching bool
	Name           string
	At             geom.Vec3
	Facing, Radius float64
}

func (p *Percept) isKnown() bool { return p.Seen || p.Inside != 0 }

// describe fills in an entity that is zero.
func (p *Percept) describe(e *abi.Entity, distance float64) {
	e.ID, e.Name, e.Player, e.Seen = p.ID, p.Name, p.Player, p.Seen
	e.Position, e.Distance, e.Facing, e.Radius = p.At, distance, p.Facing, p.Radius
}

// State is all that this part knows of one NPC.
type State struct {
	Percepts []Percept // by id
	Watches  []Watch
	Notices  []string // the folded tags of the NPCs that it senses as it does players
	Gaze     Gaze
}

type sensor struct {
	State
	outlook   *outlook // nil until it has looked for NPCs
	suspended bool
	// perceivesPlayers is true at least while it does.
	perceivesPlayers bool
	// isShared marks one that has never sensed anything, and stands for all NPCs that see alike.
	isShared bool
}

// own returns an NPC's sensor for changing.
func (s *Senses) own(slot bodies.Slot) *sensor {
	if s.sensors[slot].isShared {
		s.sensors[slot] = new(*s.sensors[slot])
		s.sensors[slot].isShared = false
	}
	return s.sensors[slot]
}

// shared returns a sensor that has sensed nothing.
func (s *Senses) shared(gaze Gaze, notices []string) *sensor {
	return s.recent.Get(func(n *sensor) bool { return n.Gaze.isSame(gaze) && slices.Equal(n.Notices, notices) }, func() *sensor {
		return &sensor{State: State{Gaze: gaze, Notices: notices}, perceivesPlayers: true, isShared: true}
	})
}

// withRoom returns a copy of a sensor that has the percept and the watch of a chase beside it,
// since a tick with many chasers is bound by cache misses. Most NPCs never need one.
func (n *sensor) withRoom() *sensor {
	roomy := &struct {
		percept [1]Percept
		sensor
		watch [1]Watch
	}{sensor: *n}
	roomy.Percepts, roomy.Watches = append(roomy.percept[:0], n.Percepts...), append(roomy.watch[:0], n.Watches...)
	return &roomy.sensor
}

// summary is the little that a tick reads to learn that an NPC has nothing to sense.
type summary struct {
	// reach is how far away a target may matter, or 0 if none can.
	reach float64
	// alert means that it must sense even with no target in reach.
	alert bool
	// watches means that it has any, and seeks that it looks for NPCs by a tag.
	watches, seeks bool
	// isKeen means that it may sense something with no player in the usual reach.
	isKeen bool
}

// Senses is the senses of a world's NPCs.
type Senses struct {
	bodies    *bodies.Table
	terrain   space.Terrain
	sensors   bodies.Column[*sensor] // nil for a player
	summaries bodies.Column[summary]
	// widestPlayer is the greatest radius that a player has had.
	widestPlayer float64

	// The rest only makes ticks fast, and may change no result.
	recent  bodies.Shared[sensor]
	targets targets
	round   int // counts the calls of Sense
	pool    *workers.Pool
	scratch []scratch // by worker
	reports []Report  // by run
	job     func(worker, run int)
}

// New returns the senses for a table that is still empty.
func New(table *bodies.Table, terrain space.Terrain, pool *workers.Pool) *Senses {
	s := &Senses{bodies: table, terrain: terrain, pool: pool, scratch: make([]scratch, pool.Size())}
	s.job = s.senseRun // bound once, because binding allocates
	table.Attach(&s.sensors, &s.summaries)
	return s
}

// Set gives an NPC a copy of a state.
func (s *Senses) Set(slot bodies.Slot, state State) {
	if len(state.Percepts)+len(state.Watches) > 0 {
		s.sensors[slot] = (&sensor{State: state, perceivesPlayers: true}).withRoom()
	} else {
		s.sensors[slot] = s.shared(state.Gaze, state.Notices)
	}
	s.targets.stale = true
	s.summarise(slot)
}

// Of returns an NPC's state. Do not change it.
func (s *Senses) Of(slot bodies.Slot) *State { return &s.sensors[slot].State }

// Describe changes how an NPC sees and whom it notices. Call it too when its radius has changed.
func (s *Senses) Describe(slot bodies.Slot, gaze Gaze, notices []string) {
	n := s.sensors[slot]
	s.targets.stale = s.targets.stale || !slices.Equal(notices, n.Notices)
	if n.isShared {
		s.sensors[slot] = s.shared(gaze, notices)
	} else {
		n.Gaze, n.Notices = gaze, notices
	}
	s.summarise(slot)
}

// Suspend stops or starts an NPC's sensing. What it has perceived stays meanwhile.
func (s *Senses) Suspend(slot bodies.Slot, suspended bool) {
	if s.sensors[slot].suspended != suspended {
		s.own(slot).suspended = suspended
		s.summarise(slot)
	}
}

// WidestPlayer returns the greatest radius that [Senses.AllowForPlayer] was given.
func (s *Senses) WidestPlayer() float64 { return s.widestPlayer }

// AllowForPlayer makes every NPC sense far enough to feel a body of this radius.
func (s *Senses) AllowForPlayer(radius float64) {
	if radius <= s.widestPlayer {
		return
	}
	s.widestPlayer = radius
	for slot, n := range s.sensors {
		if n != nil {
			s.summarise(bodies.Slot(slot))
		}
	}
}

func (s *Senses) summarise(slot bodies.Slot) {
	n, sum := s.sensors[slot], &s.summaries[slot]
	if n.outlook != nil {
		n.outlook.round = -1
	}
	if n.suspended {
		*sum = summary{}
		return
	}
	*sum = summary{
		reach: max(n.Gaze.Range, s.bodies.Agent(slot).Radius+s.widestPlayer+contactRelease),
		alert: len(n.Percepts) > 0, watches: len(n.Watches) > 0, seeks: len(n.Notices) > 0,
	}
	for i := range n.Watches {
		if watch := &n.Watches[i]; watch.Fixed {
			sum.alert, sum.seeks = true, sum.seeks || watch.Tag != ""
		} else {
			sum.reach, sum.seeks = max(sum.reach, watch.Release), sum.seeks || watch.Tag != ""
		}
	}
	sum.isKeen = sum.alert || sum.seeks || sum.reach > bodies.UsualReach
}

// Known returns what an NPC perceives now of another body, or nil.
func (s *Senses) Known(slot bodies.Slot, id abi.EntityID) *Percept {
	percepts := s.sensors[slot].Percepts
	for i := range percepts {
		if p := &percepts[i]; p.ID == id && p.isKnown() {
			return p
		}
	}
	return nil
}

// Locate returns where an NPC perceives another body, if it does.
func (s *Senses) Locate(slot bodies.Slot, id abi.EntityID) (geom.Vec3, bool) {
	if p := s.Known(slot, id); p != nil {
		return p.At, true
	}
	return geom.Vec3{}, false
}

// Perceived appends the bodies that an NPC sees or has in a watch, in order of id.
func (s *Senses) Perceived(dst []abi.Entity, slot bodies.Slot) []abi.Entity {
	for _, p := range s.sensors[slot].Percepts {
		if p.isKnown() {
			dst = append(dst, abi.Entity{})
			p.describe(&dst[len(dst)-1], s.bodies.Agent(slot).Position.Distance(p.At))
		}
	}
	return dst
}

// Nearest returns the nearest of those, nearest first and then by id, in the memory of an earlier list.
func (s *Senses) Nearest(list []abi.Entity, slot bodies.Slot) []abi.Entity {
	percepts, from, ranked := s.sensors[slot].Percepts, s.bodies.Agent(slot).Position, s.scratch[0].ranked[:0]
	for i := range percepts {
		if p := &percepts[i]; p.isKnown() {
			ranked = append(ranked, bodies.Ranked{Distance: from.Distance(p.At), Index: int32(i)})
		}
	}
	s.scratch[0].ranked = ranked
	bodies.SortRanked(ranked)
	list = append(list[:0], make([]abi.Entity, min(len(ranked), abi.MaxResults))...)
	for i := range list {
		percepts[ranked[i].Index].describe(&list[i], ranked[i].Distance)
	}
	return list
}

// Shape returns a body as sight meets it.
func (s *Senses) Shape(b *bodies.Body) perceptcore.Body {
	return perceptcore.Body{At: s.bodies.Agent(b.Slot).Position, Height: b.Height}
}

// Ray looks from an NPC's eye at a body, whatever the range and the cone.
func (s *Senses) Ray(slot bodies.Slot, body perceptcore.Body) perceptcore.Hit {
	eye := s.bodies.Agent(slot).Position.Add(geom.Vec3{Y: s.sensors[slot].Gaze.EyeHeight})
	return s.terrain.Ray(eye, body.At.Add(geom.Vec3{Y: body.Height}))
}

// Explain says whether an NPC sees a body now, and if not, why.
func (s *Senses) Explain(slot bodies.Slot, other *bodies.Body) perceptcore.Sighting {
	gaze := &s.sensors[slot].Gaze
	eye, body := gaze.from(s.bodies.Agent(slot)), s.Shape(other)
	sighting := s.terrain.Explain(eye, body)
	if known := s.Known(slot, other.ID); sighting.Verdict == perceptcore.OutOfCone && known != nil && known.Seen && gaze.isClose(eye.At, body.At) {
		halfFOV := sighting.HalfFOV
		sighting = s.terrain.Explain(allRound(eye), body)
		sighting.HalfFOV, sighting.CloseRange = halfFOV, gaze.CloseRange
	}
	if sighting.Verdict == perceptcore.OutOfRange || sighting.Verdict == perceptcore.OutOfCone {
		eye.Range = sighting.Distance + 1
		sighting.Hit = s.terrain.Explain(allRound(eye), body).Hit
	}
	return sighting
}
