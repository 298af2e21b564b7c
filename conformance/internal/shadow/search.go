// Package shadow looks for a sequence of events on which a plugin differs from the reference guard.
//
// It models one NPC by the rules of docs/abi.md. The reference moves the body. The plugin gets
// the same events and answers in its shadow, with timers, watches, moves and turns of its own,
// and the two are compared by effect.
package shadow

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/conformance/internal/guard"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/host"
)

// Searches is how many searches there are, each with a seed of its own.
const Searches = 12

// mostCalls bounds the plugin's work in a search, in full budgets of one call.
const mostCalls = 40

// sampled is how many episodes show what a plugin's calls cost.
const sampled = 12

// Name returns what the search with an index is called, as a scenario.
func Name(index int) string { return fmt.Sprintf("search-%d", index+1) }

// Subject is a plugin, and how it is held to the reference.
type Subject struct {
	Plugin abi.Plugin
	// Given holds the user's values for the parameters that the reference lacks.
	Given  abi.Value
	Limits abi.Limits
	Facts  scenario.Facts
	// AlertOnly leaves the calm states out.
	AlertOnly bool
}

// Result is what one search found.
type Result struct {
	// Steps counts the things that the game did.
	Steps int
	// CutShort means that the plugin's calls cost too much for the search to finish.
	CutShort bool
	// Length is 0, or the steps and ticks that lead to a difference, as a measure of how plain it is.
	Length int

	episode *episode
	seen    Finding
	styles  []style // in all of which it differs
}

// Plainest returns the index of the result with the plainest difference, or -1 if none has one.
func Plainest(results []Result) int {
	plainest := -1
	for i, result := range results {
		if result.Length > 0 && (plainest < 0 || result.Length < results[plainest].Length) {
			plainest = i
		}
	}
	return plainest
}

// Finding is a difference, told for an author.
type Finding struct {
	Rule             guard.Rule
	Setting          string
	Steps            []string
	Tick             int
	Expected, Actual string
	Traceback        []string
}

// member is a plugin that has been started.
type member struct {
	manifest *abi.Manifest
	instance abi.Instance
	spent    float64 // in budgets of one call
	spoke    bool
	facts    scenario.Facts
}

// search is the two plugins, and what lasts from one episode to the next.
type search struct {
	Subject
	ctx       context.Context
	model     abi.Plugin
	members   [2]member // the reference and the plugin
	limits    abi.Limits
	markers   []*abi.Marker // that the plugin's own parameters name
	played    int           // ticks
	mostSpent float64
	styles    []style
	// usual is the index of the style in which the plugin last conformed.
	usual int
	// punctual means that the plugin has so far mirrored the reference on every tick.
	punctual bool
}

func (subject Subject) start(ctx context.Context) (*search, error) {
	s := &search{Subject: subject, ctx: ctx, model: guard.New(), limits: subject.Limits.WithDefaults(), mostSpent: mostCalls, styles: styles, punctual: true}
	for side, plugin := range [...]abi.Plugin{s.model, s.Plugin} {
		instance, err := plugin.NewInstance(abi.InstanceOptions{Seed: 1})
		if err != nil {
			return nil, err
		}
		s.members[side] = member{manifest: plugin.Manifest(), instance: instance, facts: s.Facts}
	}
	return s, nil
}

func (s *search) close() error {
	return errors.Join(s.ctx.Err(), s.members[0].instance.Close(), s.members[1].instance.Close())
}

// Search runs the search with an index, up to its first difference.
func (subject Subject) Search(ctx context.Context, index int) (Result, error) {
	s, err := subject.start(ctx)
	if err != nil {
		return Result{}, err
	}
	var result Result
	var differing, drawing *world
	d := newDirector(index, cluesOf(subject.Plugin))
	plans, stride := d.plans(s.AlertOnly), 1
	for i, plan := range plans {
		if i == sampled {
			stride = s.stride(result.Steps, plans)
		}
		if (i+index)%stride != 0 {
			continue
		}
		w := s.improvise(d, plan)
		result.Steps += len(w.episode.steps)
		isSpent := s.members[1].spent > s.mostSpent
		result.CutShort = isSpent || stride > 1
		switch {
		case w.found == nil:
		case s.confirms(w.episode):
			differing = w
		case drawing == nil && s.styles[s.usual].drawsForItself:
			drawing = w
		}
		if differing != nil || isSpent || ctx.Err() != nil {
			break
		}
	}
	if differing == nil && drawing != nil && !s.members[1].spoke {
		s.styles = silentStyles
		if s.confirms(drawing.episode) {
			differing = drawing
		}
	}
	if w := differing; w != nil {
		result.episode, result.seen, result.styles = w.episode, w.finding(), s.styles
		result.Length = len(w.episode.steps) + w.tick
	}
	return result, s.close()
}

