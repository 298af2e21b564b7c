package host

import (
	"fmt"
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/perceptcore"
)

// percept is another body that an NPC sees, watches or touches. It is a copy, so
// it can outlast the body.
type percept struct {
	id             abi.EntityID
	inside         uint32 // the bits of the watches that hold it
	player         bool
	seen, touching bool
	name           string
	at             geom.Vec3
}

func (p *percept) isKnown() bool { return p.seen || p.inside != 0 }

func (p *percept) entity(from geom.Vec3) abi.Entity {
	return abi.Entity{ID: p.id, Name: p.name, Player: p.player, Seen: p.seen, Position: p.at, Distance: from.Distance(p.at)}
}

// percept returns what an NPC knows now of another body, or nil.
func (e *entity) percept(id abi.EntityID) *percept {
	for i := range e.percepts {
		if p := &e.percepts[i]; p.id == id && p.isKnown() {
			return p
		}
	}
	return nil
}

const (
	// contactRelease is the gap, in metres, at which two bodies stop touching.
	contactRelease = 0.1
	// contactHeight is how far above or below each other they can touch.
	contactHeight = 2
	// slack makes a limit inclusive despite rounding.
	slack = 1e-9
)

// targets indexes the bodies that anyone may sense: the players, and the NPCs with
// a tag that someone notices or watches for.
type targets struct {
	stale  bool
	wanted map[string]bool
	slots  []int32
	points []geom.Vec3
	index  perceptcore.Index
}

// charge is work that an NPC's watches caused.
type charge struct {
	slot int32
	work int
}

func (w *World) listTargets() {
	t := &w.targets
	t.stale, t.slots, t.wanted = false, t.slots[:0], map[string]bool{}
	for _, e := range w.entities {
		if e.isPlayer() {
			continue
		}
		for _, tag := range e.traits.notices {
			t.wanted[tag] = true
		}
		for i := range e.watches {
			t.wanted[e.watches[i].Tag] = true
		}
	}
	for _, e := range w.entities {
		if e.isPlayer() || slices.ContainsFunc(e.traits.tags, func(tag string) bool { return t.wanted[tag] }) {
			t.slots = append(t.slots, e.slot)
		}
	}
}

// sense turns changes in what NPCs perceive into events, and finds who is due to wake.
func (w *World) sense() {
	t := &w.targets
	if t.stale {
		w.listTargets()
	}
	t.points = t.points[:0]
	for _, slot := range t.slots {
		t.points = append(t.points, w.agents[slot].Position)
	}
	t.index.Build(t.points, defaultSightRange)

	parts := w.runParts(w.senseJob)
	for i := range parts {
		part := &parts[i]
		for j := range part.letters {
			w.post(part.letters[j].slot, w.addLetter(&part.letters[j].event), 0)
		}
		for _, slot := range part.woken {
			w.deliveries = append(w.deliveries, wakeUp(slot))
		}
		for _, c := range part.charges {
			w.chargeWatches(w.entities[c.slot], c.work)
		}
	}
}

func (w *World) chargeWatches(e *entity, work int) {
	if e.parked {
		return
	}
	if err := w.spend(e.behaviour, float64(work)/float64(w.limits.QueryWork)); err != nil {
		w.fail(e, fmt.Errorf("its watches cover too many bodies: %w", err))
	}
}

func (w *World) sensePart(worker, index int) {
	h, part := &w.hands[worker], &w.parts[index]
	part.letters, part.woken, part.charges = part.letters[:0], part.woken[:0], part.charges[:0]
	first, end := w.slotsOf(index)
	for slot := first; slot < end; slot++ {
		p := &w.pulses[slot]
		if p.wake <= w.tick {
			part.woken = append(part.woken, int32(slot))
		}
		if p.reach < 0 {
			continue
		}
		h.found = w.targets.index.Within(h.found[:0], w.agents[slot].Position, p.reach)
		if len(h.found) > 0 || p.alert {
			s := sensing{world: w, npc: w.entities[slot], at: w.agents[slot].Position, hand: h, part: part}
			s.run()
		}
	}
}

// sensing is one NPC's look at the targets in its reach.
type sensing struct {
	world *World
	npc   *entity
	at    geom.Vec3
	hand  *hand
	part  *part
	work  int
}

func (s *sensing) run() {
	w, e := s.world, s.npc
	before, now := e.percepts, s.hand.percepts[:0]
	for _, slot := range s.candidates() {
		other := w.entities[slot]
		for len(before) > 0 && before[0].id < other.id {
			s.forget(&before[0])
			before = before[1:]
		}
		var old percept
		if len(before) > 0 && before[0].id == other.id {
			old, before = before[0], before[1:]
		}
		if p := s.perceive(other, &old); p.isKnown() || p.touching {
			now = append(now, p)
		}
	}
	for i := range before {
		s.forget(&before[i])
	}
	changed := (len(now) > 0) != (len(e.percepts) > 0)
	e.percepts, s.hand.percepts = append(e.percepts[:0], now...), now
	if changed {
		w.refreshPulse(e)
	}
	if s.work > 0 {
		s.part.charges = append(s.part.charges, charge{e.slot, s.work})
	}
}

