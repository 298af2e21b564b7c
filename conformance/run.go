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
	"github.com/npchost/npchost/conformance/internal/endure"
	"github.com/npchost/npchost/conformance/internal/reach"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/conformance/internal/spy"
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
	health health
	// spoke means that the plugin said or logged something in the plain run.
	spoke bool
	// faults holds one for each place where a real fault or a refusal came in any run of it, and
	// suspicions those that came in a run with something made up.
	faults, suspicions []mishap
	// firstWait is the first spent share, in the plain run or a comparison.
	firstWait *trial.Difference
	// ledger and endless come from the plain run, and coverage from that and the searches.
	ledger   *spy.Ledger
	endless  *trial.Difference
	coverage *spy.Coverage

	// These are set in the scenario reach, and endured in the soak.
	lessons          []reach.Lesson
	search, upgraded *reach.Result
	endured          *endure.Result

	withReference, withOther side
	// checkRuns has an item for each of the suite's checks.
	checkRuns []*checkRun
}

// play runs the scenario in every way. The error is the context's or the suite's own.
func (r *scenarioRun) play(ctx context.Context) error {
	if err := r.recordPlain(ctx); err != nil {
		return err
	}
	if err := r.compareAndSearch(ctx); err != nil {
		return err
	}
	for _, check := range r.checks {
		c := &checkRun{scenarioRun: r, check: check}
		r.checkRuns = append(r.checkRuns, c)
		if err := c.perform(ctx); err != nil {
			return err
		}
	}
	if r.plain != nil {
		r.spoke = slices.ContainsFunc(r.plain.Events, isSpeech)
		r.keepMilestones()
	}
	return nil
}

func (r *scenarioRun) compareAndSearch(ctx context.Context) error {
	switch {
	case r.plain == nil || isSoak(r.scenario):
		return nil
	case isReach(r.scenario):
		return r.searchForCode(ctx)
	case r.scenario.Kind == scenario.Scene:
		return r.compareWithOther(ctx)
	}
	return errors.Join(r.compareWithReference(ctx), r.compareWithOther(ctx))
}

// recordPlain leaves out what the scenario makes up if anything faults. The faults that
// remain are real, and the other checks have a run to work with if none does.
func (r *scenarioRun) recordPlain(ctx context.Context) error {
	r.coverage = spy.NewCoverage(r.manifest, len(r.survey.Blocks))
	err := r.recordSpied(ctx)
	bare, isLess := r.scenario.WithoutMadeUp()
	// A profile's rules say what its messages bring.
	if err == nil && len(r.faults) > 0 && isLess && (r.Profile == "" || !r.scenario.ShowsRule()) {
		r.scenario, r.suspicions, r.faults, r.firstWait, r.endless = bare, r.faults, nil, nil, nil
		err = r.recordSpied(ctx)
	}
	switch {
	case r.plain == nil:
	case len(r.faults) > 0 || r.plain.IsCut():
		r.health = started
	default:
		r.health = sound
	}
	return err
}

func (r *scenarioRun) recordSpied(ctx context.Context) (err error) {
	actor := r.actor(r.plugin)
	if r.Profile != "" {
		actor.Model = r.reference.Manifest()
	}
	r.config, r.ledger = r.scenario.Cast(actor), &spy.Ledger{}
	spied, plan := spy.On(r.plugin, len(r.survey.Blocks)), r.plan()
	spied.Coverage, spied.Called = r.coverage, r.ledger.Note
	var charged int64
	plan.Observe = func(world *host.World, usage host.Usage) {
		r.ledger.EndTick(float64(usage.QueryWork-charged) / float64(world.Limits().QueryWork))
		charged = usage.QueryWork
		if r.ledger.Chain == spy.LongestChain && r.endless == nil {
			r.endless = trial.EndlessChain(world.Tick(), r.ledger.Answer.Text(r.manifest))
		}
	}
	r.plain, err = r.recordPlugin(ctx, scenario.Replace(r.config, spied), plan)
	return err
}

// recordPlugin records a run in which any fault or refusal is the plugin's own.
func (r *scenarioRun) recordPlugin(ctx context.Context, config host.Config, plan trial.Plan) (*trial.Recording, error) {
	recording, refusal, err := record(ctx, config, plan)
	if recording != nil {
		r.faults, r.firstWait = addMishaps(r.faults, recording.Faults...), cmp.Or(r.firstWait, recording.Wait)
	}
	r.noteRefusal(refusal)
	return recording, err
}

func (r *scenarioRun) noteRefusal(d *trial.Difference) {
	if d != nil {
		r.faults = addMishaps(r.faults, trial.Fault{Difference: *d, Place: d.Actual})
	}
}

func refusalOf(tick int, err error) *trial.Difference {
	return &trial.Difference{Tick: tick, Expected: "no error", Actual: err.Error()}
}

// record returns one of a recording, what the world refused, and the context's error.
func record(ctx context.Context, config host.Config, plan trial.Plan) (*trial.Recording, *trial.Difference, error) {
	recording, err := trial.Run(ctx, config, plan)
	if refused, ok := errors.AsType[*trial.Error](err); ok {
		return nil, refusalOf(refused.Tick, refused.Err), nil
	}
	return recording, nil, err
}

// keepMilestones lets go of the events that the report will not need.
func (r *scenarioRun) keepMilestones() {
	r.plain.Events = slices.Clone(slices.DeleteFunc(r.plain.Events, func(e host.Event) bool { return !isMilestone(e) }))
}

func isSpeech(event host.Event) bool {
	return event.Kind == host.EventSay || event.Kind == host.EventLog || event.Kind == host.EventPrompt
}

func isMilestone(event host.Event) bool {
	return event.Kind == host.EventState || event.Kind == host.EventArrived || event.Kind == host.EventBlocked
}

func (s *suite) actor(plugin abi.Plugin) scenario.Actor {
	return scenario.Actor{Plugin: plugin, Given: s.Params, Limits: s.Limits, Facts: s.facts()}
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
