package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/npchost/npchost/cmd/npchost/internal/transport"
)

var wholeViewer = flag.Bool("whole-viewer", false, "run every test of the viewer in a browser, and not only a few")

func TestViewInChromium(t *testing.T) {
	type tests = map[string]func(context.Context, *testing.T)
	chosen := tests{
		"edit": viewEdit, "markup": viewMarkup, "play": viewPlay, "game": viewGame, "inside": viewInsideAGame, "undo": viewUndo,
	}
	if *wholeViewer {
		maps.Copy(chosen, tests{
			"demo": viewDemo, "reconnect": viewReconnect, "cones": viewCones, "typing": viewTyping, "ticket": viewTicket, "trouble": viewTrouble,
			"floors": viewFloors, "climb": viewClimb, "pace": viewPace, "moved": viewMoved, "faults": viewFaults, "hidden": viewHidden,
			"loaded": viewLoaded, "leaving": viewLeaving, "recall": viewRecall, "recorded": viewRecorded, "modded": viewModded,
			"ghost": viewGhost, "crowd": viewCrowd, "village": viewVillage, "obstacles": viewObstacles, "heist": viewHeist,
			"causes": viewCauses, "tabs": viewTabs, "narrow": viewNarrow, "places": viewPlaces, "goal": viewGoal, "copy": viewCopy,
		})
	}
	chromium := startChromium(t)
	for _, name := range slices.Sorted(maps.Keys(chosen)) {
		t.Run(name, func(t *testing.T) { chosen[name](chromium, t) })
	}
}

// viewScene serves a scene with one script, and returns their folder too.
func viewScene(chromium context.Context, t *testing.T, scene, script string) (tab, string) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"s.toml": scene, "a.lua": script})
	return openTab(chromium, t, startView(t, filepath.Join(dir, "s.toml"))), dir
}

func viewDemo(chromium context.Context, t *testing.T) {
	b := openTab(chromium, t, startView(t))
	b.awaitText("#transitions", "chase")
	b.await(`drawn.has("!") && drawn.has("Stop right there!") && store.tick > 240`)
	b.pause()

	b.scrubTo(2.6)
	b.await(`text("#npc-state") === "chase" && /^sees hero [\d.]+ m away.*following hero/.test(text("#why"))`)
	b.awaitText("#transitions", "saw hero")
	b.scrubTo(3.9)
	b.await(`/^does not see hero blocked by the (wall|door "gate") at \(22, /.test(text("#why")) && drawn.has("last known")`)
	b.scrubTo(0.8)
	b.await(`text("#npc-state") === "patrol" && /^does not see hero .*limit/.test(text("#why")) && !text("#transitions").includes("chase")`)

	// A blind guard lets the same hero by, and the ghost shows the chase that was.
	b.tune("sight_range", "1")
	b.click("#speeds :last-child")
	b.click("#play")
	b.await(`store.tick > 240 && drawn.has("ada before")`)
	b.pause()
	if states := b.eval(`store.timeline.lanes[0].states`); states != "patrol" {
		t.Errorf("blind, ada went through %s", states)
	}

	file := b.saveRecording("demo.rec")
	end := b.eval("store.end")
	if out, said, _ := npchost(t, "replay", "-q", file); !strings.HasPrefix(out, "verified: "+end+" ticks") {
		t.Fatalf("replay says %s%s", out, said)
	}
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{file}))
	b.await(`text("#title").startsWith("demo.rec") && !store.playing && store.tick === ` + end)

	fromFile := openTab(chromium, t, startView(t, file))
	fromFile.await(`store.level.info.recorded && store.end === ` + end)
}

// saveRecording returns the file that the browser has downloaded.
func (b tab) saveRecording(name string) string {
	b.Helper()
	dir := b.TempDir()
	_, err := chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir})
	b.must(err)
	b.click("#save")
	file := filepath.Join(dir, name)
	for giveUp := time.Now().Add(time.Minute); time.Now().Before(giveUp); time.Sleep(10 * time.Millisecond) {
		if info, err := os.Stat(file); err == nil && info.Size() > 0 {
			break
		}
	}
	return file
}

const viewRoom = `
level.rows = """
............
............
............
"""
[[npc]]
name = "ada"
behaviour = "a.lua"
at = [6.5, 1.5]
`

func viewEdit(chromium context.Context, t *testing.T) {
	const script = `return { states = { a = {
  enter = function(npc) npc:set_timer(0.1, { repeating = true }) end,
  timer = function(npc) npc.memory.count = (npc.memory.count or 0) + 1 npc:say(%q) end,
} } }`
	b, dir := viewScene(chromium, t, viewRoom, fmt.Sprintf(script, "one"))
	b.awaitText("#npc-line", "one")
	b.await(`/standing still waiting 0.\d s more/.test(text("#why")) && /timer.*count\d/.test(text("#memory")) && store.tick > 40`)

	writeFiles(t, dir, map[string]string{"a.lua": "\n\nreturn { states = {"})
	b.awaitText("#notices", "a.lua:3: ")
	b.await(`store.speech.get("ada").text === "one" && store.speech.get("ada").tick > ` + b.eval("store.tick"))

	writeFiles(t, dir, map[string]string{"a.lua": fmt.Sprintf(script, "two")})
	b.await(`text("#npc-line").includes("two") && !text("#notices").includes("a.lua")`)

	b.scrubTo(0.3)
	b.awaitText("#npc-line", "one")
	b.do(chromedp.KeyEvent(" "))
	b.await(`store.branches === 1 && text("#npc-line").includes("two")`)
}

