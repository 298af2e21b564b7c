package host_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// handler is a whole behaviour in Go, for tests that keep no memory.
type handler func(npc abi.NPC, event *abi.Event) string

type testPlugin struct {
	manifest abi.Manifest
	handle   handler
}

// plugin makes a behaviour that handles every event but tick, in the states a and b.
func plugin(handle handler, more ...abi.EventKind) *testPlugin {
	handles := abi.Events(more...)
	for kind := range abi.EventKind(abi.EventKindCount) {
		if kind != abi.Tick {
			handles |= abi.Events(kind)
		}
	}
	return &testPlugin{handle: handle, manifest: abi.Manifest{
		ABI: abi.Version, Name: "test", File: "test.go", Initial: "a",
		States: []abi.State{{Name: "a", Handles: handles}, {Name: "b", Handles: handles}},
	}}
}

func onEnter(do func(npc abi.NPC)) *testPlugin {
	return plugin(func(npc abi.NPC, event *abi.Event) string {
		if event.Kind == abi.Enter {
			do(npc)
		}
		return ""
	})
}

func walker(to geom.Vec3, move abi.Move) *testPlugin {
	return onEnter(func(npc abi.NPC) { npc.MoveTo(to, move) })
}

func (p *testPlugin) Manifest() *abi.Manifest                               { return &p.manifest }
func (p *testPlugin) NewInstance(abi.InstanceOptions) (abi.Instance, error) { return p, nil }
func (p *testPlugin) NewBrain(*abi.Params, []byte) (abi.Brain, error)       { return p, nil }
func (p *testPlugin) Footprint() int                                        { return 0 }
func (p *testPlugin) Close() error                                          { return nil }
func (p *testPlugin) Memory(dst []byte) ([]byte, error)                     { return dst, nil }
func (p *testPlugin) Inspect() abi.Value                                    { return abi.Value{} }
func (p *testPlugin) Release()                                              {}

func (p *testPlugin) Handle(npc abi.NPC, event *abi.Event) (abi.Result, error) {
	next := p.handle(npc, event)
	if next == "error" {
		return abi.Result{}, errors.New("it broke")
	}
	return abi.Result{Next: next}, nil
}

// levelOf builds rows of floor, "#" wall, "~" deep water, "g" glass and "s" smoke.
func levelOf(t testing.TB, text string) *host.Level {
	t.Helper()
	rows := strings.Fields(text)
	cells := map[byte]host.Cell{'#': {Solid: true, Opaque: true}, '~': {Height: -2}, 'g': {Solid: true}, 's': {Opaque: true}}
	return must(host.NewLevel(host.Terrain{
		Layout: geom.Layout{Columns: len(rows[0]), Rows: len(rows), CellSize: 1},
		Cell:   func(column, row int) host.Cell { return cells[rows[row][column]] },
	}))
}

func field(side int) *host.Level {
	return must(host.NewLevel(host.Terrain{Layout: geom.Layout{Columns: side, Rows: side, CellSize: 1}}))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// run is a world with everything that has happened in it.
type run struct {
	*host.World
	t      testing.TB
	events []host.Event
}

func start(t testing.TB, config host.Config) *run {
	t.Helper()
	config.Level = backEnd(t, config.Level)
	world, err := host.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { world.Close() })
	return &run{World: world, t: t}
}

func restore(t testing.TB, config host.Config, save []byte) *run {
	t.Helper()
	config.Level = backEnd(t, config.Level)
	world, err := host.Restore(config, save, host.RestoreOptions{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { world.Close() })
	return &run{World: world, t: t}
}

// alone starts one NPC, called "npc".
func alone(t testing.TB, level *host.Level, at geom.Vec3, p abi.Plugin, players ...host.Player) *run {
	t.Helper()
	return start(t, host.Config{
		Level: level, Library: host.Plugins{"test": p}, Players: players,
		NPCs: []host.NPC{{Name: "npc", Behaviour: "test", At: at}},
	})
}

func (r *run) step(inputs ...host.Input) {
	r.t.Helper()
	events, err := r.Step(inputs...)
	if err = errors.Join(err, host.CheckSquares(r.World)); err != nil {
		r.t.Fatal(err)
	}
	r.events = append(r.events, events...)
}

func (r *run) until(tick int) *run {
	r.t.Helper()
	for r.Tick() < tick {
		r.step()
	}
	return r
}

func (r *run) at(name string) geom.Vec3 {
	body, _ := r.Body(name)
	return body.Position
}

// story lists the events of some kinds as "tick npc kind details".
func (r *run) story(kinds ...host.EventKind) []string {
	var lines []string
	for _, e := range r.events {
		if len(kinds) == 0 || slices.Contains(kinds, e.Kind) {
			lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(e.Tick, e.NPC, e.Kind, e.Name, e.State, e.Target, e.Reason, e.Text, e.Message)), " "))
		}
	}
	return lines
}

func (r *run) want(kinds []host.EventKind, lines ...string) {
	r.t.Helper()
	if got := r.story(kinds...); !slices.Equal(got, lines) {
		r.t.Errorf("got\n  %s\nwant\n  %s", strings.Join(got, "\n  "), strings.Join(lines, "\n  "))
	}
}

var (
	endings = []host.EventKind{host.EventArrived, host.EventBlocked}
	logs    = []host.EventKind{host.EventLog}
	sights  = []host.EventKind{host.EventSeen, host.EventLost}
	faults  = []host.EventKind{host.EventFault}
)

// echo logs each event.
func echo(npc abi.NPC, event *abi.Event) {
	npc.Log(fmt.Sprint(event.Kind, " ", event.Name, " ", event.Entity.Name))
}

// wallGap is the exact distance from a point to the nearest solid cell.
func wallGap(level *host.Level, p geom.Vec3) float64 {
	gap, level := 1e9, cellsOf(level)
	column, row, _ := level.Layout().CellAt(p)
	for r := max(row-2, 0); r < min(row+3, level.Layout().Rows); r++ {
		for c := max(column-2, 0); c < min(column+3, level.Layout().Columns); c++ {
			if level.Cell(c, r).Solid {
				nearest := geom.XZ(min(max(p.X, float64(c)), float64(c+1)), min(max(p.Z, float64(r)), float64(r+1)))
				gap = min(gap, p.Distance(nearest))
			}
		}
	}
	return gap
}