// stride thins the plans of a costly plugin evenly, so that it still meets every kind.
func (s *search) stride(played int, plans []plan) int {
	planned := 0
	for _, p := range plans {
		planned += p.steps
	}
	return 1 + int(s.members[1].spent/float64(max(played, 1))*float64(planned)/s.mostSpent)
}

// improvise plays an episode that the director makes up as it goes.
func (s *search) improvise(d *director, p plan) *world {
	e := d.open(p, s.AlertOnly)
	e.hasty = p.hasty && s.punctual
	w := s.begin(e, s.styles[s.usual], nil)
	defer w.end()
	for !w.over && len(e.steps) < p.steps && w.tick < p.ticks {
		e.steps = append(e.steps, d.next(w))
		w.play(&e.steps[len(e.steps)-1])
	}
	return w
}

func (s *search) replay(e *episode, st style, told *story) *world {
	w := s.begin(e, st, told)
	defer w.end()
	for i := range e.steps {
		w.play(&e.steps[i])
	}
	return w
}

// differs reports whether the plugin differs in an episode, whatever its style.
func (s *search) differs(e *episode) bool {
	for i := range s.styles {
		if at := (s.usual + i) % len(s.styles); s.replay(e, s.styles[at], nil).found == nil {
			s.usual = at
			return false
		}
	}
	return true
}

// confirms is differs with no charge, since a replay that ran out of work would pass for conforming.
func (s *search) confirms(e *episode) bool {
	spent, most := s.members[1].spent, s.mostSpent
	s.mostSpent += float64(float64(len(s.styles)) * most)
	differs := s.differs(e)
	s.members[1].spent, s.mostSpent = spent, most
	return differs
}

// Explain shrinks the difference that a search found, and names the rule that it breaks.
func (subject Subject) Explain(ctx context.Context, result Result) (Finding, error) {
	s, err := subject.start(ctx)
	if err != nil {
		return Finding{}, err
	}
	s.styles = result.styles
	s.mostSpent *= 2 * Searches
	e := s.shrink(result.episode)
	s.mostSpent *= 2
	// The style that fits the plugin best lasts longest, and shows the mistake itself.
	var w *world
	for _, st := range s.styles {
		if told := s.replay(e, st, &story{}); told.found != nil && (w == nil || told.tick > w.tick+told.slack) {
			w = told
		}
	}
	// A plugin that keeps something outside its NPCs' memory may not differ a second time.
	finding := result.seen
	if w != nil {
		finding = w.finding()
		finding.Rule, finding.Steps = s.blame(w), w.story.abridged()
	}
	return finding, s.close()
}

func (w *world) finding() Finding {
	d := w.found
	f := Finding{Rule: guard.RuleScope, Setting: w.setting, Tick: d.tick, Expected: d.expected, Actual: d.actual}
	if d.err != nil {
		f.Actual = d.err.Error()
	}
	if problem, located := errors.AsType[*diag.Error](d.err); located {
		f.Traceback = problem.Traceback
	}
	return f
}

// paramsFor chooses the parameters of the reference and the plugin as a scenario of a rule
// does. Fair is false if the reference cannot take the plugin's.
func (s *search) paramsFor(wishes map[string]abi.Value, path *abi.Marker) (params [2]abi.Value, fair bool) {
	sc := scenario.Scenario{Kind: scenario.Alert}
	sc.World.NPCs = []host.NPC{{Behaviour: scenario.Subject, Params: abi.Table(wishes)}}
	if path != nil {
		sc.World.Markers = []abi.Marker{*path}
	}
	cast := sc.Cast(scenario.Actor{Plugin: s.Plugin, Given: s.Given, Model: s.model.Manifest()})
	for _, m := range cast.Markers[len(sc.World.Markers):] {
		if !slices.ContainsFunc(s.markers, func(old *abi.Marker) bool { return old.Kind == m.Kind && old.ID == m.ID }) {
			s.markers = append(s.markers, &m)
		}
	}
	understudy, fair := sc.Understudy(cast, s.model)
	return [...]abi.Value{understudy.NPCs[0].Params, cast.NPCs[0].Params}, fair
}
