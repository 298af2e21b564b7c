package viewer

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/host"
)

// loft is a floor at 3 m over the western half of one at 0, with a low beam across the lower one.
const loft = `
v 0 0 0
v 0 0 8
v 16 0 8
v 16 0 0
f 1 2 3 4
v 0 3 0
v 0 3 8
v 8 3 8
v 8 3 0
f 5 6 7 8
v 2 1.4 0
v 2 1.4 8
v 2.4 1.4 8
v 2.4 1.4 0
f 12 11 10 9
`

// loftScene has a door on each floor, one over the other.
const loftScene = `
level.file = "loft.obj"
link = [{ id = "rungs", kind = "ladder", from = [9, 1], to = [7.2, 3, 1], seconds = 1 }]
door = [{ id = "lower", from = [5, 0, 5], to = [5.5, 0, 8] }, { id = "upper", from = [5, 3, 5], to = [5.5, 3, 8] }]
player = [{ name = "hero", at = HERO }]
npc = [{ name = "ada", behaviour = "ada.lua", at = ADA, fov = 360 }]
`

func showLoft(t *testing.T, ada, hero, script string) *client {
	t.Helper()
	return show(t, strings.NewReplacer("ADA", ada, "HERO", hero).Replace(loftScene), script, Options{})
}

func walksTo(point string) string {
	return "return { states = { a = { enter = function(npc) npc:move_to(" + point + ") end } } }"
}

const stands = "return { states = { a = {} } }"

func TestWhyNamesWhatStoppedTheRay(t *testing.T) {
	for _, test := range []struct{ ada, hero, want, height string }{
		{"[4, 0, 2]", "[6, 3, 2]", "blocked by the ceiling at (", ", height 3"},
		{"[4, 3, 2]", "[6, 0, 2]", "blocked by the floor at (", ", height 3"},
		{"[4, 0, 6]", "[7, 0, 6]", `blocked by the door "lower" at (5, 6), height 1.`, ""},
		{"[7, 3, 6]", "[4, 3, 6]", `blocked by the door "upper" at (5.5, 6), height 4.`, ""},
	} {
		if got := showLoft(t, test.ada, test.hero, stands).inspect().Mind.Answers[0].Why; !strings.HasPrefix(got, test.want) || !strings.HasSuffix(got, test.height) {
			t.Errorf("from %s to %s: %s", test.ada, test.hero, got)
		}
	}
	// On a grid, a door that is thinner than its cell fills it.
	const corridor = `level.rows = "........"
door = [{ id = "far", from = [5, 0], to = [6, 1] }, { id = "gate", from = [3.4, 0], to = [3.6, 1] }]
player = [{ name = "hero", at = [7.5, 0.5] }]
npc = [{ name = "ada", behaviour = "ada.lua", at = [0.5, 0.5] }]`
	if got := show(t, corridor, stands, Options{}).inspect().Mind.Answers[0].Why; got != `blocked by the door "gate" at (3, 0.5)` {
		t.Errorf("on a grid: %s", got)
	}
}

func TestAClimbIsInTheFrameTheGhostAndTheRecording(t *testing.T) {
	c := showLoft(t, "[9, 1]", "[15, 7]", walksTo("{ x = 5, y = 3, z = 1 }"))
	if bodies := c.step(30).Bodies; bodies[0].Crossing+bodies[1].Crossing != "ladder" {
		t.Errorf("halfway up, the bodies are %+v", bodies)
	}
	c.step(150)
	hash, recording := c.hash(), c.record()
	c.edit("ada.lua", stands)
	c.seek(0)
	c.step(1)
	points := ask[struct{ Ghosts []ghost }](c, "ghosts", fields{"names": []string{"ada"}}).Ghosts[0].Points
	if first, last := points[1], points[len(points)-2]; first > 0.5 || last != 3 {
		t.Errorf("the ghost goes from height %g to %g", first, last)
	}

	ask[fields](c, "open", fields{"name": "a.rec", "recording": recording})
	if c.seek(180); c.hash() != hash {
		t.Error("the recording ends otherwise than its run")
	}
	ask[fields](c, "open", fields{"name": "a.rec", "recording": withHeader(t, recording, "revision", host.Revision, 999)})
	c.seek(1) // a frame has only the poses that change
	if poses := c.seek(180).Poses; !slices.ContainsFunc(poses, func(pose []float64) bool { return math.Abs(pose[2]-3) < 0.01 }) {
		t.Errorf("played back, nobody is upstairs: %v", poses)
	}
	level := ask[levelReply](c, "level", fields{})
	if len(level.Floors) != 2 || level.Links[0].Kind != "ladder" || len(ask[floorReply](c, "floor", fields{"index": 1}).Cells) != level.Columns*level.Rows {
		t.Errorf("played back, the level is %+v", level)
	}
	c.refuses("floor", fields{"index": 2}, "no such floor")
}

func TestTunedHeadroomGetsUnderABeam(t *testing.T) {
	const tries = `return { states = { a = { enter = function(npc) npc:set_timer(0.5, { repeating = true }) end,
  timer = function(npc) npc:move_to({ x = 1, y = 0, z = 2 }) end } } }`
	c := showLoft(t, "[4, 0, 2]", "[15, 7]", tries)
	x := func() float64 {
		body, _ := c.viewer.run.world.Body("ada")
		return body.Position.X
	}
	if c.step(180); x() < 2.4 {
		t.Fatalf("at its full height it got to %g", x())
	}
	c.tune(fields{"senses": fields{"headroom": 1}})
	if c.step(180); x() > 2 || !strings.Contains(c.values(), "headroom = 1\n") {
		t.Errorf("crouching, it got to %g with\n%s", x(), c.values())
	}
	show(t, yard, plainGuard, Options{}).refuses("tune", fields{"name": "ada", "senses": fields{"headroom": 1}}, "not a sense")
}
