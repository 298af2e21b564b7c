package space_test

import (
	"fmt"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/space"
	"github.com/npchost/npchost/host/internal/space/spacetest"
	"github.com/npchost/npchost/navcore/crowd"
)

const twoRooms = "###### #.#..# #....# #.#..# ######"

func TestAShutDoorStopsBodiesSightAndSound(t *testing.T) {
	s, walker := space.New(spacetest.Grid(t, twoRooms), bodies.NewTable()), space.NewWalker(0.35, space.UsualHeadroom)
	s.Admit(&walker)
	west, east, up := geom.XZ(1.5, 2.5), geom.XZ(4.5, 2.5), geom.Vec3{Y: 1}
	passes := func() [4]bool {
		s.SpreadSound(west, 9)
		_, heard := s.SoundDistance(east)
		return [4]bool{s.Reachable(west, east, &walker), s.CanWalkStraight(west, east, &walker), !s.Ray(west.Add(up), east.Add(up)).Blocked, heard}
	}
	if err := s.AddDoor(space.Door{ID: "Gate", From: geom.XZ(2, 2), To: geom.XZ(3, 3)}); err != nil || passes() != [4]bool{} {
		t.Errorf("shut: %v, %v", passes(), err)
	}
	closures := s.TakeClosures(nil)
	if _, cut := closures.Near(west, east); !cut || len(s.TakeClosures(nil)) > 0 {
		t.Error("the closing is not reported exactly once")
	}
	if s.SetDoor(s.Door("gate"), true); passes() != [4]bool{true, true, true, true} {
		t.Errorf("open: %v", passes())
	}
}

func TestAWorldHasALimitedNumberOfWalkerClasses(t *testing.T) {
	table := bodies.NewTable()
	s := space.New(spacetest.Grid(t, twoRooms), table)
	for i := range 1000 {
		ring := space.Keyring{OpensDoors: true, Keys: []string{fmt.Sprint(i)}}
		walker := space.Walker{Radius: 3 + float64(i%space.MaxClasses)/2 - float64(i)/4000}.With(ring)
		if err := s.CheckWalker(walker); err != nil {
			t.Fatalf("keys, or sizes within half a cell, make classes: %v", err)
		}
		s.Enter(table.Add(bodies.Body{Name: fmt.Sprint(i)}, crowd.Agent{}).Slot, walker)
	}
	oneMore := space.Walker{Radius: 40}
	if s.CheckWalker(oneMore) == nil {
		t.Error("one class too many is accepted")
	}
	for slot := bodies.Slot(0); slot < 1000; slot += space.MaxClasses {
		s.Leave(slot)
	}
	if err := s.CheckWalker(oneMore); err != nil {
		t.Errorf("a class that nobody has still counts: %v", err)
	}
}
