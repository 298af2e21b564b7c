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

// viewWalker goes east at a speed, and takes up another at a reload.
const viewWalker = `local function go(npc) npc:move_to({ x = 29, z = 1.5 }, { speed = %d }) end
return { states = { a = { enter = go, reloaded = go, signal = function() error("oops") end } } }`

const viewWalk = viewYard + "npc = [{ name = 'ada', behaviour = 'a.lua', at = [0.5, 1.5] }]\n"

func (b tab) hash() string {
	b.Helper()
	return b.eval(`import("/link.js").then(({ ask }) => ask("hash")).then(({ hash }) => hash)`)
}

// Starting again, however often, and opening a recording can be undone.
func viewUndo(chromium context.Context, t *testing.T) {
	b, dir := viewScene(chromium, t, viewGuard, "")
	b.clickPlace(5, 2)
	b.awaitText("#transitions", "heard a noise")
	b.pause()
	end, hash := b.eval("store.end"), b.hash()
	isBack := func(run int) {
		t.Helper()
		b.await(fmt.Sprintf(`store.level.info.run === %d && !store.playing && store.tick === %s && text("#transitions").includes("heard")`, run, end))
		if got := b.hash(); got != hash {
			t.Errorf("the hash is %s, and was %s", got, hash)
		}
	}
	for _, run := range []string{"2", "3"} {
		b.press("r")
		b.await(`store.level.info.run === ` + run + ` && store.tick > 0 && !text("#transitions").includes("heard")`)
	}
	b.clickButton("Undo (U)")
	isBack(4)

	npchost(t, "run", dir+"/s.toml", "--ticks", "30", "--record", dir+"/a.rec")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{dir + "/a.rec"}))
	b.await(`store.level.info.recorded && store.tick > 0`)
	b.press("u")
	isBack(6)
}

// What closes a menu or leaves a box does nothing to the world.
func viewLeaving(chromium context.Context, t *testing.T) {
	b, _ := viewScene(chromium, t, viewGuard, "")
	b.playTo(60)
	b.seek(20)
	const state = `[document.querySelector("#layer-menu").open, document.activeElement.tagName, store.tick, store.branches, box("fov").value]`
	for _, leave := range []func(){func() { b.clickPlace(5, 2) }, func() { b.press(kb.Escape) }} {
		for _, enter := range []func(){func() { b.click("#layer-menu summary") }, func() { b.typeIn(`box("fov")`, "") }, func() { b.press("/") }} {
			enter()
			b.expect(state+` + "" === "false,BODY,20,0,60"`, "false")
			leave()
			b.settle()
			b.expect(state, "false,BODY,20,0,60")
		}
	}
	b.typeIn(`box("fov")`, "12"+kb.Escape)
	b.settle()
	b.expect(state, "false,BODY,20,0,60")
	b.clickPlace(5, 2)
	b.await("store.branches === 1")
}

// A page that is reloaded, or opened anew, leaves a rewound history whole.
func viewRecall(chromium context.Context, t *testing.T) {
	b, dir := viewTower(chromium, t, "npc = [{ name = 'ada', at = [9, 0, 10] }, { name = 'bo', behaviour = 'a.lua', at = [8, 0, 10] }]", "return { states = { a = {} } }")
	b.playTo(60)
	b.seek(20)
	writeFiles(t, dir, map[string]string{"a.lua": "return { states = { b = {} } }"})
	b.awaitText("#code", "until you play on")
	b.eval(`choose("bo")`)
	b.click("#layer-menu summary")
	b.click("[name=cones]")
	b.click("#speeds :last-child")
	b.click("#zoom-in")
	b.press(kb.PageUp)
	b.awaitFloor(1)
	const state = `JSON.stringify([store.playing, store.tick, store.end, store.branches, store.chosen, store.layers, camera.x, camera.scale, store.level.index,
  document.querySelector("[name=cones]").checked, text("#speeds [aria-pressed=true]")])`
	before := b.eval(state)
	b.do(chromedp.Reload())
	b.attach()
	b.awaitText("#npc-name", "bo")
	b.settle()
	b.expect(state, before)

	second := openTab(chromium, t, b.eval("location.href"))
	second.settle()
	second.expect("[store.playing, store.tick, store.branches]", "false,20,0")
}

// recordWalk records ada at 1 m/s for a second and then at 3 m/s after an edit, with a fault at 4 s.
func recordWalk(chromium context.Context, t *testing.T) (b tab, file string) {
	b, _ = viewHere(chromium, t, map[string]string{"s.toml": viewWalk + "cue = [{ time = 4, signal = 'boo' }]", "a.lua": fmt.Sprintf(viewWalker, 1)})
	b.playTo(60)
	writeFiles(t, ".", map[string]string{"a.lua": fmt.Sprintf(viewWalker, 3)})
	b.awaitText("#code", "until you play on")
	b.playTo(300)
	return b, b.saveRecording("s.rec")
}

const adaAt = `store.named.get("ada").goal.x.toFixed(1)`

