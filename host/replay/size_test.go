package replay

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

// inflating returns a small file with a great many items in place of the * in its text.
func inflating(format byte, text, item string, millions int) []byte {
	member := func(text string) []byte {
		var out bytes.Buffer
		zip := gzip.NewWriter(&out)
		_, _ = zip.Write([]byte(text))
		zip.Close()
		return out.Bytes()
	}
	before, after, _ := strings.Cut(text, "*")
	return bytes.Join([][]byte{[]byte(mark), {format, 0, 0, 0}, member(before), bytes.Repeat(member(strings.Repeat(item, 1e6)), millions), member(after)}, nil)
}

func TestAListThatInflatesIsRefusedBeforeItIsDecoded(t *testing.T) {
	const first, second = `{"tick_rate":60,"ticks":1,"scenes":[{}]}` + "\n", `{"tick_rate":60}` + "\n"
	for _, c := range []struct {
		format     byte
		text, item string
		millions   int
	}{
		{1, first + `{"poses":[*{}]}`, `{},`, 10},
		{1, `{"tick_rate":60,"scenes":[*{}]}`, `{},`, 2},
		{1, `{"tick_rate":60,"ticks":2000000,"scenes":[{}]}` + "\n*", "{}\n", 2},
		{2, second + `{"poses":[*{}]}`, `{"name":"a"},`, 2},
		{2, second + `{"events":[*{}]}`, `{"event":"a"},`, 2},
		{2, second + `{"events":[{"event":"a","data":[*0]}]}`, `0,`, 10},
		{2, second + `{"events":[{"event":"a","traceback":[*""]}]}`, `"",`, 10},
		{2, second + `{"inputs":[*{}]}`, `{"remove":{"name":""}},`, 1},
		{2, second + `{"inputs":[{"player":{"name":"a","at":[0,0],"script":[*{}]}}]}`, `{},`, 2},
		{2, second + `{"scene":{"unchanged":[*""]}}`, `"",`, 10},
	} {
		data := inflating(c.format, c.text, c.item, c.millions)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Read(data)
		runtime.ReadMemStats(&after)
		text := uint64(len(c.item) * c.millions * 1e6)
		if used := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, errInflates) && !errors.Is(err, errMisfit) || used > 5*text {
			t.Errorf("%s: %d bytes took %d, and gave %v", c.text, len(data), used, err)
		}
	}
}

func TestTextWeighsNothing(t *testing.T) {
	if l := loadOf([]byte(`{"a":"{,[\"{,\\","b":[1,2]}`)); l.weight != objectWeight+3*valueWeight {
		t.Errorf("%+v", l)
	}
}

func TestARecordingStopsBeforeItIsTooLargeToRead(t *testing.T) {
	s, err := scene.Load("s.toml", scene.Options{FS: fstest.MapFS{"s.toml": {Data: []byte("level.rows = '....'")}}})
	if err != nil {
		t.Fatal(err)
	}
	world, _ := s.NewWorld()
	defer world.Close()
	recorder, err := NewRecorder(s, world)
	if err != nil {
		t.Fatal(err)
	}
	recorder.writer.maxSize = 5000
	for tick := range 1000 {
		_, err = recorder.Step(host.Noise{At: geom.XZ(1, 0.5), Range: float64(tick%50 + 1)})
	}
	data, bytesErr := recorder.Bytes()
	recording, readErr := Read(data)
	if bytesErr != nil || readErr != nil || len(data) > 5000 || !errors.Is(err, errFull) {
		t.Fatalf("%d bytes: %v; %v; %v", len(data), err, bytesErr, readErr)
	}
	info := recording.Info()
	if !info.Unfinished || info.End == 0 || !strings.Contains(err.Error(), fmt.Sprint("stops at tick ", info.End)) || world.Tick() != 1000 {
		t.Errorf("%+v after %v", info, err)
	}
	if d, err := recording.Verify(t.Context(), scene.Options{}); d != nil || err != nil {
		t.Errorf("%v, %v", d, err)
	}
}
