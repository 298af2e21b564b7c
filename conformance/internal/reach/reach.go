// Package reach searches for ways to run all of a plugin's code, and keeps the faults that it meets.
//
// It plays short moves in a real world. Wherever something new has run it saves the world, and
// later tries every move from there. Rehearsals outside the world, which are far quicker, show
// which names and data are worth a move.
package reach

import (
	"context"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/conformance/internal/spy"
	"github.com/npchost/npchost/conformance/internal/trial"
	"github.com/npchost/npchost/host"
)

// Setup says what to search.
type Setup struct {
	// World is the scenario [scenario.Reach], cast with the plugin.
	World  host.Config
	Survey abi.Survey
	// Given holds the parameters that the user has fixed.
	Given abi.Value
	// Lessons are what a game is known to send.
	Lessons []Lesson
	// Facts is what World has been given, and what its players are to have.
	Facts scenario.Facts
	// From, if not empty, holds the saves of another version, in place of a new world.
	From []Save
	// IsBrief halves the effort, for a plugin that another search covers too.
	IsBrief bool
}

// Lesson is a signal, a message or a noise that a game's own scene has sent to the plugin, or a
// change that it has made to a fact.
type Lesson struct {
	Kind abi.EventKind
	Name string
	Data abi.Value
	// From has only its ID and whether it is a player. For a fact it is whose that is.
	From abi.Entity
	// IsForOthers means that it went only to other behaviours, and so is no more than an example.
	IsForOthers bool
}

// Result is what a search has found.
type Result struct {
	Troubles []Trouble
	Coverage *spy.Coverage
	// Saves holds the world at each place where something new ran.
	Saves []Save
	// Names lists the signals, messages and noises that the plugin tells from others.
	Names []string
	// Trials counts the moves that were tried.
	Trials int
}

// Save is a world, and how it came about.
type Save struct{ node *node }

const (
	// mostEffort bounds a search, of which rehearsals may take mostRehearsing.
	mostEffort     trial.Effort = 2_000_000
	mostRehearsing trial.Effort = 800_000
	// mostBeforeWalks leaves some for random walks.
	mostBeforeWalks trial.Effort = 1_600_000
	// patience is how many random walks in a row may find nothing.
	patience  = 150
	mostNodes = 500
)

// node is a place to go on from.
type node struct {
	cast  *cast
	steps []step
	save  []byte
	// focus is the NPC that did something new, by its place in the cast.
	focus int
	// mind is that NPC as a rehearsal needs it, or nil if it has not run.
	mind *mind
}

func (n *node) isMadeUp() bool { return isMadeUp(n.cast, n.steps) }

func isMadeUp(c *cast, steps []step) bool {
	return c.isMadeUp || c.origin != nil && c.origin.isMadeUp() || slices.ContainsFunc(steps, func(s step) bool { return s.madeUp })
}

type search struct {
	Setup
	ctx      context.Context
	manifest *abi.Manifest
	spy      *spy.Plugin
	plugin   abi.Plugin // the spy, as worlds get it
	random   geom.Rand

	rehearsal *rehearsal
	listener  *listener
	wardrobe  *wardrobe
	novelty   novelty
	facts     factSites
	moves     []*move // that a game or the host can make
	madeUp    []*move // those that have led somewhere
	repeated  map[repetition]bool

	nodes, pending []*node
	troubles       []*Trouble
	effort         trial.Effort
	trials         int
	readsClock     bool
	hasActed       bool
}

// Search always gives the same result for a setup. The error is the context's, or says that
// the plugin would not start.
func Search(ctx context.Context, setup Setup) (*Result, error) {
	s := &search{Setup: setup, ctx: ctx, random: geom.NewRand(1, "reach"), repeated: map[repetition]bool{}, facts: factSites{known: map[mark]bool{}}}
	s.spy = spy.On(scenario.Playing(setup.World), len(setup.Survey.Blocks))
	s.manifest, s.plugin = s.spy.Manifest(), newPuppet(s.spy)
	instance, err := s.spy.Share()
	if err != nil {
		return nil, err
	}
	defer func() { _ = instance.Close() }() // the result stands, whatever the plugin says
	words := newVocabulary(setup.Survey, s.manifest)
	s.rehearsal = &rehearsal{search: s, instance: instance, limit: s.allowed(mostRehearsing)}
	s.listener, s.wardrobe = newListener(s.rehearsal, words), newWardrobe(s, words)
	s.moves = hostMoves(s.plugin)
	for _, lesson := range setup.Lessons {
		if !lesson.IsForOthers {
			s.moves = append(s.moves, lessonMove(lesson))
		}
		if lesson.Kind != abi.Changed {
			s.listener.know(lesson.Kind, lesson.Name, lesson.Data)
		}
	}
	s.begin()
	s.spread(mostBeforeWalks)
	s.tryUnlikelyNames()
	s.recheck()
	s.age()
	s.spread(mostBeforeWalks)
	for idle := 0; idle < patience && s.mayGoOn(mostEffort) && len(s.nodes) > 0; idle++ {
		s.walk()
		if len(s.pending) > 0 {
			idle = 0
			s.spread(mostEffort)
		}
	}
	return s.result(), ctx.Err()
}

