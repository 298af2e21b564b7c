package mail

import (
	"fmt"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/clock"
	"github.com/npchost/npchost/navcore/crowd"
)

type firstHears struct{}

func (firstHears) Hear(dst []bodies.Hearer, _ geom.Vec3, _ float64, _ abi.EntityID) []bodies.Hearer {
	return append(dst, bodies.Hearer{})
}

func newMail(inbox int) (*Mail, *bodies.Body) {
	table := bodies.NewTable()
	m := New(table, clock.New(0, 10), inbox)
	ada := table.Add(bodies.Body{Name: "ada"}, crowd.Agent{})
	m.Enter(ada.Slot, "", 0)
	return m, ada
}

// tick lists what is delivered, woken and dropped on the next tick.
func (m *Mail) tick() (got []string) {
	m.clock.Tick++
	m.Begin()
	m.Sort(firstHears{})
	for _, deliveries := range m.Turns() {
		if len(deliveries) == 0 {
			got = append(got, "woken")
		}
		for _, d := range deliveries {
			event, _ := m.Open(d)
			got = append(got, event.Name)
		}
	}
	m.End(func(message *Message) { got = append(got, fmt.Sprint("dropped ", message.Name, message.Flooded)) })
	return got
}

func (m *Mail) want(t *testing.T, want ...string) {
	t.Helper()
	if got := m.tick(); !slices.Equal(got, want) {
		t.Errorf("tick %d: %q, want %q", m.clock.Tick, got, want)
	}
}

func to(plugin, name string) Message {
	return Message{Plugin: plugin, Name: name, To: abi.Address{Kind: abi.ToName, Name: "ada"}}
}

func TestEachPluginHasItsOwnInboxAndTheExcessKeepsItsOrder(t *testing.T) {
	m, ada := newMail(2)
	for _, message := range []Message{to("a", "a1"), to("a", "a2"), to("a", "a3"), {Plugin: "a", Name: "bang", IsNoise: true}, to("b", "b1")} {
		m.Send(message)
	}
	m.Signal(ada, "signal", nil, abi.Value{})
	m.Noise("shot", geom.Vec3{}, 1)
	m.want(t, "shot", "signal", "a1", "a2", "b1", "dropped bang1")
	m.Send(to("a", "a4"))
	m.want(t, "a3", "a4")
	m.want(t)
}

func TestAClosedBoxHoldsMessagesUntilItOpens(t *testing.T) {
	m, ada := newMail(2)
	m.Close(ada.Slot, 3)
	m.Send(to("a", "news"))
	m.Noise("shot", geom.Vec3{}, 1)
	m.want(t)
	m.want(t)
	m.want(t, "news")

	m.Close(ada.Slot, 100)
	m.Send(to("a", "more"))
	m.want(t)
	m.want(t)
	m.Schedule(ada.Slot, false)
	m.want(t, "more")
}

func TestTimersWakeOnTheirTickAndLateRepeatsMerge(t *testing.T) {
	m, ada := newMail(2)
	m.SetTimer(ada.Slot, "beat", 0.2, abi.TimerOptions{Repeat: true})
	m.SetTimer(ada.Slot, "once", 0.3, abi.TimerOptions{})
	m.Schedule(ada.Slot, false)
	m.want(t)
	m.want(t, "woken")
	var fired []string
	for box := m.Box(ada.Slot); box.HasDueTimer(9); {
		fired = append(fired, box.TakeDueTimer(9).Name)
	}
	if left := m.Box(ada.Slot).Timers; !slices.Equal(fired, []string{"beat", "once"}) || len(left) != 1 || left[0].Due != 11 {
		t.Errorf("%q fired, leaving %+v", fired, left)
	}
}
