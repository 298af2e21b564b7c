package wasm

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tetratelabs/wazero"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/plugins/wasm/internal/meter"
	w "github.com/npchost/npchost/plugins/wasm/internal/wasmtest"
)

// driver hands events to a brain as the host does.
type driver struct {
	manifest *abi.Manifest
	brain    abi.Brain
	npc      *fakeNPC
	state    int
}

func newDriver(p abi.Plugin, params map[string]any) *driver {
	return &driver{manifest: p.Manifest(), brain: newBrain(p, params), npc: newFakeNPC()}
}

func (d *driver) send(event *abi.Event) {
	if !d.manifest.States[d.state].Handles.Has(event.Kind) {
		return
	}
	event.State = d.state
	if next := must(d.brain.Handle(d.npc, event)).Next; next != "" {
		note(d.npc, "state", 1, next, 0, 0)
		d.state = d.manifest.StateIndex(next)
		d.send(&abi.Event{Kind: abi.Enter})
	}
}

func TestGuardTellsItsStory(t *testing.T) {
	d := newDriver(must(compileBytes(New(Options{}), committedGuard())), map[string]any{"path": "wall", "start_index": 2})
	hero := d.npc.entities[1]
	for _, event := range []abi.Event{{Kind: abi.Enter}, {Kind: abi.Arrived}, {Kind: abi.Seen, Entity: hero}, {Kind: abi.Timer}, {Kind: abi.Near, Entity: hero}} {
		d.send(&event)
	}
	d.npc.entities, hero.Position = nil, vec(6, 0, 6)
	for _, event := range []abi.Event{{Kind: abi.Lost, Entity: hero}, {Kind: abi.Timer}, {Kind: abi.Arrived}, {Kind: abi.Timer}} {
		d.send(&event)
	}
	want := `move_to {3 0 3} {2.2 0.5 false 0 false false false {0 0 0} false 0}
move_to {1 0 1} {2.2 0.5 false 0 false false false {0 0 0} false 0}
state notice
stop
face_toward {4 1 5}
set_timer  0.5 {false false}
state chase
watch catch {0.8 1.3 false {0 0 0}  false true false}
send {squad } sighting {"x":4,"y":1,"z":5}
cancel_timer 
follow 2 {6 0.7200000000000001 false 0 false false false {0 0 0} false 0}
emit caught {"target":"héro"}
send {squad } sighting {"x":6,"y":0,"z":6}
move_to {6 0 6} {6 0.5 false 0 false false false {0 0 0} false 0}
set_timer  3 {false false}
state give_up
move_to {6 0 6} {2.2 0.5 false 0 false false false {0 0 0} false 0}
turn 360 2
set_timer  2 {false false}
state patrol
move_to {1 0 1} {2.2 0.5 false 0 false false false {0 0 0} false 0}`
	if diff := cmp.Diff(strings.Split(want, "\n"), d.npc.calls); diff != "" {
		t.Error(diff)
	}
	if got, want := d.brain.Inspect().String(), `{"failures":0,"last":{"x":6,"y":0,"z":6},"passed":1,"quarry":0,"sighted":false}`; got != want {
		t.Errorf("memory is %s, want %s", got, want)
	}
}

func randomStory(p abi.Plugin, seed uint64) []string {
	r := geom.NewRand(seed, "story")
	pick := func(choices ...any) any { return choices[r.IntN(len(choices))] }
	params := map[string]any{"path": pick(nil, "wall", "wall", "spot"), "start_index": r.IntN(9), "hostile": r.IntN(5) > 0,
		"move_delay": pick(0, 1.5), "move_delay_jitter": pick(0, 0.7)}
	for _, name := range []string{"speed", "chase_speed", "notice_time", "give_up_time", "look_time", "arrive_radius", "catch_distance"} {
		params[name] = r.Between(0.1, 9)
	}
	d := newDriver(p, params)
	all := d.npc.entities
	for range 400 {
		point := vec(r.Float64(), r.Float64(), r.Float64())
		all[r.IntN(3)].Position, all[r.IntN(3)].Seen = point.Scale(3), r.IntN(2) == 0
		d.npc.entities = all[r.IntN(4):]
		d.send(&abi.Event{
			Kind:   abi.EventKind(r.IntN(abi.EventKindCount)),
			Name:   pick("sighting", "sighting", "shoved", "other").(string),
			Entity: all[r.IntN(3)],
			At:     point.Scale(2),
			Data:   must(abi.ValueOf(pick(point, point, nil, []int{1, 2}, []int{1, 2, 3}, map[string]any{"x": 1, "y": "up", "z": 2}))),
		})
	}
	return append(d.npc.calls, d.brain.Inspect().String())
}

func describeManifest(m *abi.Manifest) string {
	return fmt.Sprintf("%q %q %d %v %q\n%+v\n%+v", m.Help, m.Profile, m.MemoryVersion, m.OpensDoors, m.Initial, m.States, m.Params)
}

