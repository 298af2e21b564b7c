package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/testenv"
)

const manorReadme = "examples/manor/README.md"

func manorFile(t *testing.T, name string) string {
	t.Helper()
	file, err := filepath.Abs(filepath.Join("../../examples/manor", name))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// printed runs a command that must succeed with no warning.
func printed(t *testing.T, args ...string) string {
	t.Helper()
	out, diagnostics, status := npchost(t, args...)
	if status != 0 || diagnostics != "" {
		t.Fatalf("%v ends with %d: %s%s", args, status, out, diagnostics)
	}
	return out
}

func lastLineOf(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return lines[len(lines)-1]
}

func TestTheManorInTheBinaryIsTheOneInTheTree(t *testing.T) {
	skipIfShort(t)
	mods := []string{"--mod", manorFile(t, "mods/lanterns"), "--mod", manorFile(t, "mods/whistles")}
	inTree := printed(t, append([]string{"run", manorFile(t, ".")}, mods...)...)
	t.Chdir(t.TempDir())
	if builtIn := printed(t, append([]string{"run", "manor", "--record", "m.rec"}, mods...)...); builtIn != inTree {
		t.Errorf("the manor in the binary gives\n%s\nand the one in the tree\n%s", builtIn, inTree)
	}
	printed(t, "replay", "m.rec", "--quiet")

	writeFiles(t, ".", map[string]string{"manor/scene.toml": "level.rows = '.'\nnpc = [{ name = 'own', at = [0.5, 0.5] }]"})
	if out := printed(t, "run", "manor"); !strings.Contains(out, "own") {
		t.Errorf("the user's own manor is passed over:\n%s", out)
	}
}

func TestTheManorsTwoModsAddUpInEitherOrder(t *testing.T) {
	skipIfShort(t)
	for own, other := range map[string]string{"mods/lanterns": "mods/whistles", "mods/whistles": "mods/lanterns"} {
		printed(t, "test", manorFile(t, own), "--mod", manorFile(t, other))
	}
}

func TestTheManorIsWonAcrossASave(t *testing.T) {
	skipIfShort(t)
	win, save := manorFile(t, "tests/win.toml"), filepath.Join(t.TempDir(), "half.save")
	printed(t, "run", win, "--ticks", "5000", "--save", save, "--workers", "3")
	resumed, whole := printed(t, "run", win, "--ticks", "8000", "--load", save), printed(t, "run", win, "--ticks", "13000", "--workers", "1")
	if !strings.Contains(resumed, "emits won") || lastLineOf(resumed) != lastLineOf(whole) {
		t.Errorf("an unbroken run ends with %q, and one from a save is\n%s", lastLineOf(whole), resumed)
	}
}

func TestTheManorsCatWorks(t *testing.T) {
	skipIfShort(t)
	scene, script, manifest := manorFile(t, "tests/caught.toml"), firstBlock(t, manorReadme, "lua"), firstBlock(t, manorReadme, "toml")
	t.Chdir(t.TempDir())
	writeFiles(t, ".", map[string]string{"cat/mod.toml": manifest, "cat/behaviours/cat.lua": script})
	if out := printed(t, "run", "manor", "--mod", "cat", "--ticks", "1"); !strings.Contains(out, "tibbles") {
		t.Errorf("there is no cat:\n%s", out)
	}
	if out := printed(t, "run", scene, "--mod", "cat"); !strings.Contains(out, "hears a noise (miaow)") {
		t.Errorf("nobody hears the cat:\n%s", out)
	}
	printed(t, "conform", "cat", "--scenario", "reach", "--strict")
}

func TestACopyOfTheManorTestsAMod(t *testing.T) {
	skipIfShort(t)
	cat := map[string]string{
		"cat/mod.toml":           firstBlock(t, manorReadme, "toml"),
		"cat/behaviours/cat.lua": firstBlock(t, manorReadme, "lua"),
		"cat/tests/beg.toml":     blockUnder(t, manorReadme, "## Test it in the manor", "toml"),
	}
	t.Chdir(t.TempDir())
	writeFiles(t, ".", cat)
	for _, command := range []string{"check", "test", "list"} {
		if _, diagnostics, status := npchost(t, command, "manor"); status != 2 || !strings.Contains(diagnostics, "npchost new manor --from manor") {
			t.Errorf("%s ends with %d: %s", command, status, diagnostics)
		}
	}
	if _, diagnostics, status := npchost(t, "new", "manor", "--from", "manor", "--lang", "c"); status != 2 || !strings.Contains(diagnostics, "whole game") {
		t.Errorf("a manor in C ends with %d: %s", status, diagnostics)
	}
	printed(t, "new", "manor", "--from", "manor")
	if out := printed(t, "test", "cat", "manor/tests/lamp.toml", "--mod", "manor"); lastLineOf(out) != "2 passed, 0 failed" {
		t.Error(out)
	}
}

func TestTheManorsDogIsBuiltFromItsSource(t *testing.T) {
	skipIfShort(t)
	testenv.Tool(t, "clang")
	testenv.Tool(t, "wasm-ld")
	built := filepath.Join(t.TempDir(), "dog.wasm")
	if out, err := exec.CommandContext(t.Context(), testenv.Tool(t, "sh"), manorFile(t, "dog/build.sh"), built).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for _, scene := range []string{"tests/dog.toml", "tests/sausage.toml"} {
		run := []string{"run", manorFile(t, scene), "--ticks", "900"}
		committed, fresh := printed(t, run...), printed(t, append(run, "--mod", built)...)
		if strings.TrimSuffix(committed, lastLineOf(committed)+"\n") != strings.TrimSuffix(fresh, lastLineOf(fresh)+"\n") {
			t.Errorf("in %s the committed dog gives\n%s\nand its source\n%s", scene, committed, fresh)
		}
	}
}

// viewGoal plays a tiny game with the manor's things: a lamp, a key, its door and a win.
func viewGoal(chromium context.Context, t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "behaviours"), os.DirFS(manorFile(t, "behaviours"))); err != nil {
		t.Fatal(err)
	}
	writeFiles(t, dir, map[string]string{"mod.toml": "name = 'tiny'\nversion = '1'", "scene.toml": `shared_facts = ["*"]
facts = { hour = 21.5, light = 0.1, keys = [] }
level.rows = "............"
door = [{ id = "gate", from = [7, 0], to = [8, 1], key = "brass" }]
player = [{ name = "thief", at = [6.5, 0.5] }]
npc = [
  { name = "lamp", behaviour = "lamp", at = [0.5, 0.5], params = { glow = 4 }, sight_range = 0 },
  { name = "key", behaviour = "loot", at = [1.5, 0.5], params = { key = "brass" } },
  { name = "wick", behaviour = "accomplice", at = [11.5, 0.5] },
]`})
	b := openTab(chromium, t, startView(t, dir))
	const meter = `document.querySelector("#goal-meter").value`
	const redAt = `((x) => {
		const copy = new OffscreenCanvas(1, 1).getContext("2d");
		copy.drawImage(document.querySelector("#map"), -screenX(x), -screenY(0.1));
		return copy.getImageData(0, 0, 1, 1).data[0];
	})`
	b.awaitText("#goal", "21:30Steal the diamond")
	b.await(`drawn.has("Needs the brass key") && ` + meter + ` === 0.1 && ` + redAt + `(2.3) > 200 && ` + redAt + `(9) < 20`)
	b.eval(`import("/driver.js").then((d) => d.send({ place: { name: "thief", at: [2.2, 0.5] } }))`)
	b.await(meter + ` === 1 && store.named.get("key").about.prompt`)
	b.hold("e", `text("#goal-keys") === "keys: brass"`)
	b.hold("d", `drawn.has("E: open the door")`)
	b.hold("e", `store.doors[0].open`)
	b.eval(`import("/driver.js").then((d) => d.send({ set_fact: { key: "diamond", value: true } }))`)
	b.hold("d", `!store.playing`)
	b.awaitText("#ending", "You have wonWick pockets")
	b.hold("r", `store.playing && document.querySelector("#ending").hidden && text("#goal-keys") === ""`)
}
