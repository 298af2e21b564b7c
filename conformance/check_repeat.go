package conformance

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/reach"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/conformance/internal/spy"
	"github.com/npchost/npchost/conformance/internal/trial"
	"github.com/npchost/npchost/host"
)

// The checks in this file run a scenario again, in ways that must not change it.

const noGlobals = " Keep all state in the NPC's memory, none in globals."

func repeatCheck() *check {
	return &check{
		name:  "repeat",
		rule:  "Two runs of one scenario agree.",
		needs: needs{scenario: isNotSoak, health: sound},
		run: func(ctx context.Context, c *checkRun) error {
			c.tries++
			again, err := c.rerun(ctx, c.config, c.plan())
			c.noteAnyDifference(c.plain, again)
			if c.found == nil {
				c.health = repeatable
			}
			return err
		},
		summary: func(t *tally) Result { return t.result(Failed, count(t.tries(), "scenario")+" run twice") },
	}
}

// noteAnyDifference compares two runs, unless the world refused one.
func (c *checkRun) noteAnyDifference(want, got *trial.Recording) {
	if want != nil && got != nil {
		c.note(trial.Exact(want, got))
		c.note(trial.Memories(want, got))
	}
}

func restoreCheck() *check {
	return &check{
		name:    "restore",
		rule:    "A restored world goes on as the saved one would have." + noGlobals,
		needs:   needs{scenario: isNotSoak, health: repeatable},
		run:     checkRestores,
		summary: summariseRestores,
	}
}

// The most restores in one scenario, spread evenly over the ticks on which the
// plugin ran. They are sampled for one that runs on every tick or is dear to start.
const (
	mostRestores        = 600
	mostTickingRestores = 40
	mostLargeRestores   = 3
	mostRestoredNPCs    = 6000
)

func checkRestores(ctx context.Context, c *checkRun) error {
	plan, most := c.plan(), mostRestores
	switch {
	case c.large:
		most = mostLargeRestores
	case c.handles(abi.Tick):
		most = mostTickingRestores
	}
	// A game's own scene may be far larger than the suite's.
	most = min(most, max(mostLargeRestores, mostRestoredNPCs/max(len(c.config.NPCs), 1)))
	plan.Restores = spread(c.plain.Ran, most)
	if len(plan.Restores) == 0 {
		plan.Restores = []int{1}
	}
	c.tries = len(plan.Restores)
	config := c.config
	// A script is frozen once it has loaded, so a new instance would be the same as the old.
	if len(c.survey.Blocks) > 0 {
		shared := spy.On(c.plugin, 0)
		if instance, err := shared.Share(); err == nil { // or else the world refuses it too
			defer func() { _ = instance.Close() }() // the finding stands, whatever the plugin says
			config = scenario.Replace(config, shared)
		}
	}
	again, err := c.rerun(ctx, config, plan)
	c.noteAnyDifference(c.plain, again)
	c.noteTrouble(func(t reach.Trouble) bool { return t.Sort == reach.Unsaved })
	return err
}

// spread returns at most so many of some items, evenly spaced.
func spread(items []int, most int) []int {
	if len(items) <= most {
		return items
	}
	some := make([]int, most)
	for i := range some {
		some[i] = items[(2*i+1)*len(items)/(2*most)]
	}
	return some
}

func summariseRestores(t *tally) Result {
	ran := 0
	for _, c := range t.runs {
		if c.tries > 0 {
			ran += len(c.plain.Ran)
		}
	}
	switch {
	case ran == 0:
		return t.result(Failed, "once in each scenario, since it is never called")
	case t.tries() < ran:
		return t.result(Failed, fmt.Sprintf("after %d of the %d ticks on which it ran", t.tries(), ran))
	}
	return t.result(Failed, fmt.Sprintf("after each of the %s on which it ran", count(ran, "tick")))
}

func reloadCheck() *check {
	return &check{
		name:    "reload",
		rule:    "A reload changes nothing that a reloaded handler does not." + noGlobals,
		needs:   needs{scenario: isNotSoak, health: repeatable},
		run:     checkReloads,
		summary: summariseReloads,
	}
}

// reloadTicks gives for each state the tick midway through the first stay in it.
func (r *scenarioRun) reloadTicks() map[string]int {
	ticks := map[string]int{}
	for _, track := range r.subjects() {
		for _, stay := range stays(track) {
			if tick := (stay.first+stay.last)/2 + 1; tick <= r.plain.Ticks && ticks[stay.state] == 0 {
				ticks[stay.state] = tick
			}
		}
	}
	return ticks
}

// checkReloads swaps the code for itself.
func checkReloads(ctx context.Context, c *checkRun) error {
	plan, ticks := c.plan(), slices.Collect(maps.Values(c.reloadTicks()))
	plan.Inputs = func(tick int) []host.Input {
		if slices.Contains(ticks, tick) {
			return []host.Input{host.Reload{Behaviour: scenario.Subject, Plugin: c.plugin}}
		}
		return nil
	}
	c.tries = len(ticks)
	again, err := c.rerun(ctx, c.config, plan)
	if again == nil {
		return err
	}
	c.note(again.FirstFault)
	c.note(again.Wait)
	// A plugin that handles reloaded means to do something else then.
	if !c.handles(abi.Reloaded) {
		c.note(trial.Exact(c.plain, again))
	}
	return nil
}

func summariseReloads(t *tally) Result {
	states := map[string]int{}
	for _, c := range t.runs {
		if c.tries > 0 {
			maps.Copy(states, c.reloadTicks())
		}
	}
	return t.result(Failed, count(t.tries(), "reload")+" in "+count(len(states), "state"))
}

func leaksCheck() *check {
	return &check{
		name:  "leaks",
		rule:  "NPCs that share a plugin act as they do with one each." + noGlobals,
		needs: needs{scenario: isNotSoak, health: repeatable},
		run: func(ctx context.Context, c *checkRun) error {
			const mostInstances = 32
			if npcs := len(c.subjects()); npcs <= 1 || npcs > mostInstances {
				return nil
			}
			c.tries++
			alone, err := c.rerun(ctx, scenario.Replace(c.config, trial.Isolate(c.plugin)), c.plan())
			c.noteAnyDifference(alone, c.plain)
			return err
		},
		summary: func(t *tally) Result {
			return t.result(Failed, count(t.tries(), "scenario")+" with an instance for each NPC")
		},
	}
}
