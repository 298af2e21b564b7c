package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/conformance"
)

const (
	stillScript = "return { states = { idle = {} } }"
	// tillScript faults only on data that a scene sends, so no search finds it by itself.
	tillScript = `return { states = { idle = { signal = function(npc, name, data)
		if type(data) == "table" and data.coins == 41 * 3 then error("no change") end
	end } } }`
	slipScript = `return { states = { idle = { signal = function(npc, name)
		if name == "buy" then npc:sya("Sold!") end
	end } } }`
	shopLevel = "[level]\nrows = '...#'\n"
	buyCue    = "[[cue]]\ntime = 1\nsignal = 'buy'\ndata = { coins = 123 }\n"
)

func shopWith(behaviour string) string {
	return shopLevel + "[[npc]]\nat = [1.5, 0.5]\nbehaviour = '" + behaviour + "'\n"
}

// writeMod writes a mod as a folder and as a zip of that folder.
func writeMod(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	files["mod.toml"] = "name = '" + filepath.Base(dir) + "'\nversion = '1'"
	writeFiles(t, dir, files)
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	if err := archive.AddFS(os.DirFS(dir)); err != nil || archive.Close() != nil {
		t.Fatal("the mod cannot be zipped")
	}
	writeFiles(t, ".", map[string]string{dir + ".zip": zipped.String()})
}

func reportsOf(t *testing.T, args ...string) (reports []conformance.Report) {
	t.Helper()
	output, _, _ := npchost(t, slices.Concat([]string{"conform", "--json"}, args)...)
	for line := range strings.Lines(output) {
		var report conformance.Report
		if err := json.Unmarshal([]byte(line), &report); err != nil {
			t.Fatal(err)
		}
		reports = append(reports, report)
	}
	return reports
}

func wantVerdicts(t *testing.T, reports []conformance.Report, want ...string) {
	t.Helper()
	var got []string
	for _, report := range reports {
		got = append(got, report.File+": "+strings.Replace(report.Headline(), ", in the scenario sighting alone", "", 1))
	}
	if !slices.Equal(got, want) {
		t.Errorf(" got %q\nwant %q", got, want)
	}
}

func TestAModItsZipAndItsFileGetOneVerdict(t *testing.T) {
	t.Chdir(t.TempDir())
	const expectIdle = "[[expect]]\nstate = 'idle'"
	for name, c := range map[string]struct {
		script, scene        string
		check, test, conform int
		says                 string
	}{
		"sound":  {stillScript, shopWith("smith") + expectIdle, 0, 0, 0, ""},
		"slip":   {slipScript, shopWith("smith") + buyCue + expectIdle, 1, 1, 1, `smith.lua:2: there is no npc.sya; did you mean "say"?`},
		"walled": {stillScript, strings.Replace(shopWith("smith"), "1.5", "3.5", 1) + expectIdle, 1, 0, 1, "starts inside a wall"},
		"unmet":  {stillScript, shopWith("smith") + "[[expect]]\nsay = 'Sold'", 0, 1, 1, `to say "Sold"`},
		"torn":   {stillScript, "[level", 2, 2, 1, "t.toml:1:"},
		"played": {tillScript, shopWith("smith") + buyCue, 0, 2, 1, ""},
	} {
		mod := name + "/m"
		writeMod(t, mod, map[string]string{"behaviours/smith.lua": c.script, "tests/t.toml": c.scene})
		for _, path := range []string{mod, mod + ".zip", mod + "/mod.toml", mod + "/behaviours/smith.lua", mod + ".zip/behaviours/smith.lua"} {
			for command, want := range map[string]int{"check": c.check, "test": c.test, "conform --scenario=sighting": c.conform} {
				output, diagnostics, status := npchost(t, append(strings.Fields(command), path)...)
				if output += diagnostics; status != want || status > 0 && !strings.Contains(output, c.says) {
					t.Errorf("%s %s: want %d, got %d and\n%s", command, path, want, status, output)
				}
			}
		}
		reports := slices.Concat(reportsOf(t, "--each", name, "--scenario=sighting"), reportsOf(t, "smith", "--mod", mod, "--scenario=sighting"))
		if len(reports) != 3 || slices.ContainsFunc(reports, func(r conformance.Report) bool { return r.Passed != (c.conform == 0) }) {
			t.Errorf("%s: as uploads and by name it gives %+v", name, reports)
		}
	}
}

func TestATestCountsOnlyForTheBehavioursThatItUses(t *testing.T) {
	t.Chdir(t.TempDir())
	writeMod(t, "m", map[string]string{
		"behaviours/a.lua": stillScript, "behaviours/b.lua": stillScript, "tests/b.toml": shopWith("b") + "[[expect]]\nsay = 'Hi'",
	})
	wantVerdicts(t, reportsOf(t, "m", "--scenario=sighting"), "m/behaviours/a.lua: passes", "m/behaviours/b.lua: FAILS tests")
}

