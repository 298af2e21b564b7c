package viewer

import (
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/replay"
)

func TestARecordedGamesMarkersAndSuspensionsShow(t *testing.T) {
	c := show(t, yard, plainGuard, Options{})
	world, _ := c.viewer.run.origin.NewWorld()
	defer world.Close()
	recorder, _ := replay.NewRecorder(c.viewer.run.origin, world)
	_, _ = recorder.Step()
	_, _ = recorder.Apply(host.Suspend{Name: "ada"}, host.Post{ID: "bench", At: geom.XZ(2, 3)})
	_, _ = recorder.Step()
	_, _ = recorder.Step()
	data, _ := recorder.Bytes()
	c.exchange("open", fields{"name": "game.rec", "recording": data})
	const markers, bench, suspended = `"markers"`, `"id":"bench"`, `"suspended":true`
	for i, want := range []struct {
		tick  int
		shows string
	}{{1, markers}, {2, markers + bench + suspended}, {3, ""}, {0, markers}} {
		frame, shows := string(c.exchange("seek", fields{"tick": want.tick})), ""
		for _, part := range []string{markers, bench, suspended} {
			if strings.Contains(frame, part) {
				shows += part
			}
		}
		if shows != want.shows {
			t.Errorf("seek %d: %s", i, frame)
		}
	}
}
