package guard_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/conformance/internal/guard"
)

// walker has what a guard needs to walk a path.
type walker struct {
	abi.NPC
	path abi.Marker
	goal geom.Vec3
}

func (w *walker) Marker(abi.MarkerKind, string) *abi.Marker { return &w.path }
func (w *walker) MoveTo(to geom.Vec3, _ abi.Move)           { w.goal = to }
func (w *walker) Err() error                                { return nil }

func newBrain(t *testing.T, memory []byte) (abi.Brain, error) {
	t.Helper()
	plugin := guard.New()
	params, err := plugin.Manifest().Bind(abi.Table(map[string]abi.Value{"path": abi.String("route")}))
	if err != nil {
		t.Fatal(err)
	}
	instance, _ := plugin.NewInstance(abi.InstanceOptions{})
	return instance.NewBrain(params, memory)
}

func TestArrivingAllocatesNothing(t *testing.T) {
	brain, _ := newBrain(t, nil)
	npc, event := &walker{path: abi.Marker{Points: []geom.Vec3{{X: 0}, {X: 1}, {X: 2}}}}, &abi.Event{Kind: abi.Arrived}
	allocations := testing.AllocsPerRun(100, func() { _, _ = brain.Handle(npc, event) })
	if allocations != 0 || npc.goal.X != 101%3 {
		t.Errorf("%v allocations, and the goal is %v", allocations, npc.goal)
	}
}

func TestDamagedMemoryIsRefused(t *testing.T) {
	brain, _ := newBrain(t, nil)
	saved, _ := brain.Memory(nil)
	if _, err := newBrain(t, saved); err != nil {
		t.Fatal(err)
	}
	for _, damaged := range [][]byte{{}, saved[1:], append(saved, 0), bytes.Repeat([]byte{0xff}, len(saved))} {
		if _, err := newBrain(t, damaged); err == nil {
			t.Errorf("%x was taken", damaged)
		}
	}
}

func TestTheManualNamesEachRule(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/guard.md")
	if err != nil {
		t.Fatal(err)
	}
	for rule := range guard.Rules {
		if !bytes.Contains(manual, []byte("`"+rule+"`")) {
			t.Errorf("docs/guard.md has no rule %s", rule)
		}
	}
}
