package scenario

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// visit shows a player 8 m in front of ada from the first second to the second.
func visit() part { return group(appear(1, "hero", 18, 12), hide(2, "hero")) }

// glimpse shows that player for one tick.
func glimpse() part { return group(appear(1, "hero", 18, 12), hide(61.0/60, "hero")) }

func cycleRules() []Scenario {
	return []Scenario{
		build(Alert, "sighting", 7.5, "It notices a player, chases, gives up and is calm again, with the default times.", visit()),
		build(Alert, "notice-time", 3, "It stays in notice for notice_time.", ada(wishes{"notice_time": 1.3}), appear(1, "hero", 19, 12)),
		build(Alert, "chase-speed", 3, "It chases at chase_speed.", ada(wishes{"chase_speed": 3.5}), appear(1, "hero", 19, 12)),
		build(Alert, "give-up-time", 4, "It gives up give_up_time after losing sight.", ada(wishes{"give_up_time": 1.2}), visit()),
		build(Alert, "look-time", 6.5, "It looks around for look_time.", ada(wishes{"look_time": 0.7}), visit()),
		build(Alert, "search-speed", 7, "It walks to the last known position at speed, and stops within arrive_radius.",
			ada(wishes{"speed": 3.1, "arrive_radius": 1.5, "give_up_time": 0.1}), visit()),
		build(Alert, "no-waiting", 5, "A time of 0 lasts one tick.",
			ada(wishes{"notice_time": 0, "give_up_time": 0, "look_time": 0}), visit()),
		build(Alert, "slow-ticks", 7.5, "Its times are in seconds, at 20 ticks a second too.", rate(20), visit()),
		build(Alert, "vanish", 7.5, "A player who leaves the world is lost like any other.",
			appear(1, "hero", 18, 12), at(2, host.Remove{Name: "hero"})),
	}
}

func noticeRules() []Scenario {
	return []Scenario{
		build(Alert, "notice-stops", 2.5, "It stops walking while it notices.", route(30, 12), appear(1, "hero", 21, 12)),
		build(Alert, "notice-turns", 2.5, "In notice it turns to where it last saw a player, and so finds one again who edges round it.",
			appear(1, "hero", 17, 15.5), jump(1.1, "hero", 15, 18), jump(1.25, "hero", 12, 19.5)),
		build(Alert, "cone-edge", 3, "It notices a player 29° off its facing, and none at 31°.",
			appear(0.5, "hero", 16.857, 16.12), jump(2, "hero", 16.997, 15.878)),
		build(Alert, "range-edge", 3, "It notices a player at its range of sight, and none a little further.",
			appear(0.5, "hero", 20.05, 12), jump(2, "hero", 20, 12)),
		build(Alert, "glimpse", 5, "A sighting of one tick leads to a chase, whose count starts on entering it.", glimpse()),
		build(Alert, "notice-blinks", 2.5, "Losing and seeing a player in notice does not start the pause again.",
			appear(1, "hero", 18, 12), hide(1.1, "hero"), jump(1.3, "hero", 18, 14)),
		build(Alert, "sprint-past", 4, "It notices a player who sprints across its cone, turns after that player and gives chase.",
			appear(0.5, "hero", 13, 6, goTo(13, 22, host.PlayerRunSpeed))),
		build(Alert, "noise", 6.5, "A noise with nobody to be seen leads from notice to give_up, and to its place.", noise(1, 6, 9)),
		build(Alert, "noise-then-sight", 2.5, "It turns toward a noise, and chases whoever it sees there when the first pause ends.",
			appear(0.5, "hero", 10, 20), noise(1, 10, 19)),
		build(Alert, "second-noise", 3.5, "In notice a later noise replaces the place, and the pause runs on.",
			noise(1, 6, 9), noise(1.3, 12, 18)),
		build(Alert, "noise-after-sighting", 3, "In notice a noise does not outweigh a sighting.", glimpse(), noise(1.2, 6, 9)),
		build(Alert, "second-alert", 7, "A noise after an earlier chase is only a noise: the sighting is forgotten once it is calm.",
			ada(wishes{"give_up_time": 0.9, "look_time": 0.5}), visit(), noise(5, 14, 6)),
	}
}

