package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/testenv"
)

func TestPathReproducesEveryMovingAILength(t *testing.T) {
	skipIfShort(t)
	files, _ := filepath.Glob(filepath.Join(testenv.Data(t, "movingai"), "*.scen"))
	if len(files) == 0 {
		t.Fatal("no scenario files")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(file)
			out, diagnostics, status := npchost(t, "path", strings.TrimSuffix(file, ".scen"), "--scen", file)
			if err != nil || status != 0 {
				t.Fatal(err, diagnostics)
			}
			answers := strings.Fields(out)
			for line := range strings.Lines(string(text)) {
				if fields := strings.Fields(line); len(fields) == 9 {
					want, _ := strconv.ParseFloat(fields[8], 64)
					if got, err := strconv.ParseFloat(answers[0], 64); err != nil || math.Abs(got-want) > 0.01 {
						t.Fatalf("got %s for %s", answers[0], line)
					}
					answers = answers[1:]
				}
			}
			if len(answers) > 0 {
				t.Errorf("%d answers too many", len(answers))
			}
		})
	}
}

func TestLuaAndWASMGuardsSideBySideOnARealLevel(t *testing.T) {
	module, err := filepath.Abs("../../examples/guard-c/guard.wasm")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"s.toml": fmt.Sprintf(`
level.file = '%s'
path = [{ id = "hall", points = [[120.5, 140.5], [100.5, 163.5]] }]
template = [{ id = "guard", at = [100.5, 163.5], fov = 120, avoid = false, params = { path = "hall" } }]
npc = [{ name = "lua", template = "guard", behaviour = "guard" }, { name = "wasm", template = "guard", behaviour = '%s' }]
player = [{ at = [10.5, 139.5], script = [{ wait = 1 }, { teleport = [105.5, 157.5] }, { wait = 1 }, { teleport = [10.5, 139.5] }] }]
`, testenv.Data(t, "movingai/den520d.map"), module)})
	out, diagnostics, status := npchost(t, "run", filepath.Join(dir, "s.toml"), "--json", "--ticks", "900")
	states := map[string][]string{}
	for line := range strings.Lines(out) {
		var event struct{ NPC, Event, State string }
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			t.Fatal(err)
		}
		if event.Event == "state" {
			states[event.NPC] = append(states[event.NPC], event.State)
		}
	}
	want := []string{"patrol", "notice", "chase", "give_up", "patrol"}
	if status != 0 || !slices.Equal(states["lua"], want) || !slices.Equal(states["wasm"], want) {
		t.Errorf("status %d, %v, %s", status, states, diagnostics)
	}
}
