package scaffold

// demo is the part of a mod's scenes that depends on its behaviour.
type demo struct {
	// Params is the NPC's, and Markers the tables that they name.
	Params, Markers string
	// Mate is where a second of them stands, in one squad with the first, if there is one.
	Mate string
	// Visit is the steps of the player's script between leaving cover and running back.
	Visit string
	// Expect holds the keys of each expectation.
	Expect []string
}

const (
	showSelf = "{ move_to = [9.5, 4.5] }, { wait = 1 }"
	walkUp   = "{ move_to = [4.6, 4.5] }, { interact = true }"
)

// demoOf returns what shows off a built-in, or for "" the starter.
func demoOf(builtin string) demo {
	const chases = "state = \"chase\"\nby = 6"
	alert := []string{"state = \"notice\"\nby = 6", chases, `emit = "caught"`}
	switch builtin {
	case "":
		return demo{Params: "patience = 2", Visit: showSelf, Expect: []string{
			"state = \"search\"\nnever = true\nby = 1",
			"say = \"Who goes there?\"\nby = 3",
			"at = [9.5, 4.5]\nwithin = 1\nby = 5",
			"state = \"watch\"\nafter = 4\nby = 6",
		}}
	case "guard", "patrol":
		return demo{
			Params: `path = "beat"`, Markers: "[[path]]\nid = \"beat\"\npoints = [[6.5, 4.5], [1.5, 4.5]]",
			Visit: showSelf, Expect: append([]string{"at = [6.5, 4.5]\nwithin = 1.5\nby = 2"}, alert...),
		}
	case "warden":
		return demo{Mate: "[1.5, 1.5]", Visit: showSelf, Expect: append(alert, "event = \"send\"\nname = \"sighting\"", "near = \"bo\"\nwithin = 2\nafter = 4")}
	case "roam":
		return demo{
			Params: `zone = "yard"`, Markers: "[[zone]]\nid = \"yard\"\ncenter = [8.5, 4.5]\nradius = 3",
			Visit: showSelf, Expect: append([]string{`event = "arrived"`}, alert...),
		}
	case "stand", "still":
		return demo{Visit: showSelf, Expect: alert}
	case "chase", "defend", "prowl":
		return demo{Visit: walkUp, Expect: []string{"state = \"chase\"\nnever = true\nby = 1", chases}}
	case "flee":
		return demo{Visit: walkUp, Expect: []string{"state = \"flee\"\nby = 6", `event = "arrived"`}}
	case "talk":
		return demo{Params: `text = "Well met."`, Visit: walkUp, Expect: []string{`say = "Well met."`, `emit = "interact"`}}
	case "shuttle":
		return demo{Visit: showSelf, Expect: []string{"at = [7.5, 4.5]\nby = 2", "at = [3.5, 4.5]\nafter = 3\nby = 5"}}
	case "orbit":
		return demo{Params: "radius = 2", Visit: showSelf, Expect: []string{"at = [3.5, 3.5]", "at = [3.5, 5.5]"}}
	case "emote", "wander":
		return demo{Visit: walkUp, Expect: []string{`event = "arrived"`}}
	}
	return demo{Visit: showSelf, Expect: []string{`state = "idle"`, "at = [3.5, 4.5]\nafter = 9"}}
}
