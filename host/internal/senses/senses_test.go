package senses

import (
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
)

func TestChangesBecomeEvents(t *testing.T) {
	table := bodies.NewTable()
	s := New(table, spacetest.Grid(t, "............ ....#....... ............"), workers.New(1))
	npc := table.Add(bodies.Body{Name: "npc"}, crowd.Agent{Position: geom.XZ(2.5, 1.5), Radius: 0.35})
	hero := table.Add(bodies.Body{Name: "hero", Player: true, Traits: bodies.Traits{Height: 1}}, crowd.Agent{Radius: 0.35})
	s.Set(npc.Slot, State{Gaze: Gaze{Range: 6, FOV: 90, EyeHeight: 1.5}})
	s.Watch(npc.Slot, "close", abi.Watch{Radius: 1.2, Release: 1.6}, 0)
	sense := func(at geom.Vec3, want ...string) {
		t.Helper()
		table.Agent(hero.Slot).Position = at
		var got []string
		for _, change := range s.Sense()[0].Changes {
			var event abi.Event
			change.Fill(&event)
			got = append(got, strings.Join(strings.Fields(fmt.Sprintln(event.Kind, event.Name, event.Reason)), " "))
		}
		if !slices.Equal(got, want) {
			t.Errorf("at %v: %q, want %q", at, got, want)
		}
	}
	sense(geom.XZ(11.5, 0.5))
	sense(geom.XZ(3.5, 1.5), "seen", "near close")
	sense(geom.XZ(3.1, 1.5), "signal contact")
	sense(geom.XZ(1, 1.5), "lost angle")
	sense(geom.XZ(3.9, 1.5), "seen")
	s.Suspend(npc.Slot, true)
	sense(geom.XZ(5.5, 1.5))
	if at, _ := s.Locate(npc.Slot, hero.ID); at.X != 3.9 {
		t.Errorf("while suspended it has the hero at %v", at)
	}
	s.Suspend(npc.Slot, false)
	sense(geom.XZ(5.5, 1.5), "lost hidden", "far close")
}

func TestANoiseGoesRoundAWallAndNotToItsMaker(t *testing.T) {
	table := bodies.NewTable()
	s := New(table, spacetest.Grid(t, "##### #.#.# #.#.# #...# #####"), workers.New(1))
	maker := table.Add(bodies.Body{Name: "maker"}, crowd.Agent{Position: geom.XZ(1.5, 1.5)})
	other := table.Add(bodies.Body{Name: "other"}, crowd.Agent{Position: geom.XZ(3.5, 1.5)})
	if got := s.Hear(nil, geom.XZ(1.5, 1.5), 3, maker.ID); len(got) > 0 {
		t.Errorf("through the wall: %v", got)
	}
	if got := s.Hear(nil, geom.XZ(1.5, 1.5), 7, maker.ID); len(got) != 1 || got[0].Slot != other.Slot || got[0].Travelled < 4 {
		t.Errorf("round the wall: %v", got)
	}
}
