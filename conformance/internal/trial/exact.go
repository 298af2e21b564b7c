package trial

import (
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// Difference is the first place where a run parts from the one expected.
type Difference struct {
	Tick             int
	NPC              string
	Expected, Actual string
	Traceback        []string // of a fault

	// The rest is set by [Loose].
	Aspect Aspect
	// From is the expected state up to then. Wrong is the state that was entered
	// out of turn, if any.
	From, Wrong string
}

// earliest returns the first of some differences, any of which may be nil.
func earliest(all ...*Difference) (first *Difference) {
	for _, d := range all {
		if d != nil && (first == nil || d.Tick < first.Tick) {
			first = d
		}
	}
	return first
}

// Exact returns where two traces, positions included, first differ, or nil.
func Exact(want, got *Recording) *Difference {
	first := exactEvents(want.Events, got.Events)
	for i := range min(len(want.Tracks), len(got.Tracks)) {
		first = earliest(first, exactPoses(&want.Tracks[i], &got.Tracks[i]))
	}
	return first
}

func exactEvents(want, got []host.Event) *Difference {
	i := 0
	for i < len(want) && i < len(got) && sameEvent(&want[i], &got[i]) {
		i++
	}
	want, got = want[i:], got[i:]
	switch {
	case len(want) == 0 && len(got) == 0:
		return nil
	case len(got) == 0 || len(want) > 0 && want[0].Tick < got[0].Tick:
		return &Difference{Tick: want[0].Tick, NPC: want[0].NPC, Expected: describe(want[0]), Actual: "no such event"}
	case len(want) == 0 || got[0].Tick < want[0].Tick:
		return &Difference{Tick: got[0].Tick, NPC: got[0].NPC, Expected: "no such event", Actual: describe(got[0])}
	}
	return &Difference{Tick: want[0].Tick, NPC: want[0].NPC, Expected: describe(want[0]), Actual: describe(got[0])}
}

func sameEvent(a, b *host.Event) bool {
	words := func(e *host.Event) [8]string {
		return [...]string{e.NPC, string(e.Kind), e.Name, e.State, e.Target, e.Reason, e.Text, e.Message}
	}
	return a.Tick == b.Tick && words(a) == words(b) && a.Seconds == b.Seconds && a.At == b.At && a.Range == b.Range && a.Data.Equal(b.Data)
}

func describe(event host.Event) string {
	line, err := event.MarshalJSON()
	if err != nil {
		return string(event.Kind)
	}
	return string(line)
}

func exactPoses(want, got *Track) *Difference {
	for i := range min(len(want.Poses), len(got.Poses)) {
		if a, b := want.Poses[i], got.Poses[i]; a.At != b.At || a.Facing != b.Facing {
			d := &Difference{Tick: want.First + i, NPC: want.Name}
			for _, digits := range []int{3, 15} {
				if d.Expected, d.Actual = a.text(digits), b.text(digits); d.Expected != d.Actual {
					break
				}
			}
			return d
		}
	}
	return nil
}

func (p Pose) text(digits int) string {
	return fmt.Sprintf("at %s facing %.*f", place(p.At, digits), digits-2, p.Facing)
}

func place(p geom.Vec3, digits int) string {
	if p.Y != 0 {
		return fmt.Sprintf("(%.*f, %.*f, %.*f)", digits, p.X, digits, p.Y, digits, p.Z)
	}
	return fmt.Sprintf("(%.*f, %.*f)", digits, p.X, digits, p.Z)
}

// Memories returns a difference if an NPC ends two runs with other memories, which
// would show in a longer run.
func Memories(want, got *Recording) *Difference {
	if want.Hash == got.Hash {
		return nil
	}
	d := &Difference{Tick: want.Ticks, Expected: "the hash " + want.Hash, Actual: "the hash " + got.Hash}
	for _, mind := range want.Minds {
		i := slices.IndexFunc(got.Minds, func(m host.Mind) bool { return m.NPC.Name == mind.NPC.Name })
		if i >= 0 && !mind.Memory.Equal(got.Minds[i].Memory) {
			d.NPC = mind.NPC.Name
			d.Expected, d.Actual = fmt.Sprintf("the memory %.300s", mind.Memory), fmt.Sprintf("the memory %.300s", got.Minds[i].Memory)
			break
		}
	}
	return d
}
