package reach

import (
	"slices"
	"time"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/conformance/internal/spy"
	"github.com/npchost/npchost/conformance/internal/trial"
	"github.com/npchost/npchost/host"
)

// stage is a world in which steps are being played.
type stage struct {
	*search
	cast *cast
	// from is the last node on its way.
	from  *node
	steps []step // so far, the one being played included
	world *host.World
	// isSearching is false for a replay, which learns nothing and keeps its troubles to itself.
	isSearching bool
	isMadeUp    bool
	isOver      bool
	met         []Trouble

	// isNew means that something new has run in this step, in a call of the NPC star.
	isNew bool
	star  int
	// latest holds the last call of each of the cast's NPCs, for its brain.
	latest     []spy.Call
	ledger     spy.Ledger
	usage      host.Usage
	hasFaulted bool
}

func (s *search) open(from *node) *stage {
	st := &stage{search: s, from: from, cast: from.cast, steps: slices.Clone(from.steps), isMadeUp: from.isMadeUp(), latest: make([]spy.Call, len(from.cast.npcs))}
	s.effort += trial.WorldEffort
	s.spy.Called, s.spy.Refused = st.called, nil
	config := scenario.Replace(from.cast.config, s.plugin)
	var err error
	switch origin := from.cast.origin; {
	case from.save != nil:
		st.world, err = host.Restore(config, from.save, host.RestoreOptions{})
	case origin != nil:
		st.world, err = host.Restore(config, origin.save, host.RestoreOptions{})
		st.checkUpgrade(err)
	default:
		st.world, err = host.New(config)
	}
	// A cast that the world refuses is the search's mistake, and no fault of the plugin's.
	st.isOver = st.isOver || err != nil
	return st
}

func (st *stage) close() {
	if st.world != nil {
		_ = st.world.Close() // the instance is shared, and stays open
	}
	if st.isSearching {
		st.remember(st.met)
	}
}

func (st *stage) called(call *spy.Call) {
	st.effort += st.effortOf(call)
	st.ledger.Note(call)
	npc := slices.IndexFunc(st.cast.npcs, func(n host.NPC) bool { return n.Name == call.Self.Name })
	if !st.isSearching || npc < 0 {
		return
	}
	st.latest[npc] = spy.Call{Self: call.Self, Time: call.Time, Brain: call.Brain, Params: call.Params}
	st.readsClock = st.readsClock || call.AskedTime
	for _, act := range call.Acts {
		st.wardrobe.learn(act, st.isMadeUp)
		st.listener.learn(act)
		if act.Verb == spy.StartAction && !st.hasActed {
			st.hasActed, st.moves = true, append(st.moves, finishMoves()...)
		}
	}
	isNew := st.novelty.isNewCall(call, st.isScript(), st.isMadeUp)
	if isNew {
		st.noteFactSites(call, npc)
	}
	if isNew && !st.isNew {
		st.isNew, st.star = true, npc
	}
}

func (s *search) isScript() bool { return len(s.Survey.Blocks) > 0 }

func (s *search) effortOf(call *spy.Call) trial.Effort {
	return trial.CallEffort(call.Result, s.isScript())
}

// play makes a move and lets time pass. A search stops short as soon as something new has
// run, so that it can go on from a state that does not last.
func (st *stage) play(planned step) {
	played := planned
	played.again, played.ticks = 0, 0
	st.steps = append(st.steps, played)
	record := &st.steps[len(st.steps)-1]
	st.isMadeUp, st.isNew, st.star = st.isMadeUp || planned.madeUp, false, planned.npc
	planned.make(st, planned.npc)
	st.repeat(record, planned.again)
	for record.ticks < planned.ticks && !st.isNew && !st.isOver {
		record.ticks++
		st.tick()
	}
	// An exchange is followed to its end, or until it is known to have none.
	const usualChain = 2
	for st.ledger.Chain > usualChain && !st.isOver {
		record.ticks++
		st.tick()
	}
	if st.isSearching && st.isMadeUp && !st.isOver && st.isHere(planned.npc) && st.latest[planned.npc].Brain != nil {
		st.isNew = st.novelty.isNewMemory(st.latest[planned.npc].Brain.Inspect(), planned.move) || st.isNew
	}
}

