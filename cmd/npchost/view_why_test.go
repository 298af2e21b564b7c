package main

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func (b tab) pointAt(x, z float64) {
	b.Helper()
	left, top := b.placeIn("map", fmt.Sprintf("screenX(%g)", x), fmt.Sprintf("screenY(%g)", z))
	_, err := chromedp.Call(b.ctx, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseMoved, X: left, Y: top})
	b.must(err)
}

// Each NPC looks at the hero in the middle through something else, which Why and the pointer name.
func viewObstacles(chromium context.Context, t *testing.T) {
	const scene = `level.legend = { s = { opaque = true } }
level.rows = """
.........
.........
.........
.........
......s..
.........
.........
.........
.........
"""
door = [{ id = "gate", from = [2, 4], to = [3, 5] }]
obstacle = [{ id = "crate", from = [4, 2], to = [5, 3] }, { id = "fumes", from = [4, 6], to = [5, 7], solid = false }]
player = [{ name = "hero", at = [4.5, 4.5] }]
npc = [
  { name = "west", at = [0.5, 4.5] }, { name = "east", at = [8.5, 4.5], facing = 180 },
  { name = "north", at = [4.5, 0.5], facing = 90 }, { name = "south", at = [4.5, 8.5], sight_range = 3 },
]`
	b, _ := viewScene(chromium, t, scene, "")
	for name, want := range map[string]string{
		"west": `blocked by the door "gate" at (2, 4.5)`, "east": "blocked by smoke at (7, 4.5)", "north": `blocked by the obstacle "crate" at (4.5, 2)`,
		"south": `blocked by the smoke "fumes" at (4.5, 7); 4 m away, limit 3 m; 90° off its facing, limit 30°`,
	} {
		b.eval(fmt.Sprintf("choose(%q)", name))
		b.awaitText("#why", "does not see hero "+want)
	}
	b.pointAt(2.5, 4.5)
	b.awaitText("#pointer", `door "gate", shut (2.5, 4.5)`)
	b.clickPlace(2.5, 4.5)
	b.awaitText("#pointer", `door "gate", open (2.5, 4.5)`)
}

func viewHeist(chromium context.Context, t *testing.T) {
	b := openTab(chromium, t, startView(t, "../../examples/heist/heist.toml"))
	b.playTo(11 * 60)
	b.await(`text("#npc-name") === "sentry" && /^does not see thief blocked by the (wall|door "vault") at \(21, [\d.]+\);.* [\d.]+° off its facing, limit 40°/.test(text("#why"))`)
}

// Why tells of what an NPC saw and let pass, and a timer's change of state tells of the event before it.
func viewCauses(chromium context.Context, t *testing.T) {
	b, _ := viewScene(chromium, t, viewYard+`npc = [
  { name = "calm", behaviour = "guard", at = [0.5, 0.5], params = { hostile = false } },
  { name = "keen", behaviour = "guard", at = [0.5, 2.5], params = { chase_speed = 1, give_up_time = 1, look_time = 1, speed = 9 } },
  { name = "dull", behaviour = "a.lua", at = [1.5, 1.5] },
]
player = [{ name = "hero", at = [7.5, 1.5], script = [{ wait = 1 }, { teleport = [29, 1.5] }] }]`, "return { states = { a = {} } }")
	b.playTo(300)
	b.awaitText("#why", "saw hero at 0.02 s, and did nothing its parameter hostile is false")
	b.eval(`choose("dull")`)
	b.awaitText("#why", "saw hero at 0.02 s, and did nothing the state a has no handler for seen")
	b.eval(`choose("keen")`)
	b.awaitText("#transitions", "give_up")
	b.expect(`[...document.querySelectorAll(".transition")].map((row) => row.children[2].textContent + ": " + row.lastChild.textContent).join("; ")`,
		"patrol: it arrived, then its timer ran out; give_up: lost sight of hero, then its timer ran out; chase: saw hero, then its timer ran out; notice: saw hero")
}

