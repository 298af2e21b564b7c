package save

import (
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/codec"
	"github.com/npchost/npchost/host/internal/mail"
	"github.com/npchost/npchost/host/internal/markers"
	"github.com/npchost/npchost/host/internal/minds"
	"github.com/npchost/npchost/host/internal/motion"
	"github.com/npchost/npchost/host/internal/senses"
	"github.com/npchost/npchost/host/internal/space"
)

// sections lists what a save holds, in the order of reading. To store a new field, add a
// section, and let zero mean what older saves should get.
func sections() []section {
	return []section{
		{"world", (*walk).header},
		{"rules", func(s *walk, w *World) { s.Bytes(&w.Rules) }},
		{"game", unhashed((*walk).game)},
		{"doors", func(s *walk, w *World) { list(s, &w.Doors, space.MaxDoors, s.door) }},
		{"locks", (*walk).locks},

		{"behaviours", func(s *walk, w *World) {
			list(s, &w.Behaviours, MaxEntities, func(b *Behaviour) { s.origin(&b.Origin) })
		}},
		// A guest's spending can vary a little with its heap, so debts are not hashed.
		{"debts", unhashed(ofBehaviours(
			func(b *Behaviour) bool { return b.Debt > 0 || len(b.Accounts) > 0 },
			func(s *walk, b *Behaviour) {
				s.debts(&b.Standing)
				for i := range b.Accounts {
					codec.Uint(s.Codec, &b.Accounts[i].After, math.MaxUint32)
				}
			}))},
		{"bursts", ofBehaviours(func(b *Behaviour) bool { return b.Burst != minds.Burst{} }, (*walk).burst)},
		{"searches", ofBehaviours(
			func(b *Behaviour) bool { return anySearch(b.Searches) },
			func(s *walk, b *Behaviour) { s.searches(&b.Searches) })},
		{"player searches", func(s *walk, w *World) {
			if s.Reading() || anySearch(w.PlayerSearches) {
				s.searches(&w.PlayerSearches)
			}
		}},

		{"bodies", everyBody},
		{"sleepers", func(s *walk, w *World) { list(s, &w.Sleepers, math.MaxInt32, s.sleeper) }},
		{"orders", ofBodies(
			func(e *Entity) bool {
				return e.Move.Kind != motion.NoMove || e.Turn.Kind != motion.NoTurn || e.Ending.Pending
			},
			func(s *walk, e *Entity) {
				s.record()
				s.orders(&e.Orders)
			})},
		{"requests", ofBodies(
			func(e *Entity) bool { return e.Move.Planner != 0 },
			func(s *walk, e *Entity) { codec.Uint(s.Codec, &e.Move.Planner, motion.PlannerCount) })},
		{"routes", ofBodies(func(e *Entity) bool { return len(e.Route) > 0 }, func(s *walk, e *Entity) { s.Bytes(&e.Route) })},
		{"manners", ofBodies(func(e *Entity) bool { return len(e.Manners) > 0 }, func(s *walk, e *Entity) { s.Bytes(&e.Manners) })},
		{"newcomers", ofBodies(func(e *Entity) bool { return e.IsNewcomer || e.IsDisplaced }, func(s *walk, e *Entity) { s.Bool(&e.IsNewcomer, &e.IsDisplaced) })},
		{"throngs", ofBodies(func(e *Entity) bool { return e.Move.WaysRound > 0 || e.Move.Thronged }, func(s *walk, e *Entity) {
			codec.Uint(s.Codec, &e.Move.WaysRound, math.MaxUint8)
			if s.Bool(&e.Move.Thronged); e.Move.Thronged {
				s.Point(&s.setbacks(&e.Move).ThrongAt)
			}
		})},
		{"returns", ofBodies(func(e *Entity) bool { return e.Move.Returnable }, func(s *walk, e *Entity) { s.Bool(&e.Move.Returnable) })},
		{"looks", ofNPCs(func(e *Entity) bool { return e.Move.Look != nil }, (*walk).look)},
		{"reroutes", ofBodies(func(e *Entity) bool { return e.Move.Reroutes > 0 }, func(s *walk, e *Entity) {
			codec.Uint(s.Codec, &e.Move.Reroutes, math.MaxUint8)
			s.Float(&s.setbacks(&e.Move).LeastLeft, 0, math.MaxFloat64)
		})},
		{"leaps", ofBodies(func(e *Entity) bool { return e.Agent.Leap != nil }, (*walk).leap)},
		{"headrooms", ofBodies(func(e *Entity) bool { return e.Headroom != 0 }, func(s *walk, e *Entity) { s.Float(&e.Headroom, MinHeadroom, MaxHeadroom) })},
		{"scripts", ofBodies(func(e *Entity) bool { return e.Script != nil }, func(s *walk, e *Entity) {
			if codec.Optional(s.Codec, &e.Script) {
				s.script(e.Script)
			}
		})},

		{"minds", ofNPCs(always, (*walk).mind)},
		{"senses", ofNPCs(always, (*walk).senses)},
		{"keyrings", ofNPCs(func(e *Entity) bool { return !e.Keyring.IsEmpty() }, (*walk).keyring)},
		{"solids", ofNPCs(func(e *Entity) bool { return e.Solid || e.Footprint != nil }, func(s *walk, e *Entity) {
			s.Bool(&e.Solid)
			s.footprint(&e.Footprint)
		})},
		{"timers", ofNPCs(
			func(e *Entity) bool { return len(e.Timers) > 0 },
			func(s *walk, e *Entity) { codec.List(s.Codec, &e.Timers, math.MaxInt32, s.timer) })},
		{"carries", ofBodies((*Entity).hasCarry, (*walk).carries)},
		{"backlogs", ofNPCs(
			func(e *Entity) bool { return len(e.Backlog) > 0 },
			func(s *walk, e *Entity) { codec.List(s.Codec, &e.Backlog, math.MaxInt32, s.event) })},
		{"last action", (*walk).lastAction},
		{"actions", ofNPCs(func(e *Entity) bool { return e.Acting != nil }, (*walk).acting)},
		{"world facts", (*walk).worldFacts},
		{"described facts", unhashed((*walk).describedFacts)},
		{"facts", ofBodies(func(e *Entity) bool { return len(e.Facts) > 0 }, func(s *walk, e *Entity) { s.facts(&e.Facts) })},
		{"fact watches", ofNPCs(func(e *Entity) bool { return len(e.FactWatches) > 0 }, (*walk).factWatches)},
		{"alterations", ofNPCs(func(e *Entity) bool { return e.Mind.Unaltered != nil }, (*walk).unaltered)},
		{"perceived bodies", ofNPCs(func(e *Entity) bool { return len(e.Senses.Percepts)+len(e.Backlog) > 0 }, (*walk).perceivedBodies)},
		{"verdicts", ofNPCs(func(e *Entity) bool { return e.Acting != nil && e.Acting.Now.Verdict != 0 }, (*walk).verdict)},
		{"rests", ofNPCs(func(e *Entity) bool { return e.Mind.Rest != minds.Rest{} }, (*walk).rest)},
		{"ran unentered", ofNPCs(
			func(e *Entity) bool { return e.Mind.RanUnentered },
			func(s *walk, e *Entity) { s.Bool(&e.Mind.RanUnentered) })},
		{"waits", ofNPCs(func(e *Entity) bool { return e.Mind.Wait != minds.Wait{} }, (*walk).wait)},
		{"withheld", ofNPCs(
			func(e *Entity) bool { return e.Mind.Withheld.Len() > 0 },
			func(s *walk, e *Entity) { s.params(&e.Mind.Withheld) })},
		{"unsaved", unhashed(ofNPCs(
			func(e *Entity) bool { return e.Mind.Unsaved != "" },
			func(s *walk, e *Entity) { s.printable(&e.Mind.Unsaved) }))},
		{"signals", ofNPCs(
			func(e *Entity) bool { return len(e.Signals) > 0 },
			func(s *walk, e *Entity) { codec.List(s.Codec, &e.Signals, math.MaxInt32, s.signal) })},
		{"suspensions", ofNPCs(func(e *Entity) bool { return e.Mind.IsSuspended() || e.Mind.Resumed }, (*walk).suspension)},
		{"placings", ofNPCs(func(e *Entity) bool { return e.Placing != nil }, (*walk).placing)},

		{"claims", func(s *walk, w *World) {
			list(s, &w.Claims, MaxEntities, func(c *markers.Claim) {
				codec.Uint(s.Codec, &c.Holder, math.MaxUint32)
				s.Name(&c.Post)
			})
		}},
		{"markers dropped", func(s *walk, w *World) { list(s, &w.Markers.Dropped, math.MaxInt32, s.markerName) }},
		{"markers added", func(s *walk, w *World) { list(s, &w.Markers.Added, markers.MostAdded, s.marker) }},
		{"noises", func(s *walk, w *World) { list(s, &w.Noises, math.MaxInt32, s.noise) }},
		{"outbox", func(s *walk, w *World) { list(s, &w.Outbox, math.MaxInt32, s.message) }},
		{"senders", (*walk).senders},
		{"readers", func(s *walk, w *World) {
			sparse(s, len(w.Outbox), func(i int) bool { return len(w.Outbox[i].Readers) > 0 }, func(i int) {
				codec.List(s.Codec, &w.Outbox[i].Readers, MaxEntities, s.reader)
				if !s.hashing {
					s.Text(&w.Outbox[i].HeldFor)
				}
			})
		}},
	}
}

