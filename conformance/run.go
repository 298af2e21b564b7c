package conformance

import (
	"cmp"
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

// health is how well a scenario has gone. Each includes those before it.
type health int

const (
	_          health = iota // the world refused the plain run
	started                  // there is a recording of it
	sound                    // it went to its end with no fault
	repeatable               // a second run agreed with it
)

// scenarioRun is all that is learnt from one scenario.
type scenarioRun struct {
	*suite
	scenario *scenario.Scenario
	config   host.Config
	// plain is the run that nothing disturbs, or nil if the world refused it.
	plain  *trial.Recording
	growth growth // in the plain run of the soak
	health health
	// firstTrouble is the first fault or refusal, and firstWait the first spent share,
	// in the plain run or a comparison.
	firstTrouble, firstWait *trial.Difference

	withReference, withOther side
	// checkRuns has an item for each of the suite's checks.
	checkRuns []*checkRun
}

// play runs the scenario in every way. The error is the context's or the suite's own.
func (r *scenarioRun) play(ctx context.Context) error {
	if err := r.recordPlain(ctx); err != nil {
		return err
	}
	if r.plain != nil && isNotSoak(r.scenario) {
		if err := errors.Join(r.compareWithReference(ctx), r.compareWithOther(ctx)); err != nil {
			return err
		}
	}
	for _, check := range r.checks {
		c := &checkRun{scenarioRun: r, check: check}
		r.checkRuns = append(r.checkRuns, c)
		if err := c.perform(ctx); err != nil {
			return err
		}
	}
	if r.plain != nil {
		r.keepMilestones()
	}
	return nil
}

func (r *scenarioRun) recordPlain(ctx context.Context) (err error) {
	actor := r.actor(r.plugin)
	if r.Profile != "" {
		actor.Model = r.reference.Manifest()
	}
	r.config = r.scenario.Cast(actor)
	plan := r.plan()
	if isSoak(r.scenario) {
		plan.Observe = r.growth.observer(plan.Ticks)
	}
	r.plain, err = r.recordPlugin(ctx, r.config, plan)
	switch {
	case r.plain == nil:
	case r.firstTrouble != nil || r.plain.IsCut():
		r.health = started
	default:
		r.health = sound
	}
	return err
}

// recordPlugin records a run in which any fault or refusal is the plugin's own.
func (r *scenarioRun) recordPlugin(ctx context.Context, config host.Config, plan trial.Plan) (*trial.Recording, error) {
	recording, trouble, err := record(ctx, config, plan)
	if recording != nil {
		trouble = recording.FirstFault
		r.firstWait = cmp.Or(r.firstWait, recording.Wait)
	}
	r.firstTrouble = cmp.Or(r.firstTrouble, trouble)
	return recording, err
}

// record returns one of a recording, what the world refused, and the context's error.
func record(ctx context.Context, config host.Config, plan trial.Plan) (*trial.Recording, *trial.Difference, error) {
	recording, err := trial.Run(ctx, config, plan)
	if refused, ok := errors.AsType[*trial.Error](err); ok {
		return nil, &trial.Difference{Tick: refused.Tick, Expected: "no error", Actual: refused.Err.Error()}, nil
	}
	return recording, nil, err
}

// keepMilestones lets go of the events that the report will not need.
func (r *scenarioRun) keepMilestones() {
	r.plain.Events = slices.Clone(slices.DeleteFunc(r.plain.Events, func(e host.Event) bool { return !isMilestone(e) }))
}

func isMilestone(event host.Event) bool {
	return event.Kind == host.EventState || event.Kind == host.EventArrived || event.Kind == host.EventBlocked
}

func (r *scenarioRun) actor(plugin abi.Plugin) scenario.Actor {
	return scenario.Actor{Plugin: plugin, Given: r.Params, Limits: r.Limits}
}

func (r *scenarioRun) plan() trial.Plan { return trial.Plan{Ticks: r.scenario.Ticks()} }

// finding places a difference in this scenario.
func (r *scenarioRun) finding(rule string, d *trial.Difference) *Finding {
	return &Finding{
		Rule: diag.Printable(rule), Scenario: r.scenario.Name, About: r.scenario.About, NPC: d.NPC, Tick: d.Tick,
		Params: r.paramsOf(d.NPC), Expected: diag.Printable(d.Expected), Actual: diag.Printable(d.Actual),
		Traceback: d.Traceback, Command: diag.Printable(r.Command) + " --scenario " + diag.ShellWord(r.scenario.Name),
	}
}

// paramsOf lists the values that the scenario changes for an NPC that is there from
// the start. With no name it takes the first.
func (r *scenarioRun) paramsOf(name string) string {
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

// reaches reports whether one of the plugin's NPCs enters a state in the plain run.
func (r *scenarioRun) reaches(state string) bool {
	return r.plain != nil && slices.ContainsFunc(r.plain.Events, func(e host.Event) bool {
		return e.Kind == host.EventState && e.State == state && e.NPC != scenario.Herald
	})
}

func (s *suite) handles(kind abi.EventKind) bool {
	return slices.ContainsFunc(s.manifest.States, func(state abi.State) bool { return state.Handles.Has(kind) })
}

// subjects returns the tracks of the plugin's NPCs in the plain run.
func (r *scenarioRun) subjects() (tracks []*trial.Track) {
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