// Among a thousand who all talk, one can be found, and its prompt and its long reply can be read.
func viewCrowd(chromium context.Context, t *testing.T) {
	const chatter = `return { states = { a = {
  enter = function(npc) npc:set_timer(0.5, { repeating = true }) end, timer = function(npc) npc:say("rhubarb") end } } }`
	reply := strings.Repeat("The ferry sails at dawn. ", 8) + "Farewell."
	b, _ := viewScene(chromium, t, fmt.Sprintf(`tick_rate = 2
level.rows = %q
zone = [{ id = "east", center = [50, 20], radius = 19 }]
player = [{ name = "hero", at = [20.5, 20.5] }]
npc = [
  { name = "baker", behaviour = "talk", at = [21.5, 20.5], params = { text = %q } },
  { name = "extra", behaviour = "a.lua", count = 998, zone = "east" },
  { name = "zed", behaviour = "guard", at = [2, 2], facing = 180 },
]`, strings.Repeat(strings.Repeat(".", 70)+"\n", 40), reply), chatter)
	const search = `document.querySelector("#search")`
	const found = `text("#found") + " " + store.timeline.lanes[0]?.name`
	for words, want := range map[string]string{"EXTRA-77": "11 found extra-77", "patrol": "1 found zed", "talk": "1 found baker", "a.lua 998": "1 found extra-998"} {
		b.typeIn(search, words)
		b.await(fmt.Sprintf("%s === %q", found, want))
		b.press(kb.Escape)
	}
	b.typeIn(search, "guard"+kb.Enter+kb.Escape)
	b.awaitText("#npc-name", "zed")
	b.expect(search+".value", "guard")
	b.typeIn(search, kb.Backspace+kb.Escape)
	b.await(`store.timeline.total === 1000 && drawn.has("Press E to talk")`)
	b.press("e")
	b.await(fmt.Sprintf(`[...drawn].join(" ").includes(%q)`, reply))

	b.pause()
	tick := b.eval("store.tick")
	x, y := b.placeIn("timeline", "width - 7", "height - 12")
	b.mouse(input.DispatchMouseEventTypeMousePressed, x, y)
	b.await(`store.timeline.first > 950`)
	b.mouse(input.DispatchMouseEventTypeMouseMoved, x-200, y-200)
	b.await(`store.timeline.first === 0`)
	b.mouse(input.DispatchMouseEventTypeMouseReleased, x-200, y-200)
	b.expect("store.tick", tick)
}

// A reply is drawn from whichever side the player comes.
func viewVillage(chromium context.Context, t *testing.T) {
	b := openTab(chromium, t, startView(t, "../../examples/village/village.toml"))
	b.pause()
	for _, at := range []string{"19.5, 4.7", "19.5, 6.3", "18.7, 5.5"} {
		b.eval(`send({ place: { name: "hero", at: [` + at + `] } })`)
		b.settle()
		b.press("e")
		b.settle()
		b.await(`store.speech.get("ferryman")?.tick === store.tick`)
		b.eval("(drawn.clear(), wake())")
		b.await(`drawn.has("She sails when she sails.") && drawn.has("hero")`)
	}
}

// A claim, found points, keys and a waiting sequence show on the map and in Why.
func viewPlaces(chromium context.Context, t *testing.T) {
	const script = `return { states = { a = { run = function(npc)
  npc:claim("bench")
  npc:find_points({ radius = 2, center = { x = 2, z = 1 } })
  npc:wait_for("signal", "go")
  npc:say("Off I go.")
end } } }`
	b, _ := viewScene(chromium, t, viewRoom+`opens_doors = true
keys = ["brass"]
[[post]]
id = "bench"
at = [2.5, 1.5]
capacity = 2
[[door]]
id = "shop"
from = [10, 0]
to = [11, 3]
key = "brass"`, script)
	b.await(`["bench 1/2", "best found", "shop · key brass"].every((label) => drawn.has(label))`)
	b.await(`/waits at .*a.lua:4: .*has a place at bench 1 of 2 taken.*last search found \d.*opens doors with the keys brass/.test(text("#why"))`)
	b.typeIn(`document.querySelector("#signal-name")`, "go"+kb.Enter)
	b.await(`text("#npc-line").includes("Off I go.") && !text("#why").includes("waits at")`)
}
