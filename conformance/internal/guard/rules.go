package guard

import "github.com/npchost/npchost/abi"

// Rule is the name that docs/guard.md gives to one of its rules.
type Rule string

// The rules that are no row of a state's table.
const (
	RuleIgnore Rule = "ignore"
	RuleScope  Rule = "scope"
	RuleQuiet  Rule = "quiet"
	RulePick   Rule = "pick"
	RuleLead   Rule = "lead"
	RuleReport Rule = "report"
)

const picks = "picks the nearest in sight"

// Rules says each rule in a sentence.
var Rules = map[Rule]string{
	RuleIgnore: "An event that the state's table does not list is ignored.",
	RuleScope:  "Timers and watches end with their state.",
	RuleQuiet:  "It emits only caught and sends only reports. It makes no noise and is never solid.",
	RulePick:   "It picks the nearest one in sight, player or not, and of two equally near the one with the lower id.",
	RuleLead:   "A message is a lead only if it is named sighting and its data is a point: numbers x, z and perhaps y, [x, z] or [x, y, z].",
	RuleReport: "A report is the message sighting to its own squad, with the last known position as a table of x, y and z and no other key.",

	"patrol.enter":        "On entering patrol it clears sighted and failures, and walks to point (start_index + passed) mod n, or with no path to its home.",
	"patrol.arrived-home": "On arriving with no path it faces its first facing.",
	"patrol.arrived-only": "On arriving at a path's only point it does nothing.",
	"patrol.arrived":      "On arriving on a longer path it adds 1 to passed, clears failures, and walks to point (start_index + passed) mod n after its pause, if any.",
	"patrol.blocked-home": "When blocked with no path it faces its first facing, and tries again after 1 s.",
	"patrol.blocked":      "When blocked on a path, for any reason, it skips the point and walks on at once, or after 1 s once n points in a row have failed.",
	"patrol.timer":        "When its pause ends it walks to point (start_index + passed) mod n, or with no path to its home.",
	"patrol.shoved":       "The signal shoved, and no other, makes it walk back, and only if it has no path or a path of one point.",
	"patrol.seen":         "On a sighting in patrol, if hostile, it " + picks + " and goes to notice.",
	"patrol.lead":         "On a lead in patrol, if hostile, it takes the lead's place as the last known position and goes to notice.",

	"notice.enter": "On entering notice it stops, faces the last known position, and waits for notice_time.",
	"notice.seen":  "On a sighting in notice, only if it has no quarry, it " + picks + " and faces that one. The timer runs on.",
	"notice.lost":  "On losing its quarry in notice it notes where, " + picks + ", and faces the last known position. The timer runs on.",
	"notice.lead":  "On a lead in notice, only if it has seen nobody, it takes the lead's place and faces it. The timer runs on.",
	"notice.timer": "After notice_time it goes to chase if it has seen anyone since patrol, and else to give_up.",

	"chase.enter": "On entering chase it notes where its quarry is, starts the watch, and reports. It follows its quarry, or else runs to the last known position for give_up_time.",
	"chase.seen":  "On a sighting in chase, only if it has no quarry, it " + picks + ", cancels the timer and follows that one.",
	"chase.lost":  "On losing its quarry in chase it reports where, and " + picks + " to follow. With nobody it runs to the last known position for give_up_time.",
	"chase.near":  "In chase it emits caught for anyone who comes within catch_distance with a clear line, and again only after that one has been 0.5 further or hidden.",
	"chase.lead":  "On a report in chase, only if it has no quarry, it takes the report's place and runs there. The timer runs on.",
	"chase.timer": "After give_up_time with no quarry it goes to give_up.",

	"give_up.enter": "On entering give_up it walks to the last known position at speed.",
	"give_up.look":  "When its walk in give_up ends, in any way, it turns by 360 over look_time and waits as long.",
	"give_up.lead":  "On a lead in give_up it takes the lead's place, cancels the timer and walks there.",
	"give_up.seen":  "On a sighting in give_up it " + picks + " and goes to chase.",
	"give_up.timer": "After look_time it goes to patrol.",
}

// Cite gives the rule's name and its sentence.
func (r Rule) Cite() string { return "Rule " + string(r) + " of guard.md: " + Rules[r] }

// RuleFor returns the rule that says what a guard with a path of some points does on an event.
func RuleFor(state string, event *abi.Event, points int) Rule {
	row := event.Kind.String()
	isEnding := event.Kind == abi.Arrived || event.Kind == abi.Blocked
	switch _, isPoint := event.Data.Point(); {
	case event.Kind == abi.Message && (event.Name != sighting || !isPoint):
		return RuleLead
	case event.Kind == abi.Message, event.Kind == abi.Heard && state != Chase:
		row = "lead"
	case event.Kind == abi.Signal:
		row = "shoved"
	case isEnding && state == GiveUp:
		row = "look"
	case isEnding && points == 0:
		row += "-home"
	case event.Kind == abi.Arrived && points == 1:
		row += "-only"
	}
	if rule := Rule(state + "." + row); Rules[rule] != "" {
		return rule
	}
	return RuleIgnore
}