// How often a move is repeated: to pass a threshold, and to fill a memory as twice a minute would in a long game.
const (
	manyTimes   = 110
	timesInGame = int(2 * scenario.LongGame / time.Minute)
)

func (st *stage) repeat(record *step, times int) {
	var halfway abi.MemoryUse
	var before []byte
	for record.again < times && !st.isNew && !st.isOver && !st.hasFaulted {
		record.again++
		st.tick()
		st.tick()
		record.make(st, record.npc)
		switch record.again {
		case manyTimes / 2:
			halfway, before = st.memoryUse(record.npc), st.memoryOf(record.npc)
		case manyTimes:
			if use := st.memoryUse(record.npc); !use.Shared && (use.Bytes-halfway.Bytes)*(timesInGame/(manyTimes/2)) > use.Limit {
				times = timesInGame
			} else if !slices.Equal(before, st.memoryOf(record.npc)) {
				st.isNew = st.novelty.isNewPile(record.move, st.isMadeUp) || st.isNew
			}
		}
	}
}

// memoryOf is nil if it is not known, as in a replay.
func (st *stage) memoryOf(npc int) (memory []byte) {
	if brain := st.latest[npc].Brain; brain != nil && st.isHere(npc) {
		memory, _ = brain.Memory(nil) // a save reports what this leaves out
	}
	return memory
}

// memoryUse is zero if it is not known, as in a replay.
func (st *stage) memoryUse(npc int) abi.MemoryUse {
	if gauge, hasGauge := st.latest[npc].Brain.(abi.Gauge); hasGauge && st.isHere(npc) {
		return gauge.MemoryUse()
	}
	return abi.MemoryUse{}
}

// tick runs the world. An input that it refuses, as for a body that has gone, does nothing.
func (st *stage) tick(inputs ...host.Input) {
	if st.isOver {
		return
	}
	events, _ := st.world.Step(inputs...)
	before := st.usage
	st.usage = trial.UsageIn(st.world)
	work := max(st.usage.QueryWork-before.QueryWork, 0)
	st.ledger.EndTick(float64(work) / float64(st.world.Limits().QueryWork))
	st.effort += trial.TickEffort + trial.QueryEffort(work)
	for i := range events {
		if fault, isFault := trial.FaultIn(&events[i]); isFault {
			st.hasFaulted = true
			st.meet(Faulted, fault)
		}
	}
	st.checkShare()
	st.isOver = st.isOver || !st.mayGoOn(mostEffort)
}

func (st *stage) isHere(npc int) bool {
	_, found := st.world.Body(st.cast.npcs[npc].Name)
	return found
}

// keep makes a node of the world as it is.
func (st *stage) keep() {
	st.effort += trial.WorldEffort
	save, err := st.world.Save()
	if err != nil || !st.checkSaved() {
		return
	}
	n := &node{cast: st.cast, steps: slices.Clone(st.steps), save: save, focus: st.star, mind: st.mindOf(st.star)}
	st.nodes, st.pending = append(st.nodes, n), append(st.pending, n)
	st.from = n
}

// mindOf returns nil for an NPC that has gone.
func (st *stage) mindOf(npc int) *mind {
	name := st.cast.npcs[npc].Name
	body, found := st.world.Body(name)
	inside, err := st.world.Inspect(name)
	if !found || err != nil {
		return nil
	}
	m := newMind(body, st.cast.config.Markers, float64(st.world.Tick())/rate)
	m.state, m.perceived = st.manifest.StateIndex(body.State), inside.Perceived
	if m.params, err = st.manifest.Bind(inside.NPC.Params); err != nil {
		return nil
	}
	m.memory, m.sequence = st.memoryOf(npc), spy.Wrapped{Brain: st.latest[npc].Brain}.Sequence(m.state)
	m.facts = scenario.Facts{World: st.world.Facts(""), Own: inside.Facts, Players: st.Facts.Players, Others: st.Facts.Others}
	peer, _ := st.peer(npc)
	m.player, m.peer = st.entity(st.cast.players[hero].Name, m.player), st.entity(peer, m.peer)
	return m
}

// entity gives a stand-in the name of a body, and its id if it is in the world.
func (st *stage) entity(name string, standIn abi.Entity) abi.Entity {
	standIn.Name = name
	if body, found := st.world.Body(name); found {
		standIn.ID = body.ID
	}
	return standIn
}
