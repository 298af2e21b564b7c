package wasm

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	w "github.com/npchost/npchost/plugins/wasm/internal/wasmtest"
	"github.com/npchost/npchost/plugins/wasm/sdk"
)

// The probes under testdata use every event field, query, command and option. Each
// must do what the native code here does.

func probeIn(t testing.TB, language string) abi.Plugin {
	probe, _ := buildPlugin(t, language, filepath.Join("testdata", "probe-"+language))
	return probe
}

func list(items ...any) abi.Value { return must(abi.ValueOf(items)) }

func entityValue(e abi.Entity) abi.Value {
	var goal any
	if e.HasGoal {
		goal = e.Goal
	}
	return list(e.ID, e.Name, e.Position, e.Distance, e.Player, e.Seen, goal, e.Facing, e.Radius)
}

var probeManifest = abi.Manifest{
	Help: "Probes", Initial: "second", MemoryVersion: 7, OpensDoors: true,
	States: []abi.State{
		{Name: "first", Handles: 1<<abi.EventKindCount - 1, Lines: []string{"One", `"Two"`}},
		{Name: "second", Handles: abi.Events(abi.Tick, abi.Signal)},
	},
	Params: []abi.Param{
		{Name: "flag", Type: abi.BoolParam, Default: abi.Bool(true), Help: "A flag"},
		{Name: "count", Type: abi.IntegerParam, Default: abi.Number(3), Min: abi.Number(-5), Max: abi.Number(10)},
		{Name: "rate", Type: abi.NumberParam, Default: abi.Number(1.5)},
		{Name: "spot", Type: abi.PointParam, Default: list(1, 2)},
		{Name: "label", Type: abi.StringParam, Default: abi.String("a"), Choices: []string{"a", "b"}},
		{Name: "route", Type: abi.PathParam, Required: true},
		{Name: "area", Type: abi.ZoneParam, Required: true},
		{Name: "stand", Type: abi.PostParam},
		{Name: "items", Type: abi.ListParam, Of: abi.NumberParam},
	},
}

var probeParams = map[string]any{"count": -4, "label": "b", "route": "wall", "area": "yard", "items": []int{5, 6}}