func chaseRules() []Scenario {
	slow := wishes{"chase_speed": 1.5, "give_up_time": 1}
	return []Scenario{
		build(Alert, "follow", 4, "It follows a moving player for as long as it sees one.",
			ada(wishes{"chase_speed": 3, "give_up_time": 1}), appear(0.5, "hero", 16, 12, goTo(28, 20, 3))),
		build(Alert, "last-seen", 4.5, "Without sight it runs to where it last saw the player, not where it first did.",
			ada(wishes{"chase_speed": 4}), appear(0.5, "hero", 18, 12, goTo(20, 18, 3)), hide(2, "hero")),
		build(Alert, "thin-cover", 5, "A sighting cancels the count, as when a player passes behind a pillar.",
			wall("pillar", 16, 12, 17, 13), ada(wishes{"chase_speed": 0.5, "give_up_time": 1.5}),
			appear(0.5, "hero", 18.5, 10, goTo(18.5, 16, 2))),
		build(Alert, "lost-twice", 5, "The count starts afresh each time that it loses sight.",
			ada(slow), visit(), jump(2.6, "hero", 19, 12), hide(2.8, "hero")),
		build(Alert, "noise-in-chase", 4, "It ignores noises while it chases.", ada(slow), visit(), noise(2.3, 10, 6)),
		build(Alert, "catch", 5, "It emits caught once on reaching a player, and stops just inside catch_distance.", appear(1, "hero", 16, 12)),
		build(Alert, "catch-distance", 3.5, "It catches at catch_distance.", ada(wishes{"catch_distance": 3.5}), appear(1, "hero", 18, 12)),
		build(Alert, "catch-again", 6, "It catches again only after the player has been more than 0.5 beyond catch_distance.",
			appear(1, "hero", 14, 12), jump(3, "hero", 14.4, 12), jump(4, "hero", 17, 12)),
		build(Alert, "catch-through-wall", 4, "It does not catch a player through a wall.",
			wall("screen", 12, 13, 22, 14), ada(wishes{"catch_distance": 3}), appear(1, "hero", 18, 12), jump(1.6, "hero", 16, 14.5)),
		build(Alert, "two-targets", 3.5, "Of two players it takes the nearer.", appear(1, "far", 18, 9), appear(1, "near", 16, 14)),
		build(Alert, "two-targets-tied", 3.5, "Of two players equally near it takes the one with the lower id.",
			appear(1, "zed", 17, 14), appear(1, "abe", 17, 10)),
		build(Alert, "keeps-target", 4, "It keeps its target when a nearer one shows up, in notice and in chase.",
			ada(wishes{"chase_speed": 3}), appear(1, "hero", 19, 12), appear(1.2, "second", 16, 14), appear(2, "third", 16, 10.2)),
		build(Alert, "bystander-leaves", 4, "Losing sight of someone else changes nothing.",
			ada(slow), appear(1, "hero", 19, 12), appear(1.6, "second", 16, 14), appear(1.6, "third", 16, 10), hide(2, "second")),
		build(Alert, "next-target", 4.5, "When it loses its target it takes the next one in sight.",
			ada(slow), visit(), appear(1, "second", 19, 15)),
	}
}

func giveUpRules() []Scenario {
	return []Scenario{
		build(Alert, "sighting-in-give-up", 4.5, "A sighting while it gives up leads straight to chase.",
			ada(wishes{"give_up_time": 0.3}), visit(), jump(3, "hero", 22, 13)),
		build(Alert, "look-around", 6, "It looks around toward rising angles, evenly over look_time, and so finds a player at its side.",
			ada(wishes{"look_time": 3}), noise(0.5, 13, 12), appear(0.5, "hero", 11.5, 19)),
		build(Alert, "look-all-round", 5.5, "It looks around by a full turn, and so finds a player in the last quarter.",
			noise(0.5, 13, 12), appear(0.5, "hero", 14.5, 5)),
		build(Alert, "unreachable-last-position", 7.5, "It looks around and is calm again when it cannot reach the last known position.",
			fence(12, false), visit()),
		build(Alert, "noise-in-give-up", 9, "A noise while it looks around sends it on to the new place, to look again in full.",
			noise(0.5, 13, 12), noise(3, 13, 18)),
	}
}

func squadRules() []Scenario {
	slow := wishes{"chase_speed": 2}
	nowhere := abi.Table(map[string]abi.Value{"x": abi.String("left"), "z": abi.Number(3)})
	outsider := subject("cid", 10, 21, 180, abi.Value{})
	outsider.Squad = "other"
	return []Scenario{
		build(Alert, "reports", 3, "It reports the player's place to its squad on starting a chase, and on losing sight.",
			withHerald(), ada(slow), appear(1, "hero", 18, 11, goTo(18, 18, 2)), hide(2.5, "hero")),
		build(Alert, "hears-report", 6.5, "A squad's report leads from notice to give_up, and to its place.", withHerald(), report(1, 6, 15)),
		build(Alert, "report-in-chase", 5.5, "In a chase it heeds a report only without sight, and the count runs on.",
			withHerald(), ada(slow), visit(), report(1.7, 10, 4), report(3, 14, 20)),
		build(Alert, "report-in-give-up", 5, "A report while it gives up sends it to the new place.",
			withHerald(), noise(0.5, 16, 12), report(2, 12, 18)),
		build(Alert, "stray-messages", 3, "It ignores other messages, reports that hold no point, and the game's signals.",
			withHerald(), tell(0.5, "lunch", abi.Point(geom.XZ(5, 5))), tell(1, "sighting", abi.String("somewhere")),
			tell(1.5, "sighting", nowhere), tell(2, "sighting", abi.Value{}), at(2.5, host.Signal{Name: "hit", To: "ada"})),
		build(Alert, "odd-reports", 6, "A report's point may be a list, and may lie far outside the level.",
			withHerald(), tell(0.5, "sighting", abi.Point(geom.XZ(1e300, -1e300))),
			tell(3.5, "sighting", abi.List(abi.Number(5), abi.Number(5)))),
		build(Alert, "squad", 8, "Its squad hears of a chase on the next tick and comes to look. Another squad does not.",
			ada(nil), npc("bob", 14, 4, 180, wishes{"arrive_radius": 3}), add(outsider), visit()),
	}
}
