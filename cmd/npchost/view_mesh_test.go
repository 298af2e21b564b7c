package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// viewTower serves the tower's level with other people in it, and returns their folder too.
func viewTower(chromium context.Context, t *testing.T, people, script string) (tab, string) {
	const level = `level.file = "tower.obj"
link = [{ id = "rungs", kind = "ladder", from = [14.7, 9.5], to = [13.3, 3, 9.5], both_ways = true, seconds = 0.5 }]
door = [{ id = "gate", from = [13.6, 0, 6], to = [14, 0, 8] }]
`
	model, err := os.ReadFile("../../examples/tower/tower.obj")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"s.toml": level + people, "a.lua": script, "tower.obj": string(model)})
	return openTab(chromium, t, startView(t, filepath.Join(dir, "s.toml"))), dir
}

func (b tab) awaitFloor(index int) {
	b.Helper()
	b.await(fmt.Sprintf(`store.level.index === %d && document.querySelector("#floor-%[1]d").ariaPressed === "true"`, index))
}

// One NPC stands over another, and each click, label and ray goes by the floor that shows.
func viewFloors(chromium context.Context, t *testing.T) {
	const script = `return { states = { a = { heard = function(npc) npc:say(%q) end } } }`
	b, dir := viewTower(chromium, t, `npc = [
  { name = "above", behaviour = "a.lua", at = [9, 3, 10] },
  { name = "below", behaviour = "a.lua", at = [9, 0, 10] },
]`, fmt.Sprintf(script, "Who?"))
	eastward := func(y int) string {
		return b.eval(fmt.Sprintf(`[10, 7].map((z) => store.level.ray(9, z, 1, 0, 8, store.level.skyline(%d)).toFixed(0))`, y))
	}
	b.awaitFloor(1)
	b.eval("drawn.clear()")
	b.clickPlace(5, 10)
	b.awaitText("#pointer", "floor, height 3.0 (5.0, 10.0)")
	b.await(`drawn.has("Who?") && drawn.has("rungs: ladder down")`)
	if got := b.eval(`[...store.speech.keys(), drawn.has("below"), drawn.has("gate")]`) + " " + eastward(3); got != "above,false,false 8,8" {
		t.Errorf("upstairs, who spoke, what is drawn and how far rays go: %s", got)
	}

	b.do(chromedp.KeyEvent(kb.PageDown))
	b.awaitFloor(0)
	if got := eastward(0); got != "5,5" {
		t.Errorf("downstairs, rays go %s m to the wall and the gate", got)
	}
	writeFiles(t, dir, map[string]string{"a.lua": fmt.Sprintf(script, "What?")})
	b.awaitText("#notices", "Reloaded")
	b.do(chromedp.KeyEvent("r"))
	b.await(`store.level.info.run === 2 && store.tick > 10`)
	b.awaitFloor(0)
	b.clickPlace(5, 10)
	b.await(`store.speech.get("below")?.text === "What?" && !store.speech.has("above")`)
	b.clickPlace(13.8, 7)
	b.await(`store.doors[0].open`)
	b.clickPlace(9, 10)
	b.awaitText("#npc-name", "below")
}

// The view goes with the player up the stairs, down the ladder, and back in time.
func viewClimb(chromium context.Context, t *testing.T) {
	b, _ := viewTower(chromium, t, `player = [{ name = "hero", at = [19.5, 1.2] }]`, "")
	b.awaitFloor(0)
	b.hold("a", `hero().x < 13.9`)
	b.awaitFloor(1)
	b.eval(`import("/driver.js").then(({ send }) => send({ place: { name: "hero", at: [13, 3, 9.5] } }))`)
	b.await(`drawn.has("Press C to take the ladder")`)
	upstairs := b.eval("store.tick")
	b.do(chromedp.KeyEvent("c"))
	b.awaitFloor(0)
	b.await(`hero().y === 0 && hero().goal.x === 14.7`)
	b.eval(`import("/driver.js").then(({ seek }) => seek(` + upstairs + `))`)
	b.awaitFloor(1)
}
