package profile

import (
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
)

func TestTimeGoesToThePhaseAndTheBehaviourThatTookIt(t *testing.T) {
	files := fstest.MapFS{
		"s.toml":   {Data: []byte("[level]\nrows = '....'\n[[npc]]\nbehaviour = 'idle'\nat = [0.5, 0.5]\n[[npc]]\nbehaviour = 'slow.lua'\nat = [2.5, 0.5]")},
		"slow.lua": {Data: []byte("return { states = { a = { enter = function(npc) npc:set_timer(0.05) end, timer = function() end } } }")},
	}
	s, err := scene.Load("s.toml", scene.Options{FS: files, Runtimes: []abi.Runtime{lua.New(lua.Options{})}})
	if err != nil {
		t.Fatal(err)
	}
	world, err := s.NewWorld()
	if err != nil {
		t.Fatal(err)
	}
	defer world.Close()
	var clock time.Time
	p := New(func() time.Time { return clock })
	world.Profile(func(phase host.Phase, behaviour string) {
		p.Begin(phase, behaviour)
		switch {
		case behaviour == "slow.lua":
			clock = clock.Add(time.Duration(world.Tick()) * 2 * time.Millisecond)
		case phase == host.PhaseMoves:
			clock = clock.Add(time.Millisecond)
		case phase == host.PhaseNone: // the game's own time
			clock = clock.Add(time.Hour)
		}
	})
	for range 10 {
		if _, err := world.Step(); err != nil {
			t.Fatal(err)
		}
	}
	var report strings.Builder
	p.Report(&report, world)
	got := strings.Join(strings.Fields(report.String()), " ")
	for _, want := range []string{
		"10 ticks: median 1.000 ms", "worst 9.000 ms on tick 4", "senses 0.000 ms 0%", "moves 1.000 ms 50% 1.000 ms",
		"handlers 1.000 ms 50% 8.000 ms slow.lua 1.000 ms 50% 8.000 ms 2 0 0 idle 0.000 ms",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, &report)
		}
	}
}
