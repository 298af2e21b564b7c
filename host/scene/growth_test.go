package scene_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/npchost/npchost/host/scene"
)

func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i)))
	}
	return text.String()
}

// Comparing two names with capitals allocates, so allocations stand in for time.
func TestWorkGrowsWithTheScene(t *testing.T) {
	const npc = "[[npc]]\nname = 'N#'\nat = [1.5, 1.5]\navoid = false\n"
	cases := map[string]struct{ each, want string }{
		"a missing path": {"[[path]]\nid = 'Wall#'\npoints = [[2, 2]]\n" + npc + "behaviour = 'guard'\nparams.path = 'Gone#'\n", "and perhaps more problems"},
		"a missing file": {npc + "behaviour = 'Gone#.lua'\n", "and perhaps more problems"},
		"an expectation": {npc + "[[expect]]\nnpc = 'N#'\nstate = 'idle'\nby = 0.02\n[[expect]]\nnpc = 'N#'\nat = [5, 2]\nnever = true\nby = 0.02\n", ""},
	}
	for _, name := range []string{"data", "text", "memory"} {
		cases[name] = struct{ each, want string }{npc + "behaviour = 'a.lua'\ntags = ['all']\n[[expect]]\nby = 0.02\n" + manyExpectations[name], ""}
	}
	for name, c := range cases {
		work := func(count int) float64 {
			files := map[string]string{"s.toml": room + numbered(count, c.each), "a.lua": namesItself}
			for i := range count {
				files[fmt.Sprintf("File%d.lua", i)] = ""
			}
			o := options(files)
			return testing.AllocsPerRun(1, func() {
				s, err := scene.Load("s.toml", o)
				if err == nil {
					err = s.Test(t.Context())
				}
				wantError(t, err, c.want)
			})
		}
		if small, large := work(150), work(900); large > 8*small {
			t.Errorf("%s: six times the scene takes %.1f times the work", name, large/small)
		}
	}
}