func nativeEverything(n *fakeNPC, language string) {
	a, b, s := vec(1, 2, 3), vec(4, 5, 6), n.Self()
	marker := func(i int) abi.Value {
		m := n.markers[i]
		return list(m.ID, len(m.Points), m.Points[0], m.Radius, m.Facing)
	}
	first := func(value any, _ bool) any { return value }
	second := func(_ any, ok bool) bool { return ok }
	n.Emit("params", list(true, -4, 1.5, vec(1, 0, 2), "b", []int{5, 6}))
	n.Emit("self", list(s.ID, s.Name, s.Position, s.Facing, s.Home, s.HomeFacing, s.Radius, n.Time()))
	n.Emit("markers", list(marker(0), vec(2, 0, 2), n.markers[0].Points[len(n.markers[0].Points)-1], marker(2), nil, marker(1), nil, marker(3)))
	for _, e := range n.Perceived() {
		n.Emit("perceived", entityValue(e))
	}
	for _, e := range n.Nearby(a, 4) {
		n.Emit("nearby", entityValue(e))
	}
	for _, place := range n.FindPoints(abi.Search{
		Radius: 1, Center: a, HasCenter: true, HiddenFrom: b, HasHiddenFrom: true, Height: 2, MinDistance: 3, MaxDistance: 4, MaxWalk: 5,
		Tag: "seat", Order: abi.OrderFar, Count: 6, Spacing: 7,
	}) {
		n.Emit("place", list(place.Position, place.Distance, place.Post))
	}
	n.FindPoints(abi.Search{VisibleFrom: a, HasVisibleFrom: true, AwayFrom: b, HasAwayFrom: true})
	n.Emit("post", list(3, 2, []string{"seat", "é"}, "soft", nil))
	n.Claim("gate")
	n.Claim("")
	n.SetDoor("shop", true)
	n.Emit("answers", list(n.HasTag(2, "tag"), n.Random(), first(n.RandomPoint(a, 2)), second(n.RandomPoint(a, 0)),
		n.LineOfSight(a), n.LineOfSight(b), first(n.PathLength(a)), second(n.PathLength(b))))
	var maths []any
	if language != "go" { // whose SDK leaves these to package math
		maths = []any{geom.Sin(.5), geom.Cos(.5), geom.Tan(.5), geom.Asin(.5), geom.Acos(.5), geom.Atan2(1, 2), geom.Exp(.5),
			geom.Log(.5), geom.Log10(.5), geom.Pow(3, .5), 3}
	}
	n.Emit("maths", list(append(maths, geom.Bearing(a), geom.Direction(30), 350, -20, a.Distance(b))...))
	n.MoveTo(a, abi.Move{Speed: 4, ArriveRadius: 5, Glide: true, Seconds: 6, Timed: true})
	n.MoveTo(a, abi.Move{Glide: true, Timed: true})
	n.MoveTo(a, abi.Move{Glide: true})
	n.Follow(9, abi.Move{Ease: true, Returnable: true, Face: geom.Vec3{X: 4, Y: 5, Z: 6}, Faces: true, FaceEntity: 7})
	n.Stop()
	n.Face(10)
	n.FaceToward(b)
	n.Turn(20, 30)
	n.Watch("w", abi.Watch{Radius: 1, Release: 2, Fixed: true, At: b, Tag: "tag", NeedsSight: true})
	n.Watch("x", abi.Watch{NeedsLine: true, NeedsSight: true})
	n.Watch("y", abi.Watch{Outlive: true})
	n.Unwatch("w")
	n.SetTimer("t", 1, abi.TimerOptions{Repeat: true})
	n.SetTimer("", 2, abi.TimerOptions{Outlive: true})
	n.CancelTimer("t")
	n.Emit("facts", list(n.Fact("hour", 0), n.Fact("bag", 2), nil, nil))
	n.SetFact("hp", abi.Number(3), abi.FactOptions{})
	n.SetFact("alarm", abi.Value{}, abi.FactOptions{World: true})
	n.WatchFact("hp", abi.FactWatch{Own: true})
	n.WatchFact("hour", abi.FactWatch{Outlive: true})
	n.Act("swing", abi.ActOptions{Seconds: 2, Timed: true, Target: 2}, abi.Number(5))
	n.SetBody(abi.Table(map[string]abi.Value{"fov": abi.Number(90)}))
	n.SetSolid(true)
	n.SetPrompt("Press É")
	n.Say("Hello", 3)
	n.Noise("bang", a, 8)
	n.Send(abi.Address{Kind: abi.ToSquad, Name: "red"}, "m", abi.Value{})
	n.Send(abi.Address{Kind: abi.ToName, Name: "bob"}, "m", abi.Number(1))
	n.Send(abi.Address{Kind: abi.ToTag, Name: "tag"}, "m", abi.Table(map[string]abi.Value{"k": abi.Bool(false)}))
	n.Log("logged")
}

func echoEveryEvent(t *testing.T, brain abi.Brain, got, want *fakeNPC) {
	payload := must(abi.ValueOf(map[string]any{"b": true, "l": []any{nil, map[string]any{"deep": []int{1}}, 3}, "n": -2.5, "s": "é"}))
	for kind := range abi.EventKind(abi.EventKindCount) {
		e := &abi.Event{
			Kind: kind, Reason: abi.Reason(kind % 8), Name: strings.Repeat("x", abi.MaxNameBytes>>kind),
			Entity: got.entities[kind%3], At: vec(1, 2, float64(kind)), Number: 0.1,
			Data: []abi.Value{payload, {}, abi.String(strings.Repeat("y", 9000))}[kind%3],
		}
		if next := must(brain.Handle(got, e)).Next; next != map[bool]string{true: "second"}[kind == abi.Timer] {
			t.Errorf("%s leads to %q", kind, next)
		}
		want.Emit("event", list(e.Kind, e.Reason, e.Name, e.At, e.Number, entityValue(e.Entity), e.Data))
		want.Emit("read", list(e.Data.Get("n").Number(), e.Data.Get("s").Text(), e.Data.Get("b").Bool(), e.Data.Get("l").Index(1), e.Reason == abi.ReasonNone))
	}
}

func TestEveryBindingMakesTheSameCalls(t *testing.T) {
	for _, language := range languages {
		t.Run(language, func(t *testing.T) {
			probe := probeIn(t, language)
			if diff := cmp.Diff(describeManifest(&probeManifest), describeManifest(probe.Manifest())); diff != "" {
				t.Error(diff)
			}
			brain, got, want := newBrain(probe, probeParams), newFakeNPC(), newFakeNPC()
			got.queries, want.queries = true, true
			echoEveryEvent(t, brain, got, want)

			_, err := brain.Handle(got, &abi.Event{State: 1, Kind: abi.Signal})
			wantError(t, err, "mod/test.wasm: in ", "boom")
			if fault, _ := errors.AsType[*diag.Error](err); !strings.HasSuffix(fault.Function, "explode") {
				t.Errorf("the fault is in %q, by way of %q", fault.Function, fault.Traceback)
			}

			if next := must(brain.Handle(got, &abi.Event{State: 1, Kind: abi.Tick})).Next; next != "first" {
				t.Errorf("tick leads to %q", next)
			}
			nativeEverything(want, language)
			if diff := cmp.Diff(want.calls, got.calls); diff != "" {
				t.Error(diff)
			}
			if got, want := brain.Inspect().String(), `{"calls":16,"marks":[-15,-16,-14],"where":{"x":1,"y":2,"z":15}}`; got != want {
				t.Errorf("memory is %s, want %s", got, want)
			}
		})
	}
}

