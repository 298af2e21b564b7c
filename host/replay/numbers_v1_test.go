package replay_test

import (
	"os"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/replay"
)

func TestFormat1RecordingsKeepWholeNumbersPast2To53(t *testing.T) {
	const data = `"data":[76561198000000000,-1152921504606847000,"[76561198000000001]",0.1234567890123456]`
	want := must(abi.ValueOf([]any{76561198e9, -0x1p60, "[76561198000000001]", 0.1234567890123456}))
	lines := strings.SplitAfterN(unpack(must(os.ReadFile("testdata/v1/zip.rec"))), "\n", 3)
	lines[1] = `{"inputs":[{"signal":{"name":"id",` + data + `}}],"events":[{"tick":1,"event":"emit",` + data + "}]}\n"
	file := pack(strings.Join(lines, ""))
	file[len("NPCHRECD")] = 1
	for frame := range must(replay.Read(file)).Frames() {
		if given, emitted := frame.Inputs[0].(host.Signal).Data, frame.Events[0].Data; !given.Equal(want) || !emitted.Equal(want) {
			t.Errorf("the input has %v, and the event %v", given, emitted)
		}
		return
	}
	t.Error("it has no frames")
}

// The first release made this one, from a scene whose cue has a Steam id in its data.
func TestAFormat1SceneWithASteamIDRunsAgain(t *testing.T) {
	recording := must(replay.Read(must(os.ReadFile("testdata/v1/numbers.rec"))))
	rerun := must(recording.Rerun(options(nil)))
	defer rerun.World.Close()
	var recorded, again []host.Event
	for frame := range recording.Frames() {
		recorded, again = append(recorded, frame.Events...), append(again, must(rerun.Step(frame))...)
	}
	for _, events := range [][]host.Event{recorded, again} {
		if got := events[len(events)-1].Data.Get("id").Number(); got != 76561198e9 {
			t.Errorf("the id is %v", got)
		}
	}
}
