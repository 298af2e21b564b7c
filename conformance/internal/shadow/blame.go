package shadow

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/guard"
)

// lapse takes back what a call did to one part of the reference's memory.
type lapse func(now, before *guard.Memory)

var lapses = [...]lapse{
	func(now, before *guard.Memory) { now.Failures = before.Failures },
	func(now, before *guard.Memory) { now.Sighted = before.Sighted },
	func(now, before *guard.Memory) { now.Last = before.Last },
	func(now, before *guard.Memory) { now.Quarry = before.Quarry },
	func(now, before *guard.Memory) { now.Passed = before.Passed },
	func(now, before *guard.Memory) {
		if now.Quarry != before.Quarry { // it lets one go, and picks no other
			now.Quarry = 0
		}
	},
}

// blame returns the rule that the plugin broke in a world that was told.
func (s *search) blame(w *world) guard.Rule {
	d := w.found
	switch {
	case d.aspect == ofOther, d.aspect == ofEmit && d.want == nil && d.got.name != "caught":
		return guard.RuleQuiet
	case d.aspect == ofEmit && d.want == nil && d.got.state != guard.Chase,
		d.aspect == ofEmit && s.replay(w.episode, w.style, &story{outlasts: true}).found == nil:
		return guard.RuleScope
	case d.aspect == ofEmit:
		return "chase.near"
	}
	if rule, found := s.sharedStep(w.episode); found {
		return rule
	}
	if rule, found := s.forgotten(w); found {
		return rule
	}
	if d.aspect == ofMessage && d.want != nil && d.got != nil && !isElsewhere(d.want.data, d.got.data) {
		return guard.RuleReport
	}
	return w.ruleInForce()
}

// sharedStep finds a mistake in a step that many rules share. It looks for a plainer
// episode, with nothing but that step changed, in which the plugin conforms.
func (s *search) sharedStep(e *episode) (rule guard.Rule, found bool) {
	players, tables := *e, *e
	players.onlyPlayers, tables.steps = true, slices.Clone(e.steps)
	for i := range tables.steps {
		all := slices.Clone(tables.steps[i].news)
		for j, n := range all {
			if n.kind == abi.Message && n.form != nil && n.form.isPoint() {
				all[j].form = abi.Point
			}
		}
		tables.steps[i].news = all
	}
	if !s.differs(&tables) {
		return guard.RuleLead, true
	}
	return guard.RulePick, !s.differs(&players)
}

// isElsewhere reports whether two reports are of two places on the ground.
func isElsewhere(want, got abi.Value) bool {
	here, _ := want.Point()
	there, isPoint := got.Point()
	return isPoint && here.Distance(there) > slackMetres
}

// forgotten finds a mistake of memory, which shows long after the rule that it breaks. It
// looks for a call whose write the reference need only leave out to act as the plugin does.
func (s *search) forgotten(w *world) (rule guard.Rule, found bool) {
	const mostCalls = 24
	calls := w.story.calls
	// A lapse that only mimics the mistake parts from it soon after.
	longer := *w.episode
	longer.steps = append(slices.Clip(longer.steps), step{kind: await, ticks: w.ticks(21)})
	for i := len(calls) - 1; i >= max(len(calls)-mostCalls, 0); i-- {
		for _, undo := range lapses {
			memory := calls[i].after
			undo(&memory, &calls[i].before)
			if memory != calls[i].after && s.replay(&longer, w.style, &story{lapse: undo, lapseAt: i}).found == nil {
				return calls[i].rule, true
			}
		}
	}
	return "", false
}

// ruleInForce returns the rule of the last event before the difference. In a shrunk
// episode every event matters, so that is where the plugin went wrong.
func (w *world) ruleInForce() guard.Rule {
	d := w.found
	calls := slices.DeleteFunc(slices.Clone(w.story.calls), func(c call) bool {
		isEnding := c.kind == abi.Arrived || c.kind == abi.Blocked
		isIdle := c.kind == abi.Far || c.kind == abi.Near || c.kind == abi.Reloaded || isEnding && c.rule == guard.RuleIgnore
		return c.tick > d.tick || isIdle && c.tick < d.tick-w.slack
	})
	last := lastTick(calls)
	// A plugin that lets a timer pass went wrong where it should have set it.
	if last[0].kind == abi.Timer && d.aspect != ofFault && w.plugin.orderedAt < last[0].tick-w.slack {
		last = lastTick(calls[:len(calls)-len(last)])
	}
	// Of several moves or turns on one tick, it is the last that holds.
	giving := slices.Clone(last)
	if d.aspect == ofMove || d.aspect == ofFacing {
		slices.Reverse(giving)
	}
	if i := slices.IndexFunc(giving, func(c call) bool { return c.gave&d.aspect != 0 }); i >= 0 && giving[i].tick >= d.tick-w.slack {
		return giving[i].rule
	}
	for _, c := range slices.Backward(last) {
		if c.rule != guard.RuleIgnore {
			return c.rule
		}
	}
	return guard.RuleIgnore
}

func lastTick(calls []call) []call {
	tick := calls[len(calls)-1].tick
	return calls[slices.IndexFunc(calls, func(c call) bool { return c.tick == tick }):]
}
