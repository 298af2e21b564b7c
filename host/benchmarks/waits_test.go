package benchmarks

import (
	"testing"

	"github.com/npchost/npchost/host"
)

// TestNobodyWaitsInABusyScene holds that their speed comes from doing less, not from putting it off.
func TestNobodyWaitsInABusyScene(t *testing.T) {
	for name, of := range map[string]busyScene{"battle": battle, "lookout": lookout, "squad": squad, "roam": roam, "volley": volley} {
		world := must(load(of, 400).NewWorld())
		for range 90 {
			for _, event := range must(world.Step()) {
				if event.Kind == host.EventDrop || event.Kind == host.EventFault {
					t.Fatalf("%s: %+v", name, event)
				}
			}
		}
		if usage := world.Usage()[0]; usage.Waits > 0 {
			t.Errorf("%s: %+v", name, usage)
		}
		must(0, world.Close())
	}
}
