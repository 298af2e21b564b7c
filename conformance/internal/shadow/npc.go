package shadow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/conformance/internal/scenario"
)

// This file makes an actor the [abi.NPC] that its handlers see. A fault ends an episode,
// so commands take effect at once.

func (a *actor) Err() error { return a.err }

func (a *actor) require(command string, holds bool) {
	if !holds && a.err == nil {
		a.err = fmt.Errorf("%s: an argument is out of range, or a limit is passed", command)
	}
}

func isAmount(x float64) bool { return x >= 0 && geom.Finite(x) }

func (a *actor) Self() abi.Self {
	self := a.world.episode.self
	self.Position, self.Facing = a.world.position, a.facing
	return self
}

func (a *actor) Time() float64 {
	e := a.world.episode
	return float64(e.born+a.world.tick) / float64(e.rate)
}

func (a *actor) Random() float64 { return a.random.Float64() }

func (a *actor) Marker(kind abi.MarkerKind, id string) *abi.Marker {
	is := func(m *abi.Marker) bool { return m != nil && m.Kind == kind && strings.EqualFold(m.ID, id) }
	if a == &a.world.reference && a.world.style.keepsPath {
		return a.world.entryPath
	}
	for _, path := range [...]*abi.Marker{a.world.path, a.world.entryPath} {
		if is(path) {
			return path
		}
	}
	if i := slices.IndexFunc(a.world.markers, is); i >= 0 {
		return a.world.markers[i]
	}
	return nil
}

func (a *actor) Perceived() []abi.Entity {
	return a.nearestFirst(func(p *person) bool { return p.percepts[a.side].isKnown() })
}

func (a *actor) Nearby(center geom.Vec3, radius float64) []abi.Entity {
	return a.nearestFirst(func(p *person) bool { return !p.player && p.view != gone && p.at.Distance(center) <= radius })
}

func (a *actor) nearestFirst(counts func(*person) bool) []abi.Entity {
	a.entities = a.entities[:0]
	for _, p := range a.world.people {
		if counts(p) {
			a.entities = append(a.entities, a.entity(p, p.at))
		}
	}
	slices.SortStableFunc(a.entities, func(x, y abi.Entity) int { return cmp.Compare(x.Distance, y.Distance) })
	return a.entities
}

func (a *actor) HasTag(id abi.EntityID, tag string) bool {
	p, tag := a.world.person(id), diag.Fold(tag)
	return p != nil && p.hasTag(tag) || id == mateIDs[0] && tag == a.world.episode.mateTag
}

func (a *actor) RandomPoint(center geom.Vec3, radius float64) (geom.Vec3, bool) {
	return a.random.InCircle(center, radius), true
}

func (a *actor) LineOfSight(point geom.Vec3) bool {
	hides := func(p *person) bool { return p.view == hidden && p.at.Distance(point) <= hair }
	return !lists(a.world.screened, point) && !slices.ContainsFunc(a.world.people, hides)
}

func (a *actor) PathLength(point geom.Vec3) (float64, bool) {
	if lists(a.world.fenced, point) {
		return 0, false
	}
	length := a.world.position.Distance(point)
	if !a.LineOfSight(point) {
		length = float64(4*length) + 20 // round a wall
	}
	return length, true
}

func (a *actor) FindPoints(search abi.Search) []abi.Place {
	return scenario.PlainPlaces(search, a.world.position, nil)
}

func (a *actor) Claim(post string) {
	if post != "" {
		a.affect(effect{aspect: ofOther, name: "claims a post"})
	}
}

func (a *actor) order(what aspects) {
	a.gave |= what
	a.orderedAt = a.world.tick
}

func (a *actor) MoveTo(goal geom.Vec3, options abi.Move) {
	a.require("move_to", goal.Finite())
	a.startMove(move{kind: walking, goal: goal, Move: options})
}

func (a *actor) Follow(id abi.EntityID, options abi.Move) {
	p := a.world.person(id)
	if p == nil || !p.percepts[a.side].isKnown() {
		a.Stop()
		a.ending = &abi.Event{Kind: abi.Blocked, Reason: abi.ReasonUnreachable}
		a.endsAfter = a.world.tick
		return
	}
	a.startMove(move{kind: following, target: p, goal: p.at, Move: options})
}

func (a *actor) Stop() { a.startMove(move{}) }

func (a *actor) startMove(m move) {
	a.require("a move", isAmount(m.Speed) && isAmount(m.ArriveRadius) && m.Face.Finite() && (m.Glide || m.Seconds == 0 && !m.Ease))
	a.order(ofMove)
	m.Speed, m.since = cmp.Or(m.Speed, abi.DefaultSpeed), a.world.tick
	if m.kind != standing && m.kind == a.move.kind && m.target == a.move.target && m.goal.Distance(a.move.goal) == 0 {
		a.move.Move = m.Move
		return
	}
	a.move, a.turn, a.ending = m, turn{}, nil
}