func always(*Entity) bool { return true }

func anySearch(all motion.Searches) bool {
	return slices.ContainsFunc(all[:], func(saved []byte) bool { return len(saved) > 0 })
}

func (s *walk) game(w *World) {
	if !codec.Optional(s.Codec, &w.Game) {
		return
	}
	codec.List(s.Codec, &w.Game.Mods, math.MaxInt32, func(mod *Mod) {
		s.Text(&mod.Name)
		s.Text(&mod.Version)
	})
	s.gameNames(w.Game)
}

func (s *walk) gameNames(g *Game) {
	if g.packed != nil {
		s.Append(g.packed)
		return
	}
	codec.List(s.Codec, &g.Bodies, math.MaxInt32, s.Text)
	codec.List(s.Codec, &g.Doors, math.MaxInt32, s.Text)
	codec.List(s.Codec, &g.Roles, math.MaxInt32, func(role *Role) {
		s.Text(&role.NPC)
		s.Text(&role.Behaviour)
	})
}

// origin hashes nothing but its being there, so that moving or renaming a plugin's file
// does not change the hash.
func (s *walk) origin(o *Origin) {
	if s.hashing {
		return
	}
	s.Text(&o.Name)
	s.Text(&o.Digest)
	codec.List(s.Codec, &o.Lineage, math.MaxInt32, s.Text)
	codec.Uint(s.Codec, &o.MemoryVersion, math.MaxInt)
}