func inPortal(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	writeFiles(t, "up", map[string]string{
		"ann.lua": `return require("ben")`, "ben.lua": stillScript, "data.lua": "return { speed = 3 }", "empty.lua": "", "junk.zip": "junk",
		"monk.lua.txt": stillScript, "Patrol.lua": stillScript, ".DS_Store": "",
	})
	writeMod(t, "game", map[string]string{"behaviours/patrol.lua": stillScript, "words.lua": "return {}"})
	writeMod(t, "up/pair", map[string]string{
		"behaviours/a.lua": stillScript, "behaviours/torn.lua": "return {",
		"behaviours/rude.lua": `return { states = { idle = { enter = function() error("<script>\27[2J") end } } }`,
	})
}

func TestEachUploadStandsAloneAndGetsOneVerdict(t *testing.T) {
	inPortal(t)
	args := []string{"--each", "up", "--mod", "game", "--scenario=sighting"}
	reports := reportsOf(t, args...)
	wantVerdicts(t, reports, "up/Patrol.lua: passes, and overrides Patrol", "up/ann.lua: FAILS load", "up/ben.lua: passes", "up/data.lua: FAILS load",
		"up/empty.lua: FAILS load", "up/junk.zip: FAILS load", "up/monk.lua.txt: FAILS load", "up/pair: FAILS load, faults", "up/pair.zip: FAILS load, faults")
	if got, want := reports[0].Overrides, []conformance.Override{{Behaviour: "Patrol"}, {Behaviour: "Patrol", Mod: "game"}}; !slices.Equal(got, want) {
		t.Errorf("it overrides %v", got)
	}

	output, diagnostics, status := npchost(t, slices.Concat([]string{"conform", "--junit", "out.xml", "--html", "out.html"}, args)...)
	_, closing, _ := strings.Cut(output, "2 of 9 uploads pass\n")
	if status != statusFailed || strings.Count(closing, "\n") != len(reports) || !strings.Contains(diagnostics, ".DS_Store: it is hidden") {
		t.Errorf("got %d and\n%s%s", status, output, diagnostics)
	}
	var junit struct {
		Suites []struct {
			Name     string `xml:"name,attr"`
			Failures int    `xml:"failures,attr"`
		} `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(scaffoldText(t, "out.xml")), &junit); err != nil || len(junit.Suites) != len(reports) {
		t.Fatalf("%v in %+v", err, junit)
	}
	page := scaffoldText(t, "out.html")
	for i, report := range reports {
		line := report.File + ": " + report.Headline() + "\n"
		if suite := junit.Suites[i]; suite.Name != report.File || report.Passed != (suite.Failures == 0) || !strings.Contains(closing, line) || !strings.Contains(page, "<h2>"+report.File+" ") {
			t.Errorf("an output differs on %s", line)
		}
	}
	if strings.Contains(page, "<script") || !strings.Contains(page, "&lt;script&gt;") || strings.Contains(output+page, "\x1b") {
		t.Error("a plugin's text did not stay text")
	}
}

func TestConformRefusesAWrongCallForUploads(t *testing.T) {
	inPortal(t)
	writeFiles(t, ".", map[string]string{"none/.keep": "", "torn.toml": "[", "nobody.toml": shopLevel})
	for args, want := range map[string]string{
		"":                       "usage:",
		"gone":                   "no such folder",
		"up/ben.lua":             "no such folder",
		"none":                   "holds no upload",
		"up --scene torn.toml":   "torn.toml:1:",
		"up --scene nobody.toml": "has no NPC",
		"up --scenario nope":     "unknown scenario",
		"up --profile nope":      "unknown profile",
		"up --against gone.lua":  "gone.lua",
		"up --mod gone":          "gone",
		"up --timeout -1s":       "below 0",
	} {
		if output, diagnostics, status := npchost(t, strings.Fields("conform --each "+args)...); status != statusBadInput || output != "" || !strings.Contains(diagnostics, want) {
			t.Errorf("%s: got %d and\n%s%s", args, status, output, diagnostics)
		}
	}
}

func TestAnUploadFailsOnceItsTimeIsUp(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFiles(t, "up", map[string]string{"a.lua": stillScript, "b.lua": stillScript})
	wantVerdicts(t, reportsOf(t, "--each", "up", "--timeout=1ns"), "up/a.lua: FAILS load", "up/b.lua: FAILS load")
}

func TestStrictFailsAWarningInEveryOutput(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFiles(t, "up", map[string]string{"chatty.lua": `return { states = { idle = { tick = function(npc) npc:say("Hi") end } } }`})
	for _, target := range []string{"up", "--each up"} {
		args := strings.Fields(target + " --scenario=sighting --junit out.xml")
		wantVerdicts(t, reportsOf(t, args...), "up/chatty.lua: passes, but has 1 warning")
		wantVerdicts(t, reportsOf(t, append(args, "--strict")...), "up/chatty.lua: FAILS flood")
		if junit := scaffoldText(t, "out.xml"); !strings.Contains(junit, "<failure") || !strings.Contains(junit, "chatty.lua --strict --scenario") {
			t.Errorf("%s writes\n%s", target, junit)
		}
	}
}
