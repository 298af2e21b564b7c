package senses

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/space/spacetest"
	"github.com/npchost/npchost/host/internal/workers"
	"github.com/npchost/npchost/navcore/crowd"
	"github.com/npchost/npchost/perceptcore"
)

// A crowd in which few move is sensed twice: by senses that remember what they can, and by
// ones that start from the saved state on each tick. Both are held to a look at everyone.
func TestShortCutsChangeNoPerceptAndNoCharge(t *testing.T) {
	const side, count = 24, 330
	for seed := range uint64(4) {
		random := geom.NewRand(seed, "")
		spot := func() geom.Vec3 { return geom.XZ(random.Between(0, side), random.Between(0, side)) }
		pick := func(n int) int { return int(random.Between(0, float64(n))) }
		terrain := spacetest.Grid(t, strings.Repeat(strings.Repeat(".", side)+" ", side))
		table := bodies.NewTable()
		kept, fresh := New(table, terrain, workers.New(1)), New(table, terrain, workers.New(1))
		table.Add(bodies.Body{Name: "hero", Player: true, Traits: bodies.Traits{Height: 1}}, crowd.Agent{Position: spot()})
		for i := range count {
			traits := bodies.Traits{Height: 1, Tags: []string{[]string{"red", "red", "red", "red", "red", "blue"}[i%6]}}
			b := table.Add(bodies.Body{Name: fmt.Sprint(i), Traits: traits}, crowd.Agent{Position: spot(), Facing: random.Between(0, 360)})
			state := State{Gaze: Gaze{Range: random.Between(1, 30), FOV: random.Between(1, 400), EyeHeight: 1.5}}
			if i < 60 {
				state.Notices = [][]string{{"red"}, {"blue"}, {"blue", "red"}, nil}[i%4]
			}
			if kept.Set(b.Slot, state); i < 30 {
				watch := abi.Watch{Radius: random.Between(0, 9), Fixed: i%3 == 0, At: spot(), Tag: []string{"", "red", "blue"}[pick(3)]}
				kept.Watch(b.Slot, "w", watch, 0)
			}
		}
		spared := 0
		for tick := range 40 {
			switch agent := table.Agent(bodies.Slot(pick(count))); tick % 8 {
			case 0:
				terrain.AddScreen(perceptcore.Blocker{Area: geom.Rect{From: agent.Position, To: agent.Position.Add(geom.XZ(0.1, 3))}, Cover: 9})
			case 3:
				table.Agent(0).Position = spot()
			case 4:
				table.Agent(bodies.Slot(pick(60))).Facing += 30
			case 5, 6:
				agent.Position = spot()
			}
			for slot := bodies.Slot(1); slot <= count; slot++ {
				fresh.Set(slot, *kept.Of(slot))
			}
			got, want := kept.Sense()[0], fresh.Sense()[0]
			if !slices.EqualFunc(got.Changes, want.Changes, isSameEvent) || !slices.Equal(got.Charges, want.Charges) {
				t.Fatalf("seed %d, tick %d: the changes or the charges differ", seed, tick)
			}
			for slot := bodies.Slot(1); slot <= 60; slot++ {
				if o := kept.sensors[slot].outlook; o != nil && o.round == kept.round {
					spared++
				}
				var ids []abi.EntityID
				for _, p := range pastPlayers(kept.Of(slot).Percepts) {
					ids = append(ids, p.ID)
				}
				if want := sensedByALookAtEveryone(kept, slot); !slices.Equal(ids, want) {
					t.Fatalf("seed %d, tick %d, slot %d: %v, want %v", seed, tick, slot, ids, want)
				}
			}
		}
		if spared < 500 {
			t.Errorf("seed %d: only %d looks were settled", seed, spared)
		}
	}
}

func sensedByALookAtEveryone(s *Senses, slot bodies.Slot) (ids []abi.EntityID) {
	state, agent := s.Of(slot), s.bodies.Agent(slot)
	var sensed []*bodies.Body
	for b := range s.bodies.All() {
		noticed := slices.ContainsFunc(state.Notices, b.HasTag)
		isSensed := noticed && s.terrain.Look(state.Gaze.from(agent), s.Shape(b)) == perceptcore.Visible
		for _, watch := range state.Watches {
			center := agent.Position
			if watch.Fixed {
				center = watch.At
			}
			isSensed = isSensed || (watch.Tag == "" && noticed || b.HasTag(watch.Tag)) && center.Distance(s.Shape(b).At) <= watch.Radius
		}
		if isSensed && !b.Player && b.Slot != slot {
			sensed = append(sensed, b)
		}
	}
	slices.SortStableFunc(sensed, func(a, b *bodies.Body) int {
		return cmp.Compare(agent.Position.Distance(s.Shape(a).At), agent.Position.Distance(s.Shape(b).At))
	})
	for _, b := range sensed[:min(len(sensed), abi.MaxResults)] {
		ids = append(ids, b.ID)
	}
	slices.Sort(ids)
	return ids
}

func isSameEvent(a, b Change) bool {
	var first, second abi.Event
	a.Fill(&first)
	b.Fill(&second)
	return a.Slot == b.Slot && first == second
}
