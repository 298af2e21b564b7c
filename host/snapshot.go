package host

import (
	"fmt"
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/codec"
)

// snapshot walks a world's state to hash, save or restore it. The order of its
// calls is the save format.
type snapshot struct {
	*codec.Codec
	world *World
	// hashing leaves out what does not change how the world goes on.
	hashing bool
	// refused is a failure that is not damage.
	refused error
	memory  []byte

	// These are for restoring.
	anyLevel, otherLevel bool
	replan               bool
	changed              map[*behaviour]int   // with the memory version of the saved plugin
	missing              map[*behaviour]error // stand-ins for those that did not start
	grafts               []pendingGraft
}

// pendingGraft waits for the world to be whole before an NPC adopts it.
type pendingGraft struct {
	npc   *entity
	graft graft
	state string
}

// maxTick keeps sums of ticks far from overflow.
const maxTick = 1 << 52

func (s *snapshot) refuse(err error) {
	if s.refused == nil && s.Err() == nil && err != nil {
		s.refused = err
		s.Check(err)
	}
}

// ok reports whether fields have been read and can be trusted.
func (s *snapshot) ok() bool { return s.Reading() && s.Err() == nil }

func (s *snapshot) all() {
	w := s.world
	s.header()
	codec.List(s.Codec, &w.doors, maxDoors, s.door)

	behaviours := slices.Clone(w.behaviours)
	if s.hashing {
		behaviours = slices.DeleteFunc(behaviours, func(b *behaviour) bool { return b.count == 0 && b.faults == 0 })
	}
	codec.List(s.Codec, &behaviours, MaxEntities, s.behaviour)

	for i := range s.Count(len(w.entities), MaxEntities) {
		if !s.Reading() {
			s.entity(w.entities[i], behaviours)
		} else if s.ok() {
			s.entity(&entity{}, behaviours)
		}
	}
	codec.List(s.Codec, &w.outbox, math.MaxInt32, s.parcel)
	s.lanes(&w.playerLanes)
	for _, b := range behaviours {
		if s.Err() == nil {
			s.lanes(&b.lanes)
		}
	}
}

func (s *snapshot) header() {
	w := s.world
	level := w.level.digest[:]
	if s.Bytes(&level); s.ok() && string(level) != string(w.level.digest[:]) {
		if s.otherLevel, s.replan = true, true; !s.anyLevel {
			s.refuse(ErrOtherLevel)
		}
	}
	codec.Uint(s.Codec, &w.seed, math.MaxUint64)
	codec.Uint(s.Codec, &w.rate, MaxTickRate)
	codec.Uint(s.Codec, &w.tick, maxTick)
	codec.Uint(s.Codec, &w.lastID, math.MaxUint32)
	s.Float(&w.widestPlayer, 0, maxRadius)
	if s.Require(w.rate > 0, "the tick rate"); s.ok() {
		w.seconds = 1 / float64(w.rate)
	}
}

func (s *snapshot) door(d *Door) {
	s.Name(&d.ID)
	s.Point(&d.From, &d.To)
	s.Bool(&d.Open, &d.Transparent, &d.Passable)
	s.Float(&d.Cover, 0, codec.Far)
	if !s.ok() {
		return
	}
	w := s.world
	_, taken := w.doorIndex[diag.Fold(d.ID)]
	s.Require(!taken, "a door's id")
	if s.Check(d.Validate()); s.ok() {
		if w.doorIndex[diag.Fold(d.ID)] = len(w.doors) - 1; !d.Open {
			w.shut(*d)
		}
	}
}