// A later host may give a reason that today's SDKs have no name for.
func TestAnUnknownReasonPassesForNoKnownOne(t *testing.T) {
	const later = 200
	for _, language := range languages {
		t.Run(language, func(t *testing.T) {
			npc := newFakeNPC()
			must(newBrain(probeIn(t, language), probeParams).Handle(npc, &abi.Event{Kind: abi.Lost, Reason: later}))
			want := fmt.Sprintf("emit event [%d,%d,", abi.Lost, later)
			if language == "rust" { // where a number outside an enum is undefined behaviour
				want = fmt.Sprintf("emit event [%d,%d,", abi.Lost, 1<<31-1)
			}
			if !strings.HasPrefix(npc.calls[0], want) {
				t.Errorf("got %s, want %s...", npc.calls[0], want)
			}
		})
	}
}

// A module that knows longer records, from a later release, must find that their new fields are zero.
func TestFieldsThatTheHostDoesNotKnowAreZero(t *testing.T) {
	const extra, self, marker, entities, move = 8, freeAt, freeAt + 1000, freeAt + 2000, freeAt + 3000
	entity := entityRecord.size
	sizes := map[int]int{eventAt: 192, entityAt: entity, self: 224, marker: 192, entities: entity, entities + entity + extra: entity}
	c := w.Const
	b := parts{
		funcs: []w.Func{imported(hostModule, "self"), imported(hostModule, "marker"), imported(hostModule, "perceived"), imported(hostModule, "follow")},
		handle: c(self) + w.Call(1) + c(0) + "\x42\x00" + c(marker) + w.Call(2) + w.Drop + c(entities) + c(2) + w.Call(3) + w.Drop +
			c(1) + c(move) + w.Call(4),
		frame: []int{32 + extra, eventAt, entityAt, dataAt, 0, 0, 0, 0},
		edit: func(m *w.Module) {
			m.Data = append(m.Data, w.DataAt(move, w.Words(32+extra)))
			for at, size := range sizes {
				m.Data = append(m.Data, w.DataAt(at, w.Words(size+extra)+strings.Repeat("x", size+extra-4)))
			}
		},
	}.brain(Limits{})
	must(b.Handle(newFakeNPC(), tick))
	for at, size := range sizes {
		if tail := record(b.(*brain).instance.guest.memory.bytes).u64(at + size); tail != 0 {
			t.Errorf("the record at %d ends in %x", at, tail)
		}
	}
}

// These guests make garbage on each call, so their collectors run many times.
func TestCollectorsStayWithinTheReserve(t *testing.T) {
	for _, language := range []string{"go", "assemblyscript"} {
		t.Run(language, func(t *testing.T) {
			probe, npc := probeIn(t, language), newFakeNPC()
			npc.silent = true
			b := newBrain(probe, probeParams).(*brain)
			event := &abi.Event{Kind: abi.Message, Data: abi.String(strings.Repeat("y", 2000))}
			var peak int64
			for range 10_000 {
				peak = max(peak, must(b.Handle(npc, event)).Spent)
			}
			t.Logf("a call spends at most %d, and the footprint is %d", peak, b.instance.Footprint())
			if peak > b.instance.budget.reserve/2 || b.instance.Footprint() > 16<<20 {
				t.Fail()
			}
		})
	}
}

func TestSDKFilesAreWhole(t *testing.T) {
	for _, language := range languages {
		onDisk := os.DirFS(filepath.Join("sdk", language))
		must(0, fs.WalkDir(onDisk, ".", func(name string, _ fs.DirEntry, _ error) error {
			if _, err := fs.Stat(sdk.Files(language), name); err != nil && filepath.Ext(name) != ".lock" {
				t.Errorf("%s: %v", language, err)
			}
			return nil
		}))
	}
	if sdk.Files("lua") != nil {
		t.Error("there is an SDK for Lua")
	}
}
