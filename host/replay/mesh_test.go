package replay_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/replay"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
)

func TestAPlaceWithNoHeightKeepsItsFloorInARecording(t *testing.T) {
	options := scene.Options{Runtimes: []abi.Runtime{lua.New(lua.Options{})}, FS: os.DirFS("../../examples/tower")}
	s := must(scene.Load("tower.toml", options))
	world := must(s.NewWorld())
	defer world.Close()
	recorder := must(replay.NewRecorder(s, world))
	for _, at := range []string{"[10, 3, 10]", "[9, 10]"} {
		var inputs host.Inputs
		if err := json.Unmarshal([]byte(`[{"place": {"name": "hero", "at": `+at+`}}]`), &inputs); err != nil {
			t.Fatal(err)
		}
		must(recorder.Step(inputs...))
	}
	options.FS = nil
	recording := must(replay.Read(must(recorder.Bytes())))
	run := must(recording.Rerun(options))
	defer run.World.Close()
	for frame := range recording.Frames() {
		must(run.Step(frame))
	}
	if hero, _ := run.World.Body("hero"); hero.Position.X != 9 || hero.Position.Y != 3 || run.World.Hash() != world.Hash() {
		t.Errorf("the hero is at %v", hero.Position)
	}
}
