package conformance

import (
	"encoding/json"
	"io"
)

// Report is the suite's answer for one plugin, or for one upload. Its text has no control characters.
type Report struct {
	// Plugin is the behaviour's name, and File its file as messages show it.
	Plugin string `json:"plugin"`
	File   string `json:"file"`
	// Passed means that no check failed. Under [Options.Strict] a warning is a failure.
	Passed bool `json:"passed"`
	// Profile is the one that it was held to, or "".
	Profile string `json:"profile,omitzero"`
	// Scenario is the only one that was run, or "" for the whole suite.
	Scenario string   `json:"scenario,omitzero"`
	Checks   []Result `json:"checks"`
	// Comparisons sets it beside the reference guard, and then [Options.Against].
	Comparisons []Comparison `json:"comparisons,omitzero"`

	// Upload marks a report from [Vetter.Upload], which alone has the fields below. Plugin and
	// Version are then those of its mod, if it is one.
	Upload  bool   `json:"upload,omitzero"`
	Version string `json:"version,omitzero"`
	// Behaviours holds the suite's report on each that loads.
	Behaviours []*Report  `json:"behaviours,omitzero"`
	Overrides  []Override `json:"overrides,omitzero"`
}

// Override is a behaviour that an upload replaces.
type Override struct {
	Behaviour string `json:"behaviour"`
	// Mod is the one that had it, or "" for a built-in.
	Mod string `json:"mod,omitzero"`
}

// conclude sets the verdict from the checks.
func (r *Report) conclude(strict bool) {
	for i := range r.Checks {
		if check := &r.Checks[i]; strict && check.Status == Warned {
			check.Status = Failed
			check.Detail += "; a warning, which fails under --strict"
		}
	}
	r.Passed = len(r.namesWith(Failed)) == 0
}

// Status is how a check came out.
type Status string

// The statuses. A check is skipped if it does not apply to the scenario, or if it
// finds nothing but another failure kept it from some scenarios.
const (
	Passed  Status = "pass"
	Warned  Status = "warn"
	Failed  Status = "fail"
	Skipped Status = "skip"
)

// Result is the outcome of one check.
type Result struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	// Detail says in a line what was tried or measured.
	Detail   string    `json:"detail"`
	Findings []Finding `json:"findings,omitzero"`
	// Notes inform, and count for nothing in the verdict.
	Notes []string `json:"notes,omitzero"`
}

// Finding is one thing to mend, at the first place where it shows.
type Finding struct {
	Rule     string `json:"rule"`
	Scenario string `json:"scenario,omitzero"`
	// About says what the scenario shows.
	About string `json:"about,omitzero"`
	// Params lists the NPC's starting parameters that are not the plugin's defaults.
	Params string `json:"params,omitzero"`
	NPC    string `json:"npc,omitzero"`
	Tick   int    `json:"tick,omitzero"`
	// Steps lists the events that lead to a difference which a search found.
	Steps     []string `json:"steps,omitzero"`
	Expected  string   `json:"expected"`
	Actual    string   `json:"actual"`
	Traceback []string `json:"traceback,omitzero"`
	// Command runs the scenario alone.
	Command string `json:"command,omitzero"`
	// Also lists the later scenarios in which the same rule is broken.
	Also []string `json:"also,omitzero"`
}

// Verdict says how alike two plugins are.
type Verdict string

// The verdicts.
const (
	// Identical is the same trace, positions included.
	Identical Verdict = "identical"
	// Conforms is the same states and emits, each within 2 ticks, and positions within 0.25 m.
	Conforms Verdict = "conforms"
	// Differs is anything else.
	Differs Verdict = "differs"
)

// Comparison sets the plugin beside another.
type Comparison struct {
	// Name is "reference" or "against". With names the other plugin, for a person.
	Name string `json:"name"`
	With string `json:"with"`
	// Verdict is the worst of the scenarios', or "" if none could be compared.
	Verdict Verdict `json:"verdict,omitzero"`
	// Required means that the plugin fails if it differs.
	Required  bool      `json:"required"`
	Scenarios []Outcome `json:"scenarios"`
	// Plugin and Other are nil if the scenario "encounter" was not run.
	Plugin *Measures `json:"plugin,omitzero"`
	Other  *Measures `json:"other,omitzero"`
}

// Outcome is how two plugins compare in one scenario.
type Outcome struct {
	Scenario string  `json:"scenario"`
	About    string  `json:"about"`
	Verdict  Verdict `json:"verdict"`
	// Difference is the first that keeps it from the next better verdict.
	Difference *Finding `json:"difference,omitzero"`

	picture *picture
}

// Measures is what a plugin does with its own defaults when a player stands in
// front of it for two seconds and leaves.
type Measures struct {
	// Reaction is the seconds until it enters chase, or with no such state, any
	// other than its first. GiveUp is the seconds from the player's leaving to its
	// next change of state. Each is nil if that never happens.
	Reaction *float64 `json:"reaction"`
	GiveUp   *float64 `json:"give_up"`
	// Distance is in metres.
	Distance float64 `json:"distance"`
	// Events counts its calls, and Cost is the mean work of one, where Budget is
	// what one may do. Native code has neither cost nor budget.
	Events int64   `json:"events"`
	Cost   float64 `json:"cost"`
	Budget int64   `json:"budget"`
}

// WriteJSON writes each report as one line of JSON.
func WriteJSON(w io.Writer, reports ...*Report) error {
	encoder := json.NewEncoder(w)
	for _, report := range reports {
		if err := encoder.Encode(report); err != nil {
			return err
		}
	}
	return nil
}
