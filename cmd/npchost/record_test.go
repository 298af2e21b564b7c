package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/npchost/npchost/host/replay"
)

// contentOf returns a recording's text, with its save and its packed files decoded.
func contentOf(t *testing.T, name string) string {
	t.Helper()
	data, _ := os.ReadFile(name)
	recording, err := replay.Read(data)
	if err != nil {
		t.Fatal(err)
	}
	unzip, _ := gzip.NewReader(bytes.NewReader(data[len("NPCHRECD")+4:]))
	content, _ := io.ReadAll(unzip)
	var header struct{ Save []byte }
	if err := json.NewDecoder(bytes.NewReader(content)).Decode(&header); err != nil {
		t.Fatal(err)
	}
	content = append(content, header.Save...)
	for _, bundle := range recording.Scenes() {
		for _, file := range bundle.Files {
			content = append(content, file...)
		}
	}
	return string(content)
}

func TestARecordingNamesNoneOfTheUsersFolders(t *testing.T) {
	const failing = `print(pcall(error, "loading"))
return { states = { a = {
  enter = function(npc) npc.memory.why = select(2, pcall(function() error("kept") end)) npc:set_timer(0.1) end,
  timer = function() error("late") end,
} } }`
	const npcs = `level.rows = "......"
npc = [
  { name = "a", behaviour = "near.lua", at = [0.5, 0.5] }, { name = "b", behaviour = "../far/far.lua", at = [1.5, 0.5] },
  { name = "c", behaviour = "modded", at = [2.5, 0.5] }, { name = "d", behaviour = "loose", at = [3.5, 0.5] },
]`
	home := filepath.Join(t.TempDir(), "private")
	writeFiles(t, home, map[string]string{
		"game/s.toml": npcs, "game/bare.toml": `level.rows = "......"`, "game/near.lua": failing, "far/far.lua": failing, "loose.lua": failing,
		"m/mod.toml": "name = 'm'\nversion = '1'", "m/lib.lua": failing, "m/behaviours/modded.lua": `return require("lib")`,
	})
	t.Chdir(t.TempDir())
	record := func(scene, want string, flags ...string) {
		t.Helper()
		_, diagnostics, _ := npchost(t, append([]string{"run", filepath.Join(home, scene), "--ticks", "30", "--record", "r.rec"}, flags...)...)
		content := contentOf(t, "r.rec")
		if at := strings.Index(content, "private"); at >= 0 || !strings.Contains(content, want) {
			t.Errorf("%s %s: it lacks %q, or has %.200q\n%s", scene, flags, want, content[max(at-100, 0):], diagnostics)
		}
		if out, diagnostics, status := npchost(t, "replay", "r.rec", "-q"); status != 0 {
			t.Errorf("%s %s: %s%s", scene, flags, out, diagnostics)
		}
	}
	mods := []string{"--mod", filepath.Join(home, "m"), "--mod", filepath.Join(home, "loose.lua")}
	record("game/s.toml", "lib.lua:4: late", append(mods, "--save", "s.save")...)
	record("game/s.toml", "far.lua:3: kept", append(mods, "--load", "s.save")...)

	// Each NPC now sleeps, and a notice says why: its file is missing, out of reach or broken.
	if err := os.Remove(filepath.Join(home, "game/near.lua")); err != nil {
		t.Fatal(err)
	}
	writeFiles(t, home, map[string]string{"m/lib.lua": "return {", "loose.lua": "error('no')"})
	record("game/bare.toml", "d will sleep", append(mods, "--load", "s.save")...)
}