func viewMarkup(chromium context.Context, t *testing.T) {
	const markup = "<script>x=1</script>"
	const script = `local m = "` + markup + `"
return { params = { text = npchost.param.string(m, { help = m }) }, states = { a = {
  enter = function(npc) npc.memory[m] = m npc:say(m, { seconds = 1000 }) npc:set_timer(0.2) end,
  timer = function() error("<img src=x onerror='x=1'>") end,
} } }`
	b, _ := viewScene(chromium, t, strings.Replace(viewRoom, `"ada"`, `"<b>ada</b>"`, 1), script)
	b.awaitText("#npc-line", markup)
	b.awaitText("#memory", markup)
	b.awaitText("#npc-name", "<b>ada</b>")
	b.awaitText("#notices", "a.lua:4: <img src=x onerror='x=1'>")
	b.await(fmt.Sprintf(`drawn.has(%q) && document.querySelector("[name=text]").value === %[1]q`, markup))
	if got := b.eval(`[typeof x, document.scripts.length, document.images.length, document.querySelectorAll("h1 *").length]`); got != "undefined,1,1,0" {
		t.Errorf("text became markup: %s", got)
	}
	if got := b.eval(`(() => { try { document.body.innerHTML = "<p>" } catch (error) { return error.name } })()`); got != "TypeError" {
		t.Error("the page's policy allows markup from a string")
	}
}

func viewPlay(chromium context.Context, t *testing.T) {
	const scene = `level = { cell_size = 2, rows = "......\n......" }
door = [{ id = "gate", from = [10, 0], to = [12, 2] }]
npc = [
  { name = "baker", behaviour = "talk", at = [7, 1], params = { text = "Bread!" } },
  { name = "watch", behaviour = "guard", at = [1, 3], facing = 180, sight_range = 1 },
]`
	b, _ := viewScene(chromium, t, scene, "")
	b.awaitText("#move-hint", "join in")
	b.hold("d", `store.named.get("baker").about.prompt && drawn.has("Press E to talk")`)
	b.do(chromedp.KeyEvent("e"))
	b.awaitText("#npc-line", "Bread!")

	b.clickPlace(11, 1)
	b.await(`store.doors[0].open`)
	b.clickPlace(1, 3)
	b.awaitText("#npc-name", "watch")
	b.clickPlace(4, 3.5)
	b.awaitText("#transitions", "heard a noise")

	b.pause()
	tick := b.eval("store.tick")
	b.do(chromedp.KeyEvent("."))
	b.await("store.tick === 1 + " + tick)
	b.click("#back")
	b.await("store.tick === " + tick)

	b.click("#layer-menu summary")
	b.click("[name=names]")
	b.eval("drawn.clear()")
	b.click("#zoom-out")
	if b.await(`drawn.has("?")`); b.eval(`drawn.has("watch")`) != "false" {
		t.Error("names are drawn with their layer off")
	}
}

func viewGame(chromium context.Context, t *testing.T) {
	const script = `return { states = { a = {
  enter = function(npc) npc:watch_fact("hour") end,
  changed = function(npc, _, hour) npc:set_fact("<b>noted</b>", hour) end,
  signal = function(npc, name, data) npc:act(name, { data = data }) end,
  acted = function(npc, name, succeeded) npc:say(name .. " " .. tostring(succeeded), { seconds = 1000 }) end,
} } }`
	b, _ := viewScene(chromium, t, "performs = ['swing']\nfacts.hour = 7"+viewRoom, script)
	b.awaitText("#facts", "hour7")
	b.eval(`document.querySelector("#facts dt").click()`)
	b.do(chromedp.KeyEvent("dusk" + kb.Enter))
	b.awaitText("#facts", `ada: <b>noted</b>"dusk"`)

	b.eval(`document.querySelector("#signal-name").focus()`)
	b.do(chromedp.KeyEvent("swing" + kb.Enter))
	b.await(`drawn.has("swing") && text("#action").includes("until the game ends it")`)
	b.eval(`document.querySelector("#fail").click()`)
	b.await(`text("#npc-line").includes("swing false") && text("#action") === "none"`)
}

// A value that is typed for one NPC stays its own, though the click that ends the typing chooses another.
func viewTyping(chromium context.Context, t *testing.T) {
	b, _ := viewScene(chromium, t, viewRoom+"[[npc]]\nname = 'bo'\nbehaviour = 'a.lua'\nat = [2.5, 1.5]", "return { states = { a = {} } }")
	b.await(`text("#npc-name") === "ada" && store.timeline.lanes.length === 2`)
	b.typeIn(`box("fov")`, "90")
	b.clickIn("timeline", "20", "54")
	b.await(`store.chosen === "bo" && [...store.bodies.values()].some((body) => body.about.fov === 90)`)
	if got := b.eval(`["ada", "bo"].map((name) => store.named.get(name).about.fov)`); got != "90,60" {
		t.Errorf("the fields of view are %s", got)
	}
}

