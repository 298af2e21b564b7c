package conformance

import (
	"context"
	"errors"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/conformance/internal/trial"
	"github.com/npchost/npchost/host"
)

// The most restores in one scenario, spread evenly over the ticks on which the
// plugin ran. They are sampled for one that runs on every tick or is dear to start.
const (
	mostRestores        = 600
	mostTickingRestores = 40
	mostLargeRestores   = 3
)

// disturb runs the scenario in the ways that must not change it.
func (r *run) disturb(ctx context.Context) error {
	// What differs between two plain runs would differ in all the others too.
	if err := r.repeat(ctx, checkRepeat, 1, r.config, r.plan()); err != nil || r.found[checkRepeat] != nil {
		r.missed = []string{checkRestore, checkReload, checkLeaks}
		return err
	}
	restoring, most := r.plan(), mostRestores
	switch {
	case r.large:
		most = mostLargeRestores
	case r.handles(abi.Tick):
		most = mostTickingRestores
	}
	restoring.Restores, r.ranTicks = spread(r.plain.Ran, most), len(r.plain.Ran)
	if r.ranTicks == 0 {
		restoring.Restores = []int{1}
	}
	err := errors.Join(r.repeat(ctx, checkRestore, len(restoring.Restores), r.config, restoring), r.reload(ctx))
	if err == nil && len(r.subjects()) > 1 {
		err = r.isolate(ctx)
	}
	return err
}

func (r *run) repeat(ctx context.Context, check string, tries int, config host.Config, plan trial.Plan) error {
	r.tried[check] += tries
	again, err := r.attempt(ctx, check, config, plan)
	if again != nil {
		r.note(check, trial.Exact(r.plain, again))
		r.note(check, trial.Memories(r.plain, again))
	}
	return err
}

func (r *run) isolate(ctx context.Context) error {
	r.tried[checkLeaks]++
	alone, err := r.attempt(ctx, checkLeaks, scenario.Replace(r.config, trial.Isolate(r.plugin)), r.plan())
	if alone != nil {
		r.note(checkLeaks, trial.Exact(alone, r.plain))
		r.note(checkLeaks, trial.Memories(alone, r.plain))
	}
	return err
}

// reload swaps the code for itself midway through the first stay in each state.
func (r *run) reload(ctx context.Context) error {
	var ticks []int
	for _, track := range r.subjects() {
		for _, stay := range stays(track) {
			if tick := (stay.first+stay.last)/2 + 1; tick <= r.plain.Ticks && !slices.Contains(r.reloaded, stay.state) {
				ticks, r.reloaded = append(ticks, tick), append(r.reloaded, stay.state)
			}
		}
	}
	plan := r.plan()
	plan.Inputs = func(tick int) []host.Input {
		if slices.Contains(ticks, tick) {
			return []host.Input{host.Reload{Behaviour: scenario.Subject, Plugin: r.plugin}}
		}
		return nil
	}
	r.tried[checkReload] += len(ticks)
	again, err := r.attempt(ctx, checkReload, r.config, plan)
	if again == nil {
		return err
	}
	r.noteFault(checkReload, again)
	// A plugin that handles reloaded means to do something else then.
	if !r.handles(abi.Reloaded) {
		r.note(checkReload, trial.Exact(r.plain, again))
	}
	return nil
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
