package scenario

import (
	"fmt"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// The scenario in which reaction times are measured: a player stands in front of
// the NPC from the start, and leaves the world at EncounterEnds seconds.
const (
	Encounter     = "encounter"
	EncounterEnds = 2
)

func player(p host.Player) part {
	return func(s *Scenario) { s.World.Players = append(s.World.Players, p) }
}

// prowler walks through the NPCs' ground, uses them, and runs off, again and again.
func prowler() part {
	use := host.Action{Interact: true}
	return player(host.Player{Name: "hero", At: geom.XZ(19, 12), Loop: true, Script: []host.Action{
		goTo(11, 12, 4), use, goTo(10, 12, 3), use, wait(0.5), goTo(14, 16, 5), use,
		{Teleport: new(geom.XZ(38, 2))}, wait(7), {Teleport: new(geom.XZ(19, 12))},
	}})
}

func pair() part { return group(ada(nil), npc("bob", 14, 15, 270, nil)) }

func stresses() []Scenario {
	usual := group(stockMarkers(), pair(), prowler())
	return []Scenario{
		build(Stress, Encounter, 12, "A player stands 3 m in front of it for 2 s, and leaves the world.",
			player(host.Player{Name: "hero", At: geom.XZ(13, 12)}), at(EncounterEnds, host.Remove{Name: "hero"})),
		build(Stress, "no-player", 20, "Nobody ever comes.", stockMarkers(), pair()),
		build(Stress, "no-markers", 14, "The level has no path, zone or post.", pair(), prowler()),
		build(Stress, "many-players", 6, "Eighty players mill about, more than one query returns.", stockMarkers(), pair(), throng(80), hectic()),
		build(Stress, "teleporting-target", 9, "A player jumps about: onto it, into a wall, into a sealed room and out of the level.",
			stockMarkers(), appear(0.5, "hero", 10, 12), jump(1.5, "hero", 14, 12), jump(2.5, "hero", 18.5, 9.5), jump(3.5, "hero", 31, 7),
			jump(4.5, "hero", 13, 13), jump(5.5, "hero", -50, -50), jump(7, "hero", 10, 12)),
		build(Stress, "vanishing-target", 24, "Players leave the world one tick, a moment and a while after they come.",
			stockMarkers(), passerby(1, 1.0/60, 13, 12), passerby(3, 0.3, 14, 12), passerby(6, 2, 15, 13), passerby(10, 1, 10.5, 12)),
		build(Stress, "unreachable-goals", 14, "Its markers lie in a sealed room, and a player stands behind glass and then on an island.",
			markersAt(31.5, 7.5), npc("ada", 20, 6, 0, nil), npc("bob", 24, 19, 0, nil), gate(), setDoor(0.1, "gate", false),
			appear(1, "hero", 24.5, 6), jump(3, "hero", 31.5, 19), hide(5, "hero")),
		build(Stress, "walled-in", 14, "It is shut in one cell, with a player outside.",
			stockMarkers(), npc("ada", 10.5, 12.5, 0, nil), cage(), rate(20), hectic(), appear(1, "hero", 13, 12.5), hide(3, "hero")),
		build(Stress, "doors-closing", 14, "A door shuts across its way, and an obstacle lands on it.",
			markersAt(26, 12), gate(), npc("ada", 19, 12, 0, nil), appear(2, "hero", 24, 12, goTo(37, 12.5, 3)),
			setDoor(0.8, "gate", false), setDoor(2.2, "gate", true), setDoor(3.2, "gate", false), setDoor(6, "gate", true),
			at(8, host.Door{ID: "crate", From: geom.XZ(17, 10), To: geom.XZ(28, 14)}), at(10, host.RemoveDoor{ID: "crate"})),
		build(Stress, "locked-door", 14, "Its markers and a player are behind a locked door, to which one of two has the key. The game slams it.",
			markersAt(26, 12), npc("ada", 19, 12, 0, nil), npc("bob", 18, 11, 0, nil), lockedGate(), rate(20),
			appear(4, "hero", 25, 11.5, goTo(37, 12.5, 3)), setDoor(2.4, "gate", false), hide(8, "hero")),
		build(Stress, "odd-signals", 8, "Signals and messages bring data of every type, or none.", stockMarkers(), withHerald(), oddMail()),
		build(Stress, "comings-and-goings", 10, "NPCs that share the plugin are spawned and removed in the midst of things.", usual,
			at(2, subject("cid", 12, 10, 90, wishes{"speed": 4}.value())), at(3, host.Remove{Name: "ada"}),
			at(4, subject("dot", 10, 12, 0, abi.Value{})), at(6, host.Remove{Name: "cid"})),
		build(Stress, "lowest-parameters", 6, "Each number is at its minimum, and each typed list is empty.", usual, tuned(Lowest)),
		build(Stress, "highest-parameters", 6, "Each number is at its maximum.", usual, tuned(Highest)),
		build(Stress, "other-choices", 12, "Each boolean is flipped, and each choice is another.", usual, tuned(Flipped)),
		build(Stress, "rate-5", 30, "The world ticks 5 times a second.", usual, rate(5)),
		build(Stress, "rate-240", 6, "The world ticks 240 times a second.", usual, rate(240)),
	}
}

func passerby(time, stay, x, z float64) part {
	name := fmt.Sprintf("guest-%g", time)
	return group(appear(time, name, x, z), at(time+stay, host.Remove{Name: name}))
}

func throng(count int) part {
	random := geom.NewRand(1, "throng")
	parts := make([]part, count)
	for i := range parts {
		from, to := random.InCircle(geom.XZ(13, 12), 3), random.InCircle(geom.XZ(12, 12), 5)
		parts[i] = player(host.Player{Name: fmt.Sprint("guest-", i), At: from, Script: []host.Action{wait(1), goTo(to.X, to.Z, 2)}})
	}
	return group(parts...)
}

func cage() part {
	return func(s *Scenario) { s.World.Doors = append(s.World.Doors, Cage(geom.XZ(10.5, 12.5))...) }
}

// oddMail uses names that no plugin has agreed on, so any data is fair.
func oddMail() part {
	var parts []part
	for i, data := range []abi.Value{
		{}, abi.Bool(false), abi.Number(-1e300), abi.String("\x00é"), abi.List(), abi.List(abi.List(abi.Number(1))), wishes{"x": 1}.value(),
	} {
		time := float64(i + 1)
		parts = append(parts, tell(time, "gossip", data), at(time, host.Signal{Name: "weather", To: "ada", Data: data}))
	}
	return group(parts...)
}

// The scenario from which the search for a plugin's code starts. Its first NPCs have the plugin.
const (
	Reach     = "reach"
	ReachNPCs = 3
	ReachRate = 10
)

func reach() Scenario {
	return build(Stress, Reach, 2, "Three NPCs get what the plugin listens for, in each state and in mixed casts.",
		stockMarkers(), pair(), npc("cid", 8, 8, 180, nil), withHerald(), rate(ReachRate))
}
