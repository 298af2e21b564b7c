package wasm

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"github.com/npchost/npchost/abi"
	w "github.com/npchost/npchost/plugins/wasm/internal/wasmtest"
)

func TestUndoTakesBackOnlyTheLastCall(t *testing.T) {
	p := must(compileBytes(New(Options{}), parts{handle: increment(memoryAt) + w.Const(eventAt+12) + w.Load + w.Return}.bytes()))
	instance, params := must(p.NewInstance(abi.InstanceOptions{})), must(p.Manifest().Bind(abi.Value{}))
	a, b := must(instance.NewBrain(params, nil)), must(instance.NewBrain(params, nil))
	for _, brain := range []abi.Brain{a, b, a, b, b} {
		must(brain.Handle(newFakeNPC(), tick))
	}
	for _, brain := range []abi.Brain{a, b, b} {
		brain.(abi.Undoer).Undo()
	}
	must(a.Handle(newFakeNPC(), tick))
	_, err := a.Handle(newFakeNPC(), &abi.Event{Reason: 9})
	wantError(t, err, "unknown state")
	a.(abi.Undoer).Undo()
	if counted(a, 0) != 3 || counted(b, 0) != 2 {
		t.Errorf("they remember %v and %v", a.Inspect(), b.Inspect())
	}
}

func TestAnyNumberOfFaultsLeavesTheGuestSound(t *testing.T) {
	for _, language := range languages {
		t.Run(language, func(t *testing.T) {
			p := keeperIn(t, language)
			in, params := must(p.NewInstance(abi.InstanceOptions{})).(*instance), must(p.Manifest().Bind(abi.Value{}))
			faulty, sound := must(in.NewBrain(params, nil)), must(in.NewBrain(params, nil))
			churn, npc := &abi.Event{Kind: abi.Tick, Number: 5}, newFakeNPC()
			must(faulty.Handle(npc, &abi.Event{Kind: abi.Signal}))
			must(sound.Handle(npc, churn))
			answer, memory, footprint := fmt.Sprint(npc.take()), must(faulty.Memory(nil)), in.Footprint()
			guests := map[*guest]bool{}
			for npc.ticks = range 400 {
				event := &abi.Event{Kind: abi.Message, Number: 20}
				if npc.ticks%200 == 0 {
					event.Kind = abi.Heard
				}
				if _, err := faulty.Handle(npc, event); err == nil || !bytes.Equal(must(faulty.Memory(nil)), memory) {
					t.Fatalf("fault %d gives the error %v, and leaves %v", npc.ticks, err, faulty.Inspect())
				}
				npc.take()
				must([]abi.Brain{faulty, sound}[npc.ticks%2].Handle(npc, churn))
				if got := fmt.Sprint(npc.take()); got != answer {
					t.Fatalf("after fault %d it answers %s", npc.ticks, got)
				}
				guests[in.guest] = true
			}
			if in.Footprint() > footprint+1<<17 || len(guests) > 3 {
				t.Errorf("the footprint went from %d to %d, in %d guests", footprint, in.Footprint(), len(guests))
			}
		})
	}
}

// Each of these guests traps for good if it finds what an earlier call left.
func TestATrapLeavesNothingInTheGuest(t *testing.T) {
	const isNull, not = "\xd1", "\x45"
	zero := w.Const(0)
	for name, c := range map[string]struct{ isSpoilt, spoil string }{
		"memory":    {w.Const(freeAt) + w.Load, increment(freeAt)},
		"global":    {"\x23\x00", w.Const(1) + "\x24\x00"},
		"growth":    {"\x3f\x00" + w.Const(-1) + w.Add, w.Const(1) + w.Grow + w.Drop},
		"table":     {zero + "\x25\x00" + isNull + not, zero + "\xd2\x03\x26\x00"},
		"exit":      {w.Const(freeAt) + w.Load, increment(freeAt) + zero + w.Call(1)},
		"recursion": {zero, w.Call(2)},
	} {
		b := parts{
			funcs:  []w.Func{imported(wasiModule, "proc_exit"), {Code: w.Call(2)}, {Export: "leaf"}},
			handle: w.Call(3) + c.isSpoilt + w.If + w.Unreachable + w.End + w.Const(eventAt+12) + w.Load + w.If + c.spoil + w.Unreachable + w.End,
			edit: func(m *w.Module) {
				m.Tables, m.Globals = []string{"\x70\x00\x01"}, []string{w.I32 + "\x01" + zero + w.End}
			},
		}.brain(Limits{})
		for i := range 4 {
			_, fault := b.Handle(newFakeNPC(), &abi.Event{Reason: 1})
			if _, err := b.Handle(newFakeNPC(), tick); fault == nil || err != nil {
				t.Errorf("%s, fault %d: %v, and then %v", name, i, fault, err)
			}
		}
	}
}

// looper loops as often as the event's reason says, times 100.
var looper = parts{handle: w.Const(eventAt+12) + w.Load + w.Const(100) + "\x6c" + w.Set(0) +
	w.Loop + w.Get(0) + w.Const(-1) + w.Add + "\x22\x00" + w.BrIf(0) + w.End}

var endless, heavy, light = &abi.Event{Reason: 250}, &abi.Event{Reason: 100}, &abi.Event{Reason: 1}

func TestACallCostsTheSameWhateverCameBefore(t *testing.T) {
	b, npc := looper.brain(Limits{Fuel: 10_000, ReserveFuel: 120_000}), newFakeNPC()
	wantLight, wantHeavy := must(b.Handle(npc, light)), must(b.Handle(npc, heavy))
	if wantHeavy.Spent < 50_000 || wantLight.Spent > 700 {
		t.Fatalf("they report %+v and %+v", wantLight, wantHeavy)
	}
	for npc.ticks = range 5 {
		_, err := b.Handle(npc, endless)
		wantError(t, err, "budget of 10000 fuel", "spread the work")
		for range 5 {
			gotHeavy, gotLight := must(b.Handle(npc, heavy)), must(b.Handle(npc, light))
			if gotHeavy.Spent-gotHeavy.Upkeep != wantHeavy.Spent || gotLight != wantLight {
				t.Fatalf("they report %+v and %+v", gotLight, gotHeavy)
			}
		}
	}
}

func TestACrowdOfEndlessLoopsSpendsTwoReserves(t *testing.T) {
	const fuel, reserve, calls = 10_000, 100_000, 100
	b := looper.brain(Limits{Fuel: fuel, ReserveFuel: reserve})
	var work int64
	for range calls {
		result, err := b.Handle(newFakeNPC(), endless)
		wantError(t, err, "endless loop")
		work += result.Spent - result.Upkeep
	}
	if work < calls*fuel+reserve || work > calls*fuel+2*reserve {
		t.Errorf("they spend %d", work)
	}
}

// BenchmarkFault times a call that faults, with what it takes to make the guest sound again.
func BenchmarkFault(b *testing.B) {
	for _, language := range languages {
		b.Run(language, func(b *testing.B) {
			guard, _ := guardIn(b, language)
			brain, npc := newBrain(guard, map[string]any{"path": "wall"}), newFakeNPC()
			npc.silent, npc.err = true, errors.New("refused")
			b.ReportAllocs()
			for b.Loop() {
				if _, err := brain.Handle(npc, &abi.Event{Kind: abi.Enter}); err == nil {
					b.Fatal("it did not fault")
				}
			}
		})
	}
}
