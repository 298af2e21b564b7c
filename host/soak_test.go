package host_test

import (
	"flag"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

var soakTicks = flag.Int("soak", 6000, "ticks for TestSoak to run")

// soak is a town that never rests: NPCs come and go, doors move, plugins fail and are
// compiled anew, and the world is now and then replaced by its own save.
type soak struct {
	town
	t       *testing.T
	world   *host.World
	random  geom.Rand
	living  []host.NPC
	compile map[string]func() abi.Plugin
	counts  map[host.EventKind]int
}

func (s *soak) inputs(tick int) (inputs []host.Input) {
	if tick%7 == 0 {
		npc := &s.living[s.random.IntN(len(s.living))]
		inputs = append(inputs, host.Remove{Name: npc.Name})
		npc.Name, npc.Squad, npc.Tags = fmt.Sprint("n", tick), fmt.Sprint("squad", tick/500), []string{fmt.Sprint("tag", tick)}
		inputs = append(inputs, *npc)
	}
	if tick%31 == 0 {
		at := openSpots(&s.random, s.Level, 1)[0]
		inputs = append(inputs, host.Noise{At: at, Range: 8}, host.SetDoor{ID: fmt.Sprint("door", tick%4), Open: s.random.IntN(2) == 0},
			host.Door{ID: fmt.Sprint(tick), From: at, To: at})
		if tick > 31 {
			inputs = append(inputs, host.RemoveDoor{ID: fmt.Sprint(tick - 31)})
		}
	}
	if tick%250 == 0 {
		name := []string{"guard", "wasm", "faulty", "emote"}[tick/250%4]
		plugin := s.compile[name]()
		s.Library.(host.Plugins)[name] = plugin
		inputs = append(inputs, host.Reload{Behaviour: name, Plugin: plugin})
	}
	return inputs
}

func (s *soak) until(end int) {
	for tick := s.world.Tick() + 1; tick <= end; tick++ {
		for _, event := range must(s.world.Step(s.inputs(tick)...)) {
			if s.counts[event.Kind]++; event.Kind == host.EventFault && event.Plugin != "faulty" {
				s.t.Fatalf("tick %d: %s", tick, event.Message)
			}
		}
		// One world lasts from the first quarter on, or a leak in it would be hidden.
		if tick%1100 == 0 {
			restored := must(host.Restore(s.Config, must(s.world.Save()), host.RestoreOptions{}))
			if restored.Hash() != s.world.Hash() {
				s.t.Fatalf("tick %d: the restored world differs", tick)
			}
			if tick < *soakTicks/4 {
				s.world, restored = restored, s.world
			}
			restored.Close()
		}
	}
}

// settledHeap waits for the cleanups that free the code of dropped plugins.
func settledHeap() float64 {
	for range 3 {
		runtime.GC()
		time.Sleep(10 * time.Millisecond)
	}
	return heapBytes()
}

func TestSoak(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow under the race detector")
	}
	goroutines := runtime.NumGoroutine()
	s := soak{town: newTown(townPlugins(t), 4, 60, 48, 0, false), t: t, counts: map[host.EventKind]int{}}
	modules := bothRuntimes(t).Runtimes[1]
	s.compile = map[string]func() abi.Plugin{
		"guard": func() abi.Plugin { return builtin("guard") },
		"emote": func() abi.Plugin { return builtin("emote") },
		"wasm":  func() abi.Plugin { return must(modules.Compile(cGuardSource())) },
		"faulty": func() abi.Plugin {
			return script(t, `return { states = { a = { heard = function() while true do end end, seen = function() error("no") end } } }`)
		},
	}
	s.Workers, s.Limits, s.living = 2, abi.Limits{}, s.NPCs
	s.world = must(host.New(s.Config))

	var heap [4]float64
	for quarter := range heap {
		s.until(*soakTicks * (quarter + 1) / 4)
		heap[quarter] = settledHeap() / (1 << 20)
	}
	s.world.Close()
	t.Logf("MiB of heap after each quarter: %.2f; events: %v", heap, s.counts)
	if heap[3] > heap[1]+1 {
		t.Error("the heap grew by more than 1 MiB in the second half")
	}
	if s.counts[host.EventFault] == 0 || s.counts[host.EventReload] == 0 || s.counts[host.EventSeen] == 0 {
		t.Error("the run was too quiet to show anything")
	}
	if settledHeap(); runtime.NumGoroutine() > goroutines {
		t.Errorf("%d goroutines, from %d", runtime.NumGoroutine(), goroutines)
	}
}