func (a *actor) Face(degrees float64) { a.startTurn(turn{toFacing: true, degrees: degrees}) }

func (a *actor) FaceToward(point geom.Vec3) {
	a.require("face", point.Finite())
	from := a.world.position
	if a.move.kind == walking {
		from = a.move.goal
	}
	if from.Distance(point) > hair {
		a.Face(geom.Bearing(point.Sub(from)))
	}
}

func (a *actor) Turn(degrees, seconds float64) {
	a.require("turn", isAmount(seconds))
	a.startTurn(turn{degrees: degrees, ticks: a.world.ticks(cmp.Or(seconds, max(degrees, -degrees)/turnRate))})
}

func (a *actor) startTurn(t turn) {
	a.require("a turn", geom.Finite(t.degrees))
	a.order(ofFacing)
	a.turn = t
}

func (a *actor) Watch(name string, options abi.Watch) {
	a.require("watch", isAmount(options.Radius) && isAmount(options.Release))
	options.Release, options.Tag = max(options.Release, options.Radius), diag.Fold(options.Tag)
	a.world.stirred = true
	if i := a.watchIndex(name); i >= 0 {
		a.watches[i].Watch = options
		return
	}
	var taken uint64
	for _, w := range a.watches {
		taken |= w.bit
	}
	a.watches = append(a.watches, watch{Watch: options, name: name, bit: ^taken & (taken + 1), since: a.world.tick})
	a.require("watch", len(a.watches) <= a.world.limits.Watches)
}

func (a *actor) Unwatch(name string) { a.dropWatches(func(w watch) bool { return w.name == name }) }

func (a *actor) SetTimer(name string, seconds float64, options abi.TimerOptions) {
	a.CancelTimer(name)
	t, ticks := timer{name: name, outlive: options.Outlive}, a.world.exactTicks(seconds)
	t.wind(a.world.tick, ticks+a.carry)
	if seconds == 0 {
		t.carry = 0
	}
	if options.Repeat {
		t.period = max(ticks, 1)
	}
	a.timers = append(a.timers, t)
	a.require("set_timer", isAmount(seconds) && len(a.timers) <= a.world.limits.Timers)
}

func (a *actor) CancelTimer(name string) {
	a.timers = slices.DeleteFunc(a.timers, func(t timer) bool { return t.name == name })
}

func (a *actor) Send(to abi.Address, name string, data abi.Value) {
	a.affect(effect{aspect: ofMessage, to: to, name: name, data: data})
}

func (a *actor) Emit(name string, data abi.Value) {
	a.affect(effect{aspect: ofEmit, name: name, data: data})
}

func (a *actor) Noise(string, geom.Vec3, float64) {
	a.affect(effect{aspect: ofOther, name: "makes a noise"})
}

func (a *actor) Act(name string, _ abi.ActOptions, _ abi.Value) {
	a.affect(effect{aspect: ofOther, name: "starts the action " + name})
}

// The game's facts never change in an episode. Those that a guard sets are its own affair unless they are the world's.

func (a *actor) Fact(key string, id abi.EntityID) abi.Value {
	given, p := a.facts, a.world.person(id)
	own, isSet := a.ownFacts[key]
	switch isOwn := id == a.world.episode.self.ID; {
	case id == 0:
		return given.World.Get(key)
	case isOwn && isSet:
		return own
	case isOwn:
		return given.Own.Get(key)
	case p != nil && p.player:
		return given.Players.Get(key)
	}
	return given.Others.Get(key)
}

func (a *actor) SetFact(key string, value abi.Value, options abi.FactOptions) {
	if options.World {
		a.affect(effect{aspect: ofOther, name: "sets the world's fact " + key})
		return
	}
	if a.ownFacts == nil {
		a.ownFacts = map[string]abi.Value{}
	}
	a.ownFacts[key] = value
}

func (a *actor) WatchFact(key string, _ abi.FactWatch) { a.Unwatch(key) }

func (a *actor) SetBody(abi.Value) {
	a.affect(effect{aspect: ofOther, name: "changes its senses, tags or squad"})
}

func (a *actor) SetDoor(id string, _ bool) {
	a.affect(effect{aspect: ofOther, name: "works the door " + id})
}

func (a *actor) SetSolid(solid bool) {
	if solid {
		a.affect(effect{aspect: ofOther, name: "makes its body solid"})
	}
}

func (a *actor) affect(e effect) {
	a.order(e.aspect)
	if !a.isExcused() {
		e.tick, e.state = a.world.tick, a.stateName()
		a.effects = append(a.effects, e)
	}
}

// Words are a guard's own affair.

func (a *actor) Say(string, float64) { a.spoke = true }
func (a *actor) SetPrompt(string)    { a.spoke = true }
func (a *actor) Log(string)          { a.spoke = true }
