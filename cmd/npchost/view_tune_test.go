package main

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
)

const viewYard = `level.rows = """
..............................
..............................
..............................
"""
path = [{ id = "round", points = [[8.5, 0.5], [0.5, 0.5]] }]
zone = [{ id = "west", center = [3, 1.5], radius = 2 }]
`

const viewGuard = viewYard + "[[npc]]\nname = 'ada'\nbehaviour = 'guard'\nat = [0.5, 0.5]\nparams = { path = 'round' }\n"

// What is copied at once after typing, and pasted where the page says, gives the same NPC in a new viewer.
func viewCopy(chromium context.Context, t *testing.T) {
	const scene = viewYard + `template = [{ id = "watch", behaviour = "guard", fov = 100, params = { path = "round", speed = 1 } }]
[[npc]]
name = "watch"
template = "watch"
count = 2
zone = "west"
params = { look_time = 7 }`
	b, dir := viewScene(chromium, t, scene, "")
	_, err := chromedp.CallBrowser(b.ctx, browser.SetPermission, browser.SetPermissionParams{Permission: &browser.PermissionDescriptor{Name: "clipboard-read"}, Setting: "granted"})
	b.must(err)
	b.eval(`choose("watch-2")`)
	b.awaitText("#npc-name", "watch-2")
	b.eval(`Object.assign(box("path"), { value: "" }).dispatchEvent(new Event("change"))`)
	b.tune("fov", "45")
	b.typeIn(`box("speed")`, "-1")
	b.click("#copy")
	b.awaitText("#notices", "Nothing was copied")
	b.typeIn(`box("speed")`, "3.5")
	b.click("#copy")
	b.awaitText("#notices", "Copied. Paste it at the end of s.toml.")
	copied := b.eval("navigator.clipboard.readText()")
	writeFiles(t, dir, map[string]string{"s.toml": scene + copied})
	const values = `["fov", "speed", "look_time", "path"].map((name) => box(name)?.value).join()`
	b.await(`text("#code").includes("your edit") && !document.querySelector(".tuned") && ` + values + ` === "45,3.5,7,"`)

	anew := openTab(chromium, t, startView(t, dir+"/s.toml"))
	anew.await(values + ` === "100,1,7,round"`)
	anew.eval(`choose("watch-2")`)
	anew.await(values + ` === "45,3.5,7,"`)
}

// A speed that is tuned in the middle of a move says when it will show, and then does.
func viewPace(chromium context.Context, t *testing.T) {
	b, _ := viewScene(chromium, t, viewGuard, "")
	b.playTo(10)
	b.tune("speed", "6")
	b.awaitText("#tune-note", "The move under way keeps the values that it began with. The change shows when ada begins the next.")
	b.playTo(190)
	b.awaitText("#tune-note", "The move under way")
	b.playTo(250)
	b.await(`text("#tune-note") === ""`)
	from := b.eval(`store.named.get("ada").goal.x`)
	b.playTo(260)
	b.expect(`((`+from+` - store.named.get("ada").goal.x) * 6).toFixed(1)`, "6.0")
}

// An edit that needs a restart gets one notice, and takes from a tuning only the keys that it changes.
func viewMoved(chromium context.Context, t *testing.T) {
	b, dir := viewScene(chromium, t, viewGuard, "")
	saves := 0
	save := func(scene, wantNotice string) {
		t.Helper()
		saves++
		writeFiles(t, dir, map[string]string{"s.toml": scene})
		b.await(fmt.Sprintf(`text("#code").endsWith("your edit %d")`, saves))
		b.settle()
		b.expect(`[...document.querySelectorAll(".notice b")].map((title) => title.textContent).filter((title) => !title.includes("is kept"))`, wantNotice)
	}
	b.tune("fov", "20")
	b.tune("speed", "1")
	moved := strings.Replace(viewGuard, "at = [0.5, 0.5]", "at = [20.5, 2.5]", 1)
	save(moved, "Start again to see the change to where NPCs start.")
	const tuned = `[...document.querySelectorAll(".tuned span")].map((name) => name.textContent) + " " + box("fov").value`
	b.await(tuned + ` === "fov,speed 20" && !document.querySelector("#reset").hidden`)
	b.clickButton("Start again")
	b.await(`store.level.info.run === 2 && store.named.get("ada").x > 15 && !text("#notices").includes("to see")`)

	save(moved+"fov = 30", "Reloaded")
	b.await(tuned + ` === "speed 30"`)
	withPath := strings.NewReplacer("path = [", "path = [{ id = 'new', points = [[25, 1]] }, ", "path = 'round'", "path = 'new'").Replace(moved)
	save(withPath, "Start again to see the change to markers.")
	b.clickButton("Start again")
	b.await(`box("path").value === "new" && box("speed").value === "1" && ` + tuned + ` === "speed 60"`)

	save(withPath+"[[npc]]\nat = [3, 1]", "Reloaded")
	save(withPath+"[[npc]]\nat = [3, 1]\nfacing = 90", "Start again to see the change to where NPCs start.")
}

// In a narrow window nothing lies under a button, a screen reader has a name for each control, and both ends of each slider can be set.
func viewNarrow(chromium context.Context, t *testing.T) {
	const script = `local guard = require("npchost.guard")
guard.params.odd = npchost.param.range(0.013, 0.011, 0.017)
guard.params.cold = npchost.param.range(-40, -50, -30)
guard.params.word = ""
return guard`
	b, _ := viewScene(chromium, t, strings.Replace(viewGuard, "'guard'", "'a.lua'", 1), script)
	b.tune("fov", "20")
	b.pause()
	for _, width := range []int64{900, 901, 960, 1024, 1101} {
		b.do(chromedp.EmulateViewport(width, 700))
		b.settle()
		b.clickPlace(20, 1)
		b.awaitText("#pointer", "floor")
		b.expect(`(() => {
  const strip = document.querySelector(".hints").getBoundingClientRect();
  const parts = [...document.querySelectorAll("header button, header summary, .brand, .clock, .hints > *, #pointer, .zoom button, .about-run > *")]
    .map((part) => [part.id || part.textContent, part.getBoundingClientRect(), part.matches(".hints > *")])
    .filter(([, box, isHint]) => box.width > 0 && !(isHint && box.top >= strip.bottom));
  const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  return [parts.length > 18, ...parts.filter(([, a]) => a.right > innerWidth || parts.some(([, b]) => a !== b && meet(a, b))).map(([name]) => name)];
})()`, "true")
	}

	tree, err := chromedp.Call(b.ctx, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
	b.must(err)
	controls, isControl := 0, regexp.MustCompile(`button|slider|textbox|searchbox|checkbox|combobox`)
	for _, node := range tree.Nodes {
		if node.Ignored || !isControl.Match(node.Role.Value) {
			continue
		}
		if controls++; node.Name == nil || string(node.Name.Value) == `""` {
			t.Errorf("a %s has no name", node.Role.Value)
		}
	}
	if controls < 50 {
		t.Errorf("a screen reader finds %d controls", controls)
	}

	b.expect(`import("/link.js").then(async ({ ask }) => {
  const refused = [];
  for (const slider of document.querySelectorAll("[type=range]")) {
    for (const end of [-1e9, 1e9]) {
      Object.assign(slider, { value: end }).dispatchEvent(new Event("input"));
      await ask("hash");
      if (text("#tune-error") || slider.min === slider.max) refused.push(slider.name + ": " + text("#tune-error"));
    }
  }
  return refused;
})`, "")
	b.awaitText("#toml", "turn_rate = 7")
}
