package scenario

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
)

func square() part { return route(14, 12, 14, 16, 10, 16, 10, 12) }

func patrolRules() []Scenario {
	return []Scenario{
		build(Patrol, "patrol-loop", 10, "It walks its path's points in order, and starts again after the last.", square()),
		build(Patrol, "patrol-speed", 4, "It walks at speed.", square(), ada(wishes{"speed": 3.7})),
		build(Patrol, "patrol-arrive-radius", 4, "It turns for the next point once within arrive_radius.",
			square(), ada(wishes{"arrive_radius": 1.6})),
		build(Patrol, "patrol-start-index", 5, "It starts with point start_index, counted from 0, modulo the number of points.",
			square(), ada(wishes{"start_index": 6})),
		build(Patrol, "patrol-pause", 6, "It pauses at each point for move_delay.", square(), ada(wishes{"move_delay": 0.8})),
		build(Patrol, "patrol-jitter", 10, "It adds move_delay_jitter times one random number to each pause.",
			jittered(), square(), ada(wishes{"move_delay": 0.3, "move_delay_jitter": 1.5})),
		build(Patrol, "patrol-retuned", 9, "It reads its parameters anew when the game changes them, and drew no random number while the jitter was 0.",
			jittered(), square(), ada(wishes{"move_delay": 0.2}),
			at(3, host.Update{NPC: subject("ada", 10, 12, 0, wishes{"move_delay_jitter": 2}.value())})),
		build(Patrol, "patrol-skip", 9, "It skips a point that it cannot reach, at once and on every round.",
			fence(20, false), route(12, 12, 30, 12, 12, 14)),
		build(Patrol, "patrol-shut-in", 6, "When it can reach no point, it tries again each second.",
			fence(20, false), route(26, 12, 26, 18), setDoor(2.4, "fence", true)),
		build(Patrol, "patrol-shoved", 5, "On a path of several points, a shove does not end its pause.",
			square(), ada(wishes{"move_delay": 2}), shove(2, -1, -2)),
		build(Patrol, "patrol-one-point", 6, "It stays at a path's only point, and walks back to it after a shove.",
			route(13, 12), shove(2.5, 0, 3)),
	}
}

// returnRules need the alert cycle as well as the calm state, so they come last.
func returnRules() []Scenario {
	peaceful := abi.Table(map[string]abi.Value{"hostile": abi.Bool(false)})
	return []Scenario{
		build(Patrol, "home", 4.5, "With no path it walks home after a shove and takes its first facing, where it then sees a player.",
			shove(0.5, 3, 1), appear(3.5, "hero", 17, 12)),
		build(Patrol, "home-cut-off", 6, "When it cannot get home, it tries again each second.",
			fence(12, true), shove(0.5, 8, 0), setDoor(0.6, "fence", false), setDoor(2.9, "fence", true)),
		build(Patrol, "home-after-alert", 8.5, "With no path it walks home after an alert.",
			ada(wishes{"give_up_time": 1.5, "look_time": 0.5}), appear(1, "hero", 16, 12), hide(1.6, "hero")),
		build(Patrol, "patrol-resume", 10, "After an alert it resumes with the point that it was heading for.",
			square(), ada(wishes{"look_time": 0.5}), noise(4, 13, 18)),
		build(Alert, "not-hostile", 4, "With hostile = false it ignores sightings, noises and reports.",
			add(subject("ada", 10, 12, 0, peaceful)), withHerald(), appear(1, "hero", 15, 12), noise(2, 6, 12), report(3, 10, 6)),
	}
}
