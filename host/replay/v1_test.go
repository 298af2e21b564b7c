package replay_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/replay"
)

// The first release made each recording, and printed the trace beside it. One has a mod in a
// zip, one a reload under --watch, and one starts from --load.
func TestFormat1RecordingsOpenWhole(t *testing.T) {
	for name, want := range map[string]string{
		"zip":    "one 1|one 2|Halt!|one 3|one 4|one 5|one 6",
		"reload": "one 1|one 2|two 3|two 4|two 5|two 6",
		"loaded": "one 3|one 4|one 5|one 6",
	} {
		data := must(os.ReadFile("testdata/v1/" + name + ".rec"))
		recording := must(replay.Read(data))
		rerun := must(recording.Rerun(options(nil)))
		defer rerun.World.Close()
		var trace strings.Builder
		var said []string
		for frame := range recording.Frames() {
			for _, event := range frame.Events {
				_ = json.NewEncoder(&trace).Encode(event)
			}
			for _, event := range must(rerun.Step(frame)) {
				if event.Kind == host.EventSay {
					said = append(said, event.Text)
				}
			}
		}
		info := recording.Info()
		_ = json.NewEncoder(&trace).Encode(host.Event{Tick: info.End, Kind: host.EventEnd, Hash: info.Hash})
		if trace.String() != string(must(os.ReadFile("testdata/v1/"+name+".jsonl"))) || info.Unfinished || info.Revision != 1 {
			t.Errorf("%s: %+v plays back as\n%s", name, info, &trace)
		}
		if !slices.Equal(said, strings.Split(want, "|")) {
			t.Errorf("%s: run again, its NPCs say %q", name, said)
		}
		for size := 1; size < len(data); size += 7 {
			if _, err := replay.Read(data[:size]); err == nil || !strings.Contains(err.Error(), "cut short") {
				t.Fatalf("%s, %d of %d bytes: %v", name, size, len(data), err)
			}
		}
	}
}
