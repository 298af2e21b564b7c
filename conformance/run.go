package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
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

// run is all that is learnt from one scenario.
type run struct {
	*suite
	scenario *scenario.Scenario
	config   host.Config
	// plain is the run that nothing disturbs, or nil if the world would not start.
	plain *trial.Recording
	// tried counts what each check tried, and found holds what it found.
	tried map[string]int
	found map[string]*Finding

	ranTicks int
	reloaded []string // states
	growth   growth

	withReference, withOther side
}

// play runs the scenario in every way. The error is the context's or the suite's own.
func (r *run) play(ctx context.Context) (err error) {
	r.tried, r.found = map[string]int{checkFaults: 1}, map[string]*Finding{}
	actor := r.actor(r.plugin)
	if r.Profile != "" {
		actor.Model = r.reference.Manifest()
	}
	r.config = r.scenario.Cast(actor)
	plan := r.plan()
	if r.scenario.Kind == scenario.Soak {
		plan.Observe = r.growth.observer(plan.Ticks)
	}
	if r.plain, err = r.attempt(ctx, checkFaults, r.config, plan); r.plain == nil {
		return err
	}
	if r.isSound() {
		r.warn()
		if r.scenario.Kind == scenario.Soak {
			r.judgeGrowth()
			return nil
		}
		err = r.disturb(ctx)
	}
	if err != nil || r.scenario.Kind == scenario.Soak {
		return err
	}
	return errors.Join(r.compareWithReference(ctx), r.compareWithOther(ctx))
}

func (r *run) actor(plugin abi.Plugin) scenario.Actor {
	return scenario.Actor{Plugin: plugin, Given: r.Params, Limits: r.Limits}
}

func (r *run) plan() trial.Plan { return trial.Plan{Ticks: r.scenario.Ticks()} }

// finding places a difference in this scenario.
func (r *run) finding(rule string, d *trial.Difference) *Finding {
	return &Finding{
		Rule: diag.Printable(rule), Scenario: r.scenario.Name, About: r.scenario.About, NPC: d.NPC, Tick: d.Tick,
		Params: r.paramsOf(d.NPC), Expected: diag.Printable(d.Expected), Actual: diag.Printable(d.Actual),
		Command: diag.Printable(r.Command) + " --scenario " + r.scenario.Name,
	}
}

// paramsOf lists the values that the scenario changes for an NPC that is there from
// the start. With no name it takes the first.
func (r *run) paramsOf(name string) string {
	npcs := slices.DeleteFunc(slices.Clone(r.config.NPCs), func(n host.NPC) bool { return n.Behaviour != scenario.Subject })
	i := slices.IndexFunc(npcs, func(n host.NPC) bool { return n.Name == name || name == "" })
	if i < 0 {
		return ""
	}
	var changed []string
	for _, param := range r.manifest.Params {
		if value := npcs[i].Params.Get(param.Name); !value.IsNil() && !value.Equal(param.Default) {
			changed = append(changed, fmt.Sprintf("%s = %.60s", param.Name, value))
		}
	}
	return diag.Printable(strings.Join(changed, ", "))
}

// note keeps a check's first difference, if there is one.
func (r *run) note(check string, d *trial.Difference) {
	if d != nil && r.found[check] == nil {
		r.found[check] = r.finding(ruleOf(check), d)
	}
}

// attempt records a run. What the world refuses fails a check, and gives nil.
func (r *run) attempt(ctx context.Context, check string, config host.Config, plan trial.Plan) (*trial.Recording, error) {
	recording, err := trial.Run(ctx, config, plan)
	if refused, ok := errors.AsType[*trial.Error](err); ok {
		r.note(check, &trial.Difference{Tick: refused.Tick, Expected: "no error", Actual: refused.Err.Error()})
		return nil, nil
	}
	return recording, err
}

// isSound notes a fault or overspending, after which further runs would only repeat it.
func (r *run) isSound() bool {
	r.tried[checkBudget]++
	if fault, faulted := r.plain.Fault(); faulted {
		check := checkFaults
		if strings.Contains(fault.Message, "its budget") {
			check = checkBudget
		}
		r.note(check, &trial.Difference{Tick: fault.Tick, NPC: fault.NPC, Expected: "no fault", Actual: fault.Message})
		r.found[check].Traceback = fault.Traceback
		return false
	}
	if r.plain.Overspent {
		r.note(checkBudget, &trial.Difference{
			Tick:     r.plain.Ticks,
			Expected: fmt.Sprintf("at most %s of a call's budget for each NPC and tick, or a crowd runs out", percent(r.Limits.WithDefaults().TickShare)),
			Actual:   percent(r.plain.Load) + "; handle fewer events, or use timers in place of tick",
		})
	}
	return !r.plain.Overspent
}

// disturb runs the scenario in the ways that must not change it.
func (r *run) disturb(ctx context.Context) error {
	// What differs between two plain runs would differ in all the others too.
	if err := r.repeat(ctx, checkRepeat, 1, r.config, r.plan()); err != nil || r.found[checkRepeat] != nil {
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
	if fault, faulted := again.Fault(); faulted {
		r.note(checkReload, &trial.Difference{Tick: fault.Tick, NPC: fault.NPC, Expected: "no fault", Actual: fault.Message})
	}
	// A plugin that handles reloaded means to do something else then.
	if !r.handles(abi.Reloaded) {
		r.note(checkReload, trial.Exact(r.plain, again))
	}
	return nil
}

func (s *suite) handles(kind abi.EventKind) bool {
	return slices.ContainsFunc(s.manifest.States, func(state abi.State) bool { return state.Handles.Has(kind) })
}

// subjects returns the tracks of the plugin's NPCs in the plain run.
func (r *run) subjects() (tracks []*trial.Track) {
	for i := range r.plain.Tracks {
		if r.plain.Tracks[i].Subject {
			tracks = append(tracks, &r.plain.Tracks[i])
		}
	}
	return tracks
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

// stay is the ticks that an NPC ends in one state.
type stay struct {
	state       string
	first, last int
}

func stays(track *trial.Track) (all []stay) {
	for i, pose := range track.Poses {
		if i == 0 || pose.State != track.Poses[i-1].State {
			all = append(all, stay{state: pose.State, first: track.First + i})
		}
		all[len(all)-1].last = track.First + i
	}
	return all
}