func viewReconnect(chromium context.Context, t *testing.T) {
	url := startView(t)
	b := openTab(chromium, t, url)
	b.await("store.tick > 30")
	b.eval("(window.cut = true, socket.close())")
	b.awaitText("#notices", "No connection")
	tick := b.eval("store.tick")
	b.eval("window.cut = false")
	b.await(`text("#notices") === "" && store.level.info.run === 1 && store.tick > ` + tick)

	second := openTab(chromium, t, url)
	second.await("store.tick > " + tick)
	b.awaitText("#notices", "another tab")
}

// viewCones compares the page's rays with exact geometry, on a level with an origin.
func viewCones(chromium context.Context, t *testing.T) {
	b, _ := viewScene(chromium, t, "level.rows = '.'", "")
	worst := b.eval(`import("/level.js").then(({ Level }) => {
  const cells = new Uint8Array(40 * 40);
  cells[20 * 40 + 25] = 3;
  const level = new Level({ columns: 40, rows: 40, cell_size: 0.5, origin: [-30, 0, 100], cells: btoa(String.fromCharCode(...cells)) });
  level.setDoors([{ from: [-23, 0, 109], to: [-22.5, 0, 112] }, { from: [-21, 0, 107], to: [-19, 0, 108], open: true }]);
  const boxes = [[-17.5, 110, -17, 110.5], [-23, 109, -22.5, 112]], [x, z] = [-20.1, 110.2];
  let worst = 0, hits = 0;
  for (let angle = 0.001; angle < 6.28; angle += 0.01) {
    const [dx, dz] = [Math.cos(angle), Math.sin(angle)];
    const exact = Math.min(6, ...boxes.map(([left, top, right, bottom]) => {
      const xs = [(left - x) / dx, (right - x) / dx], zs = [(top - z) / dz, (bottom - z) / dz];
      const enters = Math.max(Math.min(...xs), Math.min(...zs));
      return enters > 0 && enters < Math.min(Math.max(...xs), Math.max(...zs)) ? enters : 6;
    }));
    hits += exact < 6;
    worst = Math.max(worst, Math.abs(level.ray(x, z, dx, dz, 6, Infinity) - exact));
  }
  return worst < 1e-9 && hits > 100 || [worst, hits];
})`)
	if worst != "true" {
		t.Errorf("the worst error and the hits are %s", worst)
	}
}

func viewTicket(chromium context.Context, t *testing.T) {
	a := &app{stderr: t.Output()}
	t.Cleanup(a.close)
	v, viewerErr := a.newViewer(a.viewCommand(), nil, &viewFlags{})
	listener, err := transport.Listen(0)
	if err := errors.Join(viewerErr, err); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { v.Close() })
	go func() { _ = v.Serve(t.Context(), listener) }()

	address := listener.OneUseURL()
	b := openTab(chromium, t, address)
	if got := b.eval("location.href"); got != listener.PageURL() {
		t.Errorf("the page cannot be reloaded from %s", got)
	}
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address))
	b.awaitText("#notices", "works only once")
}

func viewTrouble(chromium context.Context, t *testing.T) {
	const scene = `tick_rate = 2
level.rows = "........"
npc = [
  { name = "ada", behaviour = "bad.lua", at = [0.5, 0.5] },
  { name = "busy", count = 22, behaviour = "busy.lua", at = [6.5, 0.5], avoid = false },
]`
	t.Chdir(t.TempDir())
	writeFiles(t, ".", map[string]string{
		"s.toml": scene, "m/mod.toml": "name = 'gone'\nversion = '1'",
		"bad.lua":  `return { states = { a = { tick = function() error("oops") end } } }`,
		"busy.lua": `return { states = { a = { tick = function() for _ = 1, 190000 do end end } } }`,
	})
	npchost(t, "run", "s.toml", "--mod", "m", "--ticks", "0", "--save", "s.save")
	b := openTab(chromium, t, startView(t, "s.toml", "--load", "s.save"))
	b.await(`text("#npc-state") === "resting" && /resting [\d.]+ s more: bad.lua:1: oops/.test(text("#why")) && drawn.has("resting")`)
	b.awaitText("#notices", "bad.lua:1: oops (ada)")
	b.awaitText("#notices", `the mod "gone" 1, which is not loaded`)
	b.awaitText("#notices", "busy.lua has spent its share")
	b.pause()
	// Who waits changes with the tick that a pause runs, so it chooses until one stays.
	b.eval(`import("/driver.js").then(({ choose }) => setInterval(() => {
		const waiting = [...store.bodies.values()].find((body) => body.about.waiting);
		if (waiting && waiting.about.name !== store.chosen) choose(waiting.about.name);
	}, 50))`)
	b.await(`text("#npc-state") === "waiting" && text("#why").includes("waiting for its turn") && drawn.has("waiting")`)
}
