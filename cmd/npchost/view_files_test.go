package main

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"
)

// viewHere serves files from the working folder, and returns the command too.
func viewHere(chromium context.Context, t *testing.T, files map[string]string) (tab, *liveRun) {
	t.Chdir(t.TempDir())
	writeFiles(t, ".", files)
	url, run := startViewRun(t, "s.toml")
	return openTab(chromium, t, url), run
}

// The notice of a fault shows exactly while its NPC rests. The log and the terminal keep it.
func viewFaults(chromium context.Context, t *testing.T) {
	const script = `print("loading")
return { params = { gold = 0 }, states = { a = {
  enter = function(npc) npc:log({ from = npc.name }) print("<b>hello</b>") npc:set_timer(1) end,
  timer = function(npc) if npc.params.gold == 0 then error("poor") end npc:say("rich") end,
} } }`
	b, run := viewHere(chromium, t, map[string]string{"s.toml": viewRoom + "[[npc]]\nname = 'bo'\nat = [1, 1]", "a.lua": script})
	const shows, isGone = `text("#notices").includes("a.lua:4: poor (ada)") && text("#npc-state") === "resting"`, `!text("#notices").includes("poor") && text("#npc-state") === "a"`
	b.playTo(70)
	b.await(shows)
	b.awaitText("#notices", "Save a mend")
	run.await("a.lua:4: poor (ada, tick 61)")
	b.await(`/^1.02 sfault: a.lua:4: poor0.02 s<b>hello<.b>0.02 s.*from = "ada".*loading$/.test(text("#log"))`)
	b.seek(30)
	b.await(isGone + ` && !text("#log").includes("poor")`)
	b.playTo(200)
	b.await(isGone + ` && text("#log").includes("poor")`)
	b.seek(100)
	b.await(shows)

	writeFiles(t, ".", map[string]string{"a.lua": script + " -- no mend"})
	b.awaitText("#code", "until you play on")
	b.expect(shows, "true")
	b.playTo(110)
	b.await(shows)
	run.await("a.lua:4: poor (ada, tick 101)")
	b.tune("gold", "5")
	b.await(isGone + ` && text("#npc-line").includes("rich")`)

	b.eval(`choose("bo")`)
	b.await(`text("#npc-name") === "bo" && text("#log") === ""`)
}

// Of the saves that are made while the tab is hidden only the newest runs, and a broken one is printed even with no page.
func viewHidden(chromium context.Context, t *testing.T) {
	const script = `return { initial = "a", states = { a = { enter = function() return %q end }, %[1]s = {} } }`
	b, run := viewHere(chromium, t, map[string]string{"s.toml": viewRoom, "a.lua": fmt.Sprintf(script, "kept")})
	b.awaitText("#npc-state", "kept")
	b.eval("(window.hidden = true)")
	save := func(text string) { writeFiles(t, ".", map[string]string{"a.lua": text}) }
	for _, state := range []string{"renamed", "kept"} {
		save("return {")
		run.await("not reloaded")
		save(fmt.Sprintf(script, state))
		time.Sleep(200 * time.Millisecond) // or the watcher takes it and the next as one save
	}
	b.eval("(setPlaying(false), window.hidden = false)")
	b.await(`text("#code").includes("until you play on") && !text("#notices").includes("Not reloaded")`)
	b.eval("nudge()")
	b.await(`text("#code").includes("your edit")`)
	b.playTo(600)
	b.expect(`store.timeline.lanes[0].states + " " + store.timeline.lanes[0].ticks`, "kept 1")

	b.close()
	save("\n\n\nreturn +")
	run.await("a.lua:4:")
}

// With a save, each way to start again that the page advises shows the edit.
func viewLoaded(chromium context.Context, t *testing.T) {
	t.Chdir(t.TempDir())
	writeFiles(t, ".", map[string]string{"s.toml": viewGuard})
	npchost(t, "run", "s.toml", "--ticks", "600", "--save", "s.save")
	b := openTab(chromium, t, startView(t, "s.toml", "--load", "s.save"))

	walled := strings.Replace(viewGuard, "....\n", "...#\n", 1) + "fov = 33"
	writeFiles(t, ".", map[string]string{"s.toml": walled})
	b.awaitText("#notices", "Start again to see the change to the level.")
	b.clickButton("Start again")
	b.await(`store.level.at(29, 0) === 3 && store.start === 600 && store.tick > 600 && store.named.get("ada").about.fov === 33`)
	b.expect(`/to see|did not work/.test(text("#notices"))`, "false")

	writeFiles(t, ".", map[string]string{"s.toml": strings.Replace(walled, "at = [0.5, 0.5]", "at = [25.5, 2.5]", 1)})
	b.awaitText("#notices", "Start without the save to see the change to where NPCs start.")
	b.press("r")
	b.await(`store.level.info.run === 3 && text("#notices").includes("Start without the save")`)
	b.clickButton("Start without the save")
	b.await(`store.start === 0 && store.named.get("ada").x > 15 && !text("#notices").includes("to see")`)
}