func (s *snapshot) behaviour(slot **behaviour) {
	var name, digest string
	var memoryVersion, faults int
	var debt float64
	var mail []postage
	if b := *slot; b != nil {
		name, digest, memoryVersion = b.name, b.manifest.Digest, max(b.manifest.MemoryVersion, 0)
		faults, debt, mail = b.faults, b.debt, b.postage
	}
	// Moving or renaming a plugin's file does not change the hash.
	if !s.hashing {
		s.Text(&name)
		s.Text(&digest)
		codec.Uint(s.Codec, &memoryVersion, math.MaxInt)
		s.Float(&debt, 0, math.MaxFloat64)
		codec.List(s.Codec, &mail, MaxEntities, func(p *postage) {
			s.Text(&p.from)
			s.Float(&p.debt, 0, math.MaxFloat64)
		})
	}
	codec.Uint(s.Codec, &faults, math.MaxInt32)
	if !s.ok() {
		return
	}
	w := s.world
	if _, started := w.placeOfBehaviour(name); started {
		s.Require(false, "a behaviour's name")
		return
	}
	before := len(w.events)
	b, err := w.behaviour(name)
	if err != nil {
		// Its last NPC may have gone before the save, and its file since.
		*slot, w.events = &behaviour{}, w.events[:before]
		if s.missing == nil {
			s.missing = map[*behaviour]error{}
		}
		s.missing[*slot] = fmt.Errorf("the save needs the behaviour %.128q: %w", name, err)
		return
	}
	*slot = b
	if b.manifest.Digest == digest {
		b.faults, b.debt, b.postage = faults, debt, mail
		w.events = w.events[:before] // it has printed those lines before
		return
	}
	if s.changed == nil {
		s.changed = map[*behaviour]int{}
	}
	s.changed[b] = memoryVersion
	w.recordReload(name)
}

func (s *snapshot) parcel(p *parcel) {
	if !s.hashing {
		s.Text(&p.behaviour)
	}
	codec.Uint(s.Codec, &p.from, math.MaxUint32)
	s.Name(&p.fromName, &p.name)
	s.Text(&p.to.Name)
	codec.Uint(s.Codec, &p.to.Kind, abi.ToTag)
	s.Point(&p.at)
	s.Bool(&p.isNoise)
	s.Float(&p.distance, 0, geom.MaxCoordinate)
	s.Value(&p.data)
}

// lanes codes planners, whose state belongs to one revision's search. Another
// revision skips it and asks for the paths again.
func (s *snapshot) lanes(l *lanes) {
	for index := range l {
		var encoded []byte
		if !s.Reading() && l[index] != nil && l[index].planner.Len() > 0 {
			encoded, _ = l[index].planner.Save() // a world's numbers are finite
		}
		if s.Bytes(&encoded); !s.ok() || s.replan || len(encoded) == 0 {
			continue
		}
		planner := l.open(s.world, index).planner
		s.Check(planner.Restore(encoded))
		for id := range planner.Waiting() {
			e := s.world.byID[abi.EntityID(id)]
			known := e != nil && s.world.lanesOf(e) == l && e.move.lane == 0 && (e.move.kind == walkMove || e.move.kind == followMove)
			if s.Require(known, "a path request"); known {
				e.move.lane = uint8(index + 1)
			}
		}
	}
}

// finish makes what a restored world derives from its saved state.
func (s *snapshot) finish() {
	w := s.world
	w.closures = nil // bodies made way before the save
	for _, e := range w.entities {
		if e.isPlayer() {
			w.driven = append(w.driven, e)
		}
		if s.otherLevel && !w.pulses[e.slot].airborne {
			w.releaseFootprint(e)
			at, _ := w.grid.NearestFit(w.agent(e).Position, w.agent(e).Radius)
			w.relocate(e, at)
		} else if s.replan {
			w.resume(e)
		}
		w.refreshPulse(e)
	}
	for _, g := range s.grafts {
		memoryVersion, changed := s.changed[g.npc.behaviour]
		if !changed {
			memoryVersion = g.npc.behaviour.manifest.MemoryVersion
		}
		w.adopt(g.npc, g.graft, g.state, memoryVersion)
	}
	w.makeWay()
}

// printable codes text that reaches a terminal.
func (s *snapshot) printable(text *string) {
	if s.Text(text); s.Reading() {
		*text = diag.Printable(*text)
	}
}
