package minds

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/clock"
	"github.com/npchost/npchost/host/internal/mail"
	"github.com/npchost/npchost/navcore/crowd"
)

// rig stands in for all that lies round the minds, and for a brain whose signals say what to do.
type rig struct {
	Actors
	abi.NPC
	*Minds
	story []string
}

func (r *rig) tell(words ...any) { r.story = append(r.story, fmt.Sprint(words...)) }

func (r *rig) Begin(bodies.Slot, *Mind, *abi.Event) abi.NPC { return r }
func (r *rig) Err() error                                   { return nil }
func (r *rig) End() (int, int)                              { return 0, 0 }
func (r *rig) Obey()                                        {}
func (r *rig) LeaveState(bodies.Slot)                       {}
func (r *rig) News(bodies.Slot, bool) (string, bool)        { return "", false }

func (r *rig) HasActed(bodies.Slot) bool { return false }

func (r *rig) Ending(bodies.Slot) (abi.EventKind, bool) { return 0, false }
func (r *rig) Settle(slot bodies.Slot, _ *Mind)         { r.mail.Wake(slot) }

func (r *rig) Delivered(*bodies.Body, *abi.Event)   {}
func (r *rig) Entered(*bodies.Body, string, string) {}
func (r *rig) Rested(*bodies.Body, string, float64) {}
func (r *rig) Woke(b *bodies.Body)                  { r.tell(r.clock.Tick, " ", b.Name, " wakes") }
func (r *rig) Dropped(b *bodies.Body, e *abi.Event, _ string) {
	r.tell(r.clock.Tick, " ", b.Name, " drops ", e.Name)
}

func (r *rig) Faulted(b *bodies.Body, _ string, _ error, rest float64) {
	r.tell(r.clock.Tick, " ", b.Name, " rests ", rest)
}

type brain struct {
	abi.Brain
	rig  *rig
	name string
}

func (b brain) Undo() { b.rig.tell(b.rig.clock.Tick, " ", b.name, " undoes") }

func (b brain) Handle(_ abi.NPC, event *abi.Event) (abi.Result, error) {
	b.rig.tell(b.rig.clock.Tick, " ", b.name, " ", event.Name)
	switch event.Name {
	case "fail":
		return abi.Result{}, errors.New("it broke")
	case "toil":
		return abi.Result{Spent: 4, Budget: 1}, nil
	}
	return abi.Result{Spent: 100, Upkeep: 100, Budget: 1}, nil
}

func newRig(names ...string) *rig {
	r, table, time := &rig{}, bodies.NewTable(), clock.New(0, 1)
	limits := abi.Limits{TickCalls: 1, TickShare: 1e-9}.WithDefaults()
	r.Minds = New(Setup{Bodies: table, Mail: mail.New(table, time, 1), Clock: time, Actors: r, Trace: r, Limits: limits})
	b := r.Add("test", &Code{Manifest: &abi.Manifest{Initial: "a", States: []abi.State{{Name: "a", Handles: abi.Events(abi.Signal)}}}})
	for _, name := range names {
		r.Enter(table.Add(bodies.Body{Name: name}, crowd.Agent{}).Slot, NewMind(b, Brain{Brain: brain{rig: r, name: name}}))
	}
	return r
}

func (r *rig) signal(to, name string) { r.mail.Signal(r.bodies.ByName(to), name, nil, abi.Value{}) }

func (r *rig) run(ticks int) {
	for range ticks {
		r.clock.Tick++
		r.mail.Begin()
		r.Refill()
		r.mail.Sort(nil)
		r.Decide()
	}
}

func (r *rig) want(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(r.story, want) {
		t.Errorf("got %q\nwant %q", r.story, want)
	}
}

func TestAFaultIsUndoneAndItsEventDroppedAfterARest(t *testing.T) {
	r := newRig("ada")
	r.signal("ada", "fail")
	r.signal("ada", "next")
	r.run(5)
	r.want(t, "1 ada fail", "1 ada undoes", "1 ada rests 2", "3 ada wakes", "3 ada drops fail", "3 ada next")
}

func TestThoseWhoHaveWaitedLongestGoFirst(t *testing.T) {
	r := newRig("ada", "bo", "cy", "di")
	for _, name := range []string{"bo", "cy", "di"} {
		r.signal(name, "toil")
	}
	r.run(1)
	r.signal("ada", "toil")
	r.run(9)
	r.want(t, "1 bo toil", "1 cy toil", "3 di toil", "7 ada toil")
}

func TestUpkeepIsNoPartOfTheShare(t *testing.T) {
	r := newRig("ada")
	r.signal("ada", "collect")
	r.signal("ada", "again")
	r.run(1)
	r.want(t, "1 ada collect", "1 ada again")
}