// For C this shows that the committed module is up to date with its source.
func TestEveryGuardActsLikeTheCommittedOne(t *testing.T) {
	committed := must(compileBytes(New(Options{}), committedGuard()))
	for _, language := range languages {
		t.Run(language, func(t *testing.T) {
			guard, _ := guardIn(t, language)
			if diff := cmp.Diff(describeManifest(committed.Manifest()), describeManifest(guard.Manifest())); diff != "" {
				t.Error(diff)
			}
			for seed := range uint64(16) {
				if want, got := randomStory(committed, seed), randomStory(guard, seed); !slices.Equal(want, got) {
					t.Fatalf("seed %d: %s", seed, cmp.Diff(want, got))
				}
			}
		})
	}
}

// guardCalls returns a round of calls that pass no data, which the host would have to keep.
func guardCalls(p abi.Plugin) (round func(), calls int) {
	brain, npc := newBrain(p, map[string]any{"path": "wall"}), newFakeNPC()
	npc.silent = true
	events := []abi.Event{
		{Kind: abi.Enter}, {Kind: abi.Arrived}, {Kind: abi.Seen}, {State: 1, Kind: abi.Enter}, {State: 1, Kind: abi.Timer},
		{State: 2, Kind: abi.Timer}, {State: 3, Kind: abi.Enter}, {State: 3, Kind: abi.Arrived}, {State: 3, Kind: abi.Timer},
	}
	return func() {
		for i := range events {
			must(brain.Handle(npc, &events[i]))
		}
	}, len(events)
}

func TestGuardCallsAllocateNothing(t *testing.T) {
	round, _ := guardCalls(must(compileBytes(New(Options{}), committedGuard())))
	if allocations := testing.AllocsPerRun(100, round); allocations != 0 {
		t.Errorf("a round of calls allocates %v times", allocations)
	}
}

// unmetered returns a plugin that runs the original code, with the meter's globals added but unused.
func unmetered(metered abi.Plugin, original []byte) abi.Plugin {
	const globalSection, exportSection = 6, 7
	meters := []string{meter.FuelGlobal, meter.PauseGlobal, meter.UpkeepGlobal, meter.UpkeepPauseGlobal, meter.DepthGlobal}
	out, globals := w.Header, 0
	for rest := original[len(w.Header):]; len(rest) > 0; {
		size, n := binary.Uvarint(rest[1:])
		id, content := rest[0], string(rest[1+n:1+n+int(size)])
		rest = rest[1+n+int(size):]
		count, n := binary.Uvarint([]byte(content))
		if id == globalSection || id == exportSection {
			content = w.U(int(count)+len(meters)) + content[n:]
		}
		switch id {
		case globalSection:
			globals, content = int(count), content+strings.Repeat("\x7e\x01\x42\x00\x0b", len(meters))
		case exportSection:
			for i, name := range meters {
				content += w.Sized(name) + "\x03" + w.U(globals+i)
			}
		}
		out += w.Section(id, content)
	}
	p := *metered.(*plugin)
	p.code = &code{}
	must(0, p.code.build(wazero.NewRuntimeConfig(), []byte(out)))
	must(0, link(p.code.engine, offered()))
	return &p
}

// BenchmarkGuard takes turns between the metered guard and the same one unmetered,
// and reports the best turn of each.
func BenchmarkGuard(b *testing.B) {
	for _, language := range []string{"c", "go", "rust"} {
		b.Run(language, func(b *testing.B) {
			guard, original := guardIn(b, language)
			metered, calls := guardCalls(guard)
			plain, _ := guardCalls(unmetered(guard, original))
			const roundsPerTurn = 100
			best := [2]float64{1e9, 1e9}
			b.ReportAllocs()
			for b.Loop() {
				for i, round := range []func(){metered, plain} {
					start := b.Elapsed()
					for range roundsPerTurn {
						round()
					}
					best[i] = min(best[i], float64(b.Elapsed()-start)/float64(roundsPerTurn*calls))
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(best[0], "ns/metered-call")
			b.ReportMetric(best[1], "ns/unmetered-call")
			b.ReportMetric(best[0]/best[1], "ratio")
		})
	}
}

// Given -O2, clang runs any wasm-opt on the PATH, which drops the names. AssemblyScript installs one.
func TestTheGuardsKeepTheNamesThatFaultsUse(t *testing.T) {
	for _, language := range languages {
		t.Run(language, func(t *testing.T) {
			guard, _ := guardIn(t, language)
			if code := guard.(*plugin).code; len(code.names) < int(code.functions)/2 {
				t.Errorf("%d of its %d functions have names", len(code.names), code.functions)
			}
		})
	}
}

func TestTheGuardsLeaveRoomToCompile(t *testing.T) {
	for language, room := range map[string]int64{"go": 2, "c": 20, "rust": 20, "assemblyscript": 20} {
		t.Run(language, func(t *testing.T) {
			_, binary := guardIn(t, language)
			if _, err := meter.Rewrite(binary, meter.DefaultEffort/room); err != nil {
				t.Error(err)
			}
			_, err := compileBytes(New(Options{Limits: Limits{CompileWork: 1_000_000}}), binary)
			wantError(t, err, "too complex to compile")
		})
	}
}