// A recording keeps its later edits and its ghost through a click, follows a drag, and starts again as itself.
func viewRecorded(chromium context.Context, t *testing.T) {
	b, file := recordWalk(chromium, t)
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{file}))
	b.await("store.level.info.recorded")
	b.eval("seek(1e9)")
	b.await("store.tick === store.end")
	b.settle()
	x, y := b.placeIn("timeline", b.eval(`import("/timeline.js").then((t) => t.leftOf(store.end))`), "12")
	b.mouse(input.DispatchMouseEventTypeMousePressed, x, y)
	for _, back := range []float64{3, 6, 30} {
		b.mouse(input.DispatchMouseEventTypeMouseMoved, x-back, y)
		b.settle()
		b.expect(fmt.Sprintf(`import("/timeline.js").then((t) => Math.abs(t.leftOf(store.tick) - %g) < 3 && store.tick > 0.9 * store.end)`, x-back), "true")
	}
	b.mouse(input.DispatchMouseEventTypeMouseReleased, x-30, y)

	for _, tick := range []int{30, 20} {
		b.seek(tick)
		b.awaitText("#code", "Running the recording's code")
		b.clickPlace(20, 0.5)
		b.await(fmt.Sprintf("store.end === %d", tick+1))
		b.playTo(180)
		b.expect(adaAt+` + text("#code") + "; " + text("#ghost")`, "7.5Running the recording's edit 1; Ghosts show the recording")
	}
	b.await("store.ghosts[0]?.ticks[0] === 25 && store.ghosts[0].ticks.at(-1) >= 295")

	b.click("#restart")
	b.await(`store.level.info.run === 3 && store.level.info.recorded && store.branches === 0 && store.end >= 300`)
	writeFiles(t, ".", map[string]string{"s.toml": "seed = 4\n" + viewWalk})
	b.clickButton("Leave the recording")
	b.await(`!store.level.info.recorded && !text("#notices").includes("to see") && document.querySelector("#leave").hidden`)
}

// A recording's fault advises --mod, which mends it, is named, and keeps the recording as its ghost.
func viewModded(chromium context.Context, t *testing.T) {
	_, file := recordWalk(chromium, t)
	b := openTab(chromium, t, startView(t, file))
	b.seek(260)
	b.awaitText("#notices", "view the recording with --mod FILE")

	writeFiles(t, ".", map[string]string{"mend/a.lua": strings.Replace(fmt.Sprintf(viewWalker, 5), `error("oops")`, "", 1)})
	b = openTab(chromium, t, startView(t, "--mod", "mend/a.lua"))
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{file}))
	b.awaitText("#notices", "playing tries --mod a.lua on the recorded input")
	for range 2 {
		b.playTo(260)
		b.await(`store.ghosts[0]?.points[3 * store.ghosts[0].ticks.indexOf(181)].toFixed(0) === "8"`)
		b.expect(adaAt+` + text("#code") + "; " + text("#ghost") + store.branches + text("#notices").includes("oops")`,
			"22.2Running the recording's edit 1 with the mod a.lua; Ghosts show the recording1false")
		b.seek(0)
	}
	if out, said, _ := npchost(t, "replay", "-q", b.saveRecording("s.rec")); !strings.HasPrefix(out, "verified") {
		t.Errorf("replay says %s%s", out, said)
	}
}

// Watching a changed run again, even from further back, keeps the ghost of the run before the change.
func viewGhost(chromium context.Context, t *testing.T) {
	b, dir := viewScene(chromium, t, viewWalk, fmt.Sprintf(viewWalker, 1))
	b.playTo(130)
	b.seek(60)
	writeFiles(t, dir, map[string]string{"a.lua": fmt.Sprintf(viewWalker, 3)})
	b.awaitText("#code", "Running the scene's files, until you play on")
	for _, round := range []struct {
		from int
		want string
	}{{60, "4.5 1 1.00"}, {60, "4.5 1 1.00"}, {30, "5.5 2 0.50"}} {
		b.seek(round.from)
		b.playTo(120)
		b.await(fmt.Sprintf(`store.ghosts[0]?.ticks[0] === %d`, round.from+1))
		b.expect(adaAt+` + " " + store.branches + " " + text("#ghost").match(/left at (.*) s/)[1]`, round.want)
		b.expect(`store.ghosts[0].points[3 * store.ghosts[0].ticks.indexOf(121)].toFixed(1) + text("#code")`, "2.5Running your edit 1")
	}
}

// Each of two tabs says what is true of the other, and of the server.
func viewTabs(chromium context.Context, t *testing.T) {
	url, run := startViewRun(t)
	first := openTab(chromium, t, url)
	second := openTab(chromium, t, url)
	first.awaitText("#notices", "open in another tab")
	second.playTo(60)
	second.seek(20)

	// The second click of two comes before the socket has opened.
	first.eval(`void (document.querySelector(".notice button").id = "use")`)
	x, y := first.placeIn("use", "width / 2", "height / 2")
	first.eval(`document.querySelector("#use").addEventListener("click", ({ target }) => target.onclick())`)
	first.do(chromedp.MouseClickXY(x, y))
	second.awaitText("#notices", "open in another tab")
	first.await("store.tick === 20")
	first.settle()
	first.expect(`[text("#notices"), store.playing, store.branches]`, ",false,0")

	first.close()
	second.awaitText("#notices", "The other tab has closed.")
	run.stop()
	second.await(`text("#notices").startsWith("No connection") && !text("#notices").includes("tab")`)
}