func (s *walk) burst(b *Behaviour) {
	s.ticks(&b.Burst.Since, &b.Burst.RestsUntil)
	codec.Uint(s.Codec, &b.Burst.Faults, math.MaxInt32)
	codec.Uint(s.Codec, &b.Burst.Streak, minds.MaxStreak)
}

// record starts one of many that are alike. A hash has no need to be short.
func (s *walk) record() {
	if !s.hashing {
		s.Record()
	}
}

func (s *walk) body(e *Entity) {
	s.record()
	codec.Uint(s.Codec, &e.ID, math.MaxUint32)
	s.Name(&e.Name, &e.Mood)
	s.Float(&e.Height, 0, geom.MaxCoordinate)
	s.printable(&e.Squad)
	codec.List(s.Codec, &e.Tags, MaxTags, s.printable)
	s.agent(&e.Agent)
	codec.Uint(s.Codec, &e.Gait, motion.Aside)
	s.Bool(&e.Avoids, &e.Airborne)
	codec.Optional(s.Codec, &e.Mind)
}

func (s *walk) leap(e *Entity) {
	if codec.Optional(s.Codec, &e.Agent.Leap) {
		leap := e.Agent.Leap
		s.Name(&leap.Kind)
		s.Point(&leap.From, &leap.To)
		s.Float(&leap.Seconds, 0, geom.MaxCoordinate)
		s.Float(&leap.Elapsed, 0, leap.Seconds)
	}
}

func (s *walk) look(e *Entity) {
	if codec.Optional(s.Codec, &e.Move.Look) {
		codec.Uint(s.Codec, &e.Move.Look.Target, math.MaxUint32)
		s.Point(&e.Move.Look.At)
		s.Bool(&e.Move.Look.IsPlaced)
	}
}

func (s *walk) sleeper(life *Life) {
	s.body(&life.Entity)
	s.origin(&life.Origin)
	s.ticks(&life.Since)
	codec.Uint(s.Codec, &life.Sleep, Kept)
}