func (s *search) mayGoOn(limit trial.Effort) bool {
	return s.effort < s.allowed(limit) && s.ctx.Err() == nil
}

func (s *search) allowed(effort trial.Effort) trial.Effort {
	if s.IsBrief {
		return effort / 2
	}
	return effort
}

func (s *search) begin() {
	for _, save := range s.From {
		s.start(s.wardrobe.inherit(save.node), nil, true)
	}
	if len(s.From) == 0 {
		s.start(s.wardrobe.plain, nil, true)
		s.wardrobe.study()
	}
}

// start plays steps in a new world.
func (s *search) start(c *cast, steps []step, keep bool) {
	first := step{move: pause, ticks: 1}
	if c.origin != nil {
		first.npc = c.origin.focus
	}
	s.try(&node{cast: c}, append([]step{first}, steps...), keep)
}

// spread goes on from each new node, the real ones first, and tries each new cast.
func (s *search) spread(limit trial.Effort) {
	for s.mayGoOn(limit) {
		if c := s.wardrobe.next(); c != nil {
			s.start(c, tour(s.moves), false)
			continue
		}
		isReal := func(n *node) bool { return !n.isMadeUp() }
		if !slices.ContainsFunc(s.pending, isReal) && s.varyNextFact() {
			continue
		}
		if len(s.pending) == 0 {
			return
		}
		i := max(slices.IndexFunc(s.pending, isReal), 0)
		n := s.pending[i]
		s.pending = slices.Delete(s.pending, i, i+1)
		s.expand(n)
	}
}

// repetition is a move that has been made many times over in a state.
type repetition struct {
	state int
	move  string
}

func (s *search) expand(n *node) {
	moves := s.moves
	if n.mind != nil {
		worth := s.listener.movesFor(n.mind)
		moves, s.madeUp = slices.Concat(moves, worth), append(s.madeUp, worth...)
	}
	for _, m := range moves {
		s.try(n, []step{m.on(n.focus)}, false)
		if !m.repeats || n.mind == nil || s.repeated[repetition{n.mind.state, m.about}] {
			continue
		}
		// Counters and health pass their thresholds only so.
		again, nodes := m.on(n.focus), len(s.nodes)
		again.again = manyTimes
		s.try(n, []step{again}, false)
		s.repeated[repetition{n.mind.state, m.about}] = len(s.nodes) == nodes // or else the next threshold is still to come
	}
}

// walk makes a few moves by chance, from some node or after its history in another cast.
func (s *search) walk() {
	const length = 6
	n := s.nodes[s.random.IntN(len(s.nodes))]
	mayMakeUp := len(s.madeUp) > 0 && (n.isMadeUp() || s.random.IntN(3) == 0)
	var steps []step
	for range length {
		moves := s.moves
		if mayMakeUp && s.random.IntN(2) == 0 {
			moves = s.madeUp
		}
		next := moves[s.random.IntN(len(moves))].on(n.focus)
		if s.random.IntN(4) == 0 {
			next.npc = s.random.IntN(len(n.cast.npcs))
		}
		next.ticks = []int{min(next.ticks, 10*rate), 0, 1, rate}[s.random.IntN(4)]
		steps = append(steps, next)
	}
	if len(s.From) == 0 && s.random.IntN(2) == 0 {
		s.start(s.wardrobe.byChance(), slices.Concat(n.steps[1:], steps), false)
	} else {
		s.try(n, steps, false)
	}
}

// try plays steps from a node, and keeps each place on the way where something new ran.
func (s *search) try(from *node, steps []step, keep bool) (hasFaulted bool) {
	if !s.mayGoOn(mostEffort) {
		return false
	}
	st := s.open(from)
	defer st.close()
	st.isSearching = true
	for _, next := range steps {
		if st.isOver {
			break
		}
		s.trials++
		st.play(next)
		if (st.isNew || keep) && !st.isOver && len(s.nodes) < mostNodes {
			st.keep()
		}
	}
	return st.hasFaulted
}

func (s *search) result() *Result {
	r := &Result{Coverage: s.spy.Coverage, Names: s.listener.names(), Trials: s.trials}
	for _, n := range s.nodes {
		r.Saves = append(r.Saves, Save{n})
	}
	s.effort = 0
	for _, t := range s.troubles {
		s.shrink(t)
		r.Troubles = append(r.Troubles, *t)
	}
	return r
}
