package wasm

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	w "github.com/npchost/npchost/plugins/wasm/internal/wasmtest"
)

func (r record) f64(offset int) float64 { return math.Float64frombits(r.u64(offset)) }

func TestGrownRecordsLeaveTheReleasedGuardAsItWas(t *testing.T) {
	d := newDriver(must(compileBytes(New(Options{}), must(os.ReadFile("../../host/testdata/v1/guard.wasm")))), map[string]any{"path": "wall"})
	for i := range d.npc.entities {
		d.npc.entities[i].Extra, d.npc.entities[i].Label = -1, strings.Repeat("x", abi.MaxNameBytes)
	}
	hero := d.npc.entities[1]
	for _, kind := range []abi.EventKind{abi.Enter, abi.Seen, abi.Timer, abi.Near} {
		d.send(&abi.Event{Kind: kind, Entity: hero, Extra: -1, Label: hero.Label})
	}
	want := `move_to {1 0 1} {2.2 0.5 false 0 false false false {0 0 0} false 0 0 }
state notice
stop
face_toward {4 1 5}
set_timer  0.5 {false false}
state chase
watch catch {0.8 1.3 false {0 0 0}  false true false 0 }
send {squad } sighting {"x":4,"y":1,"z":5}
cancel_timer 
follow 2 {6 0.7200000000000001 false 0 false false false {0 0 0} false 0 0 }
emit caught {"target":"héro"}`
	if diff := cmp.Diff(strings.Split(want, "\n"), d.npc.calls); diff != "" {
		t.Error(diff)
	}
}

func TestGrownFieldsAreUsedAsFarAsTheGuestKnowsThem(t *testing.T) {
	const entity, move = freeAt, freeAt + 2000
	for _, known := range []int{0, 4, 8, 152} {
		moveBytes := []byte(w.Words(moveRecord.size-16+min(known, 16)) + strings.Repeat("\x00", moveRecord.size))
		record(moveBytes).putF64(moveRecord.size-16, 2.5)
		size := entityRecord.size - 152 + known
		b := parts{
			funcs:  []w.Func{imported(hostModule, "perceived"), imported(hostModule, "follow")},
			handle: w.Const(entity) + w.Const(1) + w.Call(1) + w.Drop + w.Const(1) + w.Const(move) + w.Call(2),
			data:   fmt.Sprintf("%-2000s%s", w.Words(size), moveBytes),
		}.brain(Limits{})
		npc := newFakeNPC()
		npc.entities[0].Extra, npc.entities[0].Label = 1.5, "new"
		must(b.Handle(npc, tick))
		got := record(b.(*brain).instance.guest.memory.bytes[entity:move])
		added := got[size-known:]
		if strings.TrimSpace(string(got[size:])) != "" || (added.f64(0) == 1.5) != (known >= 8) || (string(added[12:15]) == "new") != (known == 152) {
			t.Errorf("with %d more bytes the entity ends in %q", known, added[:160])
		}
		if strings.Contains(npc.calls[0], "2.5") != (known >= 8) {
			t.Errorf("with %d more bytes it does %s", known, npc.calls)
		}
	}
}

func (n *fakeNPC) TestPoints(from geom.Vec3, search abi.TestSearch) []geom.Vec3 {
	note(n, "points", 2, from, search, 0)
	return []geom.Vec3{vec(1, 2, 3), vec(4, 5, 6), vec(7, 8, 9)}
}

func TestGrownQueryFillsAnArray(t *testing.T) {
	b := parts{
		funcs:  []w.Func{imported(hostModule, "test_points")},
		handle: w.Const(memoryAt) + w.Float(1) + w.Float(2) + w.Float(3) + w.Const(freeAt) + w.Const(memoryAt+8) + w.Const(2) + w.Call(1) + w.Store,
		frame:  []int{32, eventAt, entityAt, dataAt, memoryAt, 80, 0, 0},
		data:   w.Words(48, 5, 2, 1, 0, 0, 0, 0, 0, 0, 9),
	}.brain(Limits{})
	npc := newFakeNPC()
	must(b.Handle(npc, tick))
	memory := b.(*brain).memory
	if !slices.Equal(npc.calls, []string{"points {1 2 3} {5 post true {0 0 0} 9}"}) || memory.u32(0) != 2 || memory.f64(48) != 6 || memory.f64(56) != 0 {
		t.Errorf("it asked %q and remembers %v", npc.calls, b.Inspect())
	}
}
