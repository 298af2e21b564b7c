package conformance

import (
	"github.com/npchost/npchost/conformance/internal/guard"
	"github.com/npchost/npchost/conformance/internal/trial"
)

// The checks' names. That of a profile is the profile's.
const (
	checkLoad       = "load"
	checkFaults     = "faults"
	checkBudget     = "budget"
	checkMemory     = "memory"
	checkRepeat     = "repeat"
	checkRestore    = "restore"
	checkReload     = "reload"
	checkLeaks      = "leaks"
	checkParameters = "parameters"
	checkAgainst    = "against"
	checkStates     = "states"
	checkStuck      = "stuck"
	checkFlicker    = "flicker"
	checkFlood      = "flood"
)

const comparisonReference = "reference"

const (
	ruleLoad       = "A plugin loads, speaks this host's ABI version and describes itself."
	ruleParameters = "A guard takes each parameter of the reference guard, over its whole range."
	ruleStates     = "Each state can be reached."
	ruleAlerted    = "A sighting, a noise or a squad's report leads to notice, and nothing else does."
	ruleFaulted    = "An NPC that faults stops, and so differs from then on. Mend the fault first."
	ruleIdentical  = "Identical plugins have the same trace, positions included."
	ruleAlike      = "Both plugins give the same states and emits within 2 ticks, and positions within 0.25 m."
)

func ruleOf(check string) string {
	return map[string]string{
		checkFaults:  "A handler never faults.",
		checkBudget:  "A plugin stays within its budgets.",
		checkMemory:  "Memory does not grow without end.",
		checkRepeat:  "Two runs of one scenario agree.",
		checkRestore: "A restored world goes on as the saved one would have. Keep all state in the NPC's memory, none in globals.",
		checkReload:  "A reload changes nothing that a reloaded handler does not. Keep all state in the NPC's memory, none in globals.",
		checkLeaks:   "NPCs that share a plugin act as they do with one each. Keep all state in the NPC's memory, none in globals.",
		checkStuck:   "An NPC that has stopped has something to wait for. Handle arrived and blocked, or set a timer.",
		checkFlicker: "An NPC does not flicker between states. Let go a little further out than it starts, or wait.",
		checkFlood:   "An NPC does not flood the game with speech, or the host with paths.",
	}[check]
}

// guardRule returns the rule of docs/guard.md that a difference breaks.
func guardRule(d *trial.Difference) string {
	switch d.Aspect {
	case trial.Emit:
		return "In chase it emits caught once for each approach within catch_distance, with the target's name, and emits nothing else."
	case trial.Message:
		return "It sends its squad the last known position on entering chase and on losing its target, and sends nothing else."
	case trial.Position:
		return inState(d.From,
			"In patrol it walks its path's points in order at speed, with its pauses, or else holds its home.",
			"In notice it stands still.",
			"In chase it follows its target at chase_speed, and without sight runs to the last known position.",
			"In give_up it walks to the last known position at speed, and looks around there.")
	}
	if d.From == "" {
		return "It starts in its calm state, which for a guard is patrol."
	}
	return inState(d.From, ruleAlerted,
		"It leaves notice after exactly notice_time: for chase if it saw anyone, else for give_up.",
		"It leaves chase for give_up exactly give_up_time after losing sight or entering chase, and a sighting cancels the count.",
		"It leaves give_up for chase on a sighting, or for its calm state after one full turn over look_time.")
}

func inState(state, calm, notice, chase, giveUp string) string {
	switch state {
	case guard.Notice:
		return notice
	case guard.Chase:
		return chase
	case guard.GiveUp:
		return giveUp
	}
	return calm
}
