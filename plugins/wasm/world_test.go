package wasm

import (
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

func TestGuestsThatWaitGoOnAlikeAfterAnySave(t *testing.T) {
	const ticks = 120
	level := must(host.NewLevel(host.Terrain{Layout: geom.Layout{Columns: 8, Rows: 1}}))
	for language, share := range map[string]float64{"c": 0.001, "go": 0.06, "rust": 0.018, "assemblyscript": 0.03} {
		t.Run(language, func(t *testing.T) {
			// A keeper makes more garbage the longer it has waited for its tick.
			config := host.Config{Level: level, TickRate: 1, Library: host.Plugins{"keeper": keeperIn(t, language)}, Limits: abi.Limits{TickCalls: share, TickShare: share / 8}}
			for i, name := range []string{"a", "b", "c", "d", "e", "f", "g", "h"} {
				config.NPCs = append(config.NPCs, host.NPC{Name: name, Behaviour: "keeper", At: geom.XZ(float64(i)+0.5, 0.5)})
			}
			straight, often := must(host.New(config)), must(host.New(config))
			defer straight.Close()
			for tick := range ticks {
				if tick%7 == 0 {
					save := must(often.Save())
					must(0, often.Close())
					often = must(host.Restore(config, save, host.RestoreOptions{}))
				}
				want, got := must(straight.Step()), must(often.Step())
				if len(got) != len(want) || often.Hash() != straight.Hash() {
					t.Fatalf("on tick %d a restored world gives %v, want %v", tick, got, want)
				}
			}
			must(0, often.Close())
			if usage := straight.Usage()[0]; usage.Waits == 0 || usage.Calls < ticks {
				t.Errorf("they must both wait and run: %+v", usage)
			}
		})
	}
}
