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
	// missed lists the checks that another's failure kept from running.
	missed []string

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
	r.missed = r.dependentChecks()
	if r.plain, err = r.attempt(ctx, checkFaults, r.config, plan); r.plain == nil {
		return err
	}
	defer r.keepMilestones()
	if r.isSound() {
		r.missed = nil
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

// dependentChecks returns those that need the plain run to go well to its end.
func (r *run) dependentChecks() []string {
	checks := []string{checkBudget, checkStates}
	if !r.scenario.Hectic {
		checks = append(checks, checkStuck, checkFlicker, checkFlood)
	}
	if r.scenario.Kind == scenario.Soak {
		return append(checks, checkMemory)
	}
	return append(checks, checkRepeat, checkRestore, checkReload, checkLeaks)
}

// keepMilestones lets go of the events that the report will not need.
func (r *run) keepMilestones() {
	r.plain.Events = slices.Clone(slices.DeleteFunc(r.plain.Events, func(e host.Event) bool { return !isMilestone(e) }))
}

func isMilestone(event host.Event) bool {
	return event.Kind == host.EventState || event.Kind == host.EventArrived || event.Kind == host.EventBlocked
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
	if err == nil && check == checkFaults {
		r.noteFault(check, recording)
	}
	return recording, err
}

// noteFault keeps a recording's first fault, unless the check has a finding.
func (r *run) noteFault(check string, recording *trial.Recording) {
	if fault, faulted := recording.Fault(); faulted && r.found[check] == nil {
		r.note(check, &trial.Difference{Tick: fault.Tick, NPC: fault.NPC, Expected: "no fault", Actual: fault.Message})
		r.found[check].Traceback = fault.Traceback
	}
}

// isSound reports whether the plain run went well to its end. If not, further runs
// would only repeat its trouble.
func (r *run) isSound() bool {
	r.tried[checkBudget]++
	fault, faulted := r.plain.Fault()
	switch {
	case faulted && strings.Contains(fault.Message, "its budget"):
		r.noteFault(checkBudget, r.plain)
	case r.plain.Overspent:
		r.note(checkBudget, &trial.Difference{
			Tick:     r.plain.Ticks,
			Expected: fmt.Sprintf("at most %s of a call's budget for each NPC and tick, or a crowd runs out", percent(r.Limits.WithDefaults().TickShare)),
			Actual:   percent(r.plain.Load) + "; handle fewer events, or use timers in place of tick",
		})
	case r.plain.Flooded:
		r.note(checkBudget, &trial.Difference{
			Tick: r.plain.Ticks,
			Expected: fmt.Sprintf("at most %d events for each NPC and tick, where each %d bytes of text or data count as one more",
				trial.EventsInTick, trial.EventBytes),
			Actual: fmt.Sprintf("over %d more than that; emit, send, say or log less", trial.EventsInBurst),
		})
	}
	return !faulted && !r.plain.IsCut()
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