func (s *walk) mind(e *Entity) {
	s.record()
	m := e.Mind
	codec.Uint(s.Codec, &m.Behaviour, MaxEntities)
	s.params(&m.Given)
	s.Bytes(&m.Memory)
	s.self(&m.Self)
	s.Name(&m.State, &m.Previous)
	s.Bool(&m.Entered)
	s.printable(&m.Prompt)
}

func (s *walk) senses(e *Entity) {
	s.record()
	state := &e.Senses
	s.Float(&state.Gaze.Range, 0, geom.MaxCoordinate)
	s.Float(&state.Gaze.FOV, 0, 360)
	s.Float(&state.Gaze.EyeHeight, 0, geom.MaxCoordinate)
	s.Float(&state.Gaze.CloseRange, 0, geom.MaxCoordinate)
	codec.List(s.Codec, &state.Notices, MaxTags, s.printable)
	codec.List(s.Codec, &state.Percepts, MaxEntities, s.percept)
	codec.List(s.Codec, &state.Watches, senses.MaxWatches, s.watch)
}

func (e *Entity) hasCarry() bool {
	return e.Move.Carry != 0 || e.Ending.Carry != 0 || e.Script != nil && e.Script.Carry != 0 ||
		slices.ContainsFunc(e.Timers, func(t mail.Timer) bool { return t.Carry != 0 || t.Excess != 0 })
}

// carries codes what rounding to whole ticks has left over.
func (s *walk) carries(e *Entity) {
	s.Float(&e.Move.Carry, -1, 1)
	s.Float(&e.Ending.Carry, -1, 1)
	if e.Script != nil {
		s.Float(&e.Script.Carry, -1, 1)
	}
	for i := range e.Timers {
		s.Float(&e.Timers[i].Carry, -1, 1)
		s.Float(&e.Timers[i].Excess, -1, 1)
	}
}

func (s *walk) facingAndRadius(facing, radius *float64) {
	s.Float(facing, 0, 360)
	s.Float(radius, 0, MaxRadius)
}

func (s *walk) perceivedBodies(e *Entity) {
	for i := range e.Senses.Percepts {
		s.facingAndRadius(&e.Senses.Percepts[i].Facing, &e.Senses.Percepts[i].Radius)
	}
	for i := range e.Backlog {
		s.facingAndRadius(&e.Backlog[i].Entity.Facing, &e.Backlog[i].Entity.Radius)
	}
}

func (s *walk) senders(w *World) {
	for i := range w.Outbox {
		s.facingAndRadius(&w.Outbox[i].Facing, &w.Outbox[i].Radius)
	}
}

// unaltered refuses what no description could have, since it may become the NPC's again.
func (s *walk) unaltered(e *Entity) {
	if !codec.Optional(s.Codec, &e.Mind.Unaltered) {
		return
	}
	s.params(e.Mind.Unaltered)
	table := *e.Mind.Unaltered
	sight, fov := table.Get("sight_range").Number(), table.Get("fov").Number()
	s.Require(sight >= 0 && sight <= geom.MaxCoordinate && fov >= 0 && fov <= 360, "a number")
	for _, value := range table.Fields() {
		s.Require(value.Len() <= MaxTags && value.Text() == diag.Printable(value.Text()), "a name")
		for i := range value.Len() {
			s.Require(value.Index(i).Text() == diag.Printable(value.Index(i).Text()), "a name")
		}
	}
}

func (s *walk) rest(e *Entity) {
	r := &e.Mind.Rest
	s.ticks(&r.Until, &r.Woke)
	codec.Uint(s.Codec, &r.Streak, minds.MaxStreak)
	codec.Uint(s.Codec, &r.Event, abi.EventKindCount-1)
	codec.Uint(s.Codec, &r.Doubt, minds.Stranded)
	s.Bool(&r.Failed, &r.Proven)
}

func (s *walk) wait(e *Entity) {
	w := &e.Mind.Wait
	s.ticks(&w.Since)
	s.Float(&w.Sensing, 0, math.MaxFloat64)
	s.Float(&w.Moving, 0, math.MaxFloat64)
	s.Require(w.Since > 0, "a wait")
}

func (s *walk) reader(r *mail.Reader) {
	codec.Uint(s.Codec, &r.ID, math.MaxUint32)
	s.Float(&r.Travelled, 0, codec.Far)
}