// candidates returns in order the slots of the players in reach, and of the
// nearest NPCs in reach that matter to this one.
func (s *sensing) candidates() []int32 {
	w, e, found := s.world, s.npc, s.hand.found
	for i := range e.watches {
		if watch := &e.watches[i]; watch.Fixed {
			found = w.targets.index.Within(found, watch.At, watch.Release)
		}
	}
	s.hand.found = found
	kept, npcs := found[:0], 0
	for _, target := range found {
		slot := w.targets.slots[target]
		if other := w.entities[slot]; other.isPlayer() {
			kept = append(kept, slot)
		} else if other != e && (e.watchesFor(other) || e.notices(other)) {
			kept, npcs = append(kept, slot), npcs+1
			s.work += entityWork * len(e.watches)
		}
	}
	slices.Sort(kept)
	if kept = slices.Compact(kept); npcs > abi.MaxEntities {
		kept = s.dropFurthest(kept)
	}
	return kept
}

func (s *sensing) dropFurthest(slots []int32) []int32 {
	players := 0
	for i, slot := range slots {
		if s.world.entities[slot].isPlayer() {
			slots[i], slots[players] = slots[players], slot
			players++
		}
	}
	slots = slots[:players+len(s.world.nearest(slots[players:], s.at, abi.MaxEntities))]
	slices.Sort(slots)
	return slots
}

func (e *entity) notices(other *entity) bool {
	return other.isPlayer() || slices.ContainsFunc(e.traits.notices, other.hasTag)
}

func (e *entity) watchesFor(other *entity) bool {
	for i := range e.watches {
		if tag := e.watches[i].Tag; tag != "" && other.hasTag(tag) {
			return true
		}
	}
	return false
}

func (w *World) eye(e *entity) perceptcore.Eye {
	agent := w.agent(e)
	return perceptcore.Eye{At: agent.Position, Height: e.traits.eyeHeight, Facing: agent.Facing, FOV: e.traits.fov, Range: e.traits.sightRange}
}

func (w *World) body(e *entity) perceptcore.Body {
	return perceptcore.Body{At: w.agent(e).Position, Height: e.traits.bodyHeight}
}

// ray looks from an NPC's eye at a body, whatever the range and the cone.
func (w *World) ray(e *entity, body perceptcore.Body) perceptcore.Hit {
	return w.sight.Ray(w.agent(e).Position.Add(geom.Vec3{Y: e.traits.eyeHeight}), body.At.Add(geom.Vec3{Y: body.Height}))
}

// perceive senses one body, and sends an event for each change since old.
func (s *sensing) perceive(other *entity, old *percept) percept {
	w, e := s.world, s.npc
	body, noticed := w.body(other), e.notices(other)
	verdict := w.sight.Look(w.eye(e), body)
	now := percept{id: other.id, name: other.name, player: other.isPlayer(), at: body.At}
	now.seen = noticed && verdict == perceptcore.Visible

	for i := range e.watches {
		watch := &e.watches[i]
		applies := watch.Tag == "" && noticed || watch.Tag != "" && other.hasTag(watch.Tag)
		if applies && s.holds(watch, old, body, verdict) {
			now.inside |= watch.bit
		}
	}
	if now.player {
		touch := w.agent(e).Radius + w.agent(other).Radius
		if old.touching {
			touch += contactRelease
		}
		now.touching = s.at.Distance(now.at) <= touch+slack && math.Abs(s.at.Y-now.at.Y) < contactHeight
	}
	if now.seen != old.seen || now.inside != old.inside || now.touching != old.touching {
		s.announce(old, &now, lostReason(verdict))
	}
	return now
}

func (s *sensing) holds(watch *watch, old *percept, body perceptcore.Body, verdict perceptcore.Verdict) bool {
	center, radius := s.at, watch.Radius
	if watch.Fixed {
		center = watch.At
	}
	if old.inside&watch.bit != 0 {
		radius = watch.Release
	}
	switch {
	case center.Distance(body.At) > radius+slack:
		return false
	case verdict == perceptcore.Visible || !watch.NeedsSight && !watch.NeedsLine:
		return true
	case verdict == perceptcore.Hidden || watch.NeedsSight:
		return false
	}
	hit := s.world.ray(s.npc, body)
	s.work += queryWork + hit.Cells
	return !hit.Blocked
}

func lostReason(verdict perceptcore.Verdict) abi.Reason {
	switch verdict {
	case perceptcore.OutOfCone:
		return abi.ReasonAngle
	case perceptcore.Hidden:
		return abi.ReasonHidden
	}
	return abi.ReasonRange
}

// forget ends a percept of a body that is out of reach or gone.
func (s *sensing) forget(old *percept) {
	reason := abi.ReasonRange
	if s.world.byID[old.id] == nil {
		reason = abi.ReasonGone
	}
	s.announce(old, &percept{}, reason)
}

func (s *sensing) announce(old, now *percept, reason abi.Reason) {
	send := func(kind abi.EventKind, name string, about *percept) *abi.Event {
		event := abi.Event{Kind: kind, Name: name, Entity: about.entity(s.at)}
		event.Entity.Seen = now.seen
		s.part.letters = append(s.part.letters, letter{s.npc.slot, event})
		return &s.part.letters[len(s.part.letters)-1].event
	}
	switch {
	case old.seen && !now.seen:
		send(abi.Lost, "", old).Reason = reason
	case now.seen && !old.seen:
		send(abi.Seen, "", now)
	}
	for i := range s.npc.watches {
		switch watch := &s.npc.watches[i]; {
		case old.inside&^now.inside&watch.bit != 0:
			send(abi.Far, watch.name, old)
		case now.inside&^old.inside&watch.bit != 0:
			send(abi.Near, watch.name, now)
		}
	}
	if now.touching && !old.touching {
		send(abi.Signal, abi.SignalContact, now)
	}
}
