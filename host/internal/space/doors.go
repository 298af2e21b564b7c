package space

import (
	"fmt"
	"math"
	"slices"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/perceptcore"
)

// MaxDoors is how many doors and obstacles a world may have.
const MaxDoors = 65536

// Door has the fields of host.Door.
type Door struct {
	ID                          string
	From, To                    geom.Vec3
	Open, Transparent, Passable bool
	Cover                       float64
}

// CoverOf returns the height up to which something hides what is behind it.
func CoverOf(opaque bool, cover float64) float64 {
	if opaque && cover == 0 {
		return math.Inf(1)
	}
	return cover
}

func (d *Door) area() geom.Rect { return geom.Rect{From: d.From, To: d.To} }

func (d *Door) screen() perceptcore.Blocker {
	return perceptcore.Blocker{Area: d.area(), Cover: CoverOf(!d.Transparent, d.Cover), StopsSound: !d.Passable && d.Cover == 0}
}

// Doors returns the doors in the order added. Do not change them.
func (s *Space) Doors() []Door { return s.doors }

// HasDoor reports whether an id is taken, in any letter case.
func (s *Space) HasDoor(id string) bool {
	_, taken := s.doorIndex[diag.Fold(id)]
	return taken
}

// AddDoor adds a valid door whose id is free.
func (s *Space) AddDoor(d Door) error {
	if len(s.doors) >= MaxDoors {
		return fmt.Errorf("the limit is %d doors and obstacles", MaxDoors)
	}
	s.doorIndex[diag.Fold(d.ID)] = len(s.doors)
	s.doors = append(s.doors, d)
	if !d.Open {
		s.shut(&d)
	}
	return nil
}

// SetDoor opens or closes a door, and returns it if that changed it.
func (s *Space) SetDoor(id string, open bool) (*Door, error) {
	index, err := s.findDoor(id)
	if err != nil || s.doors[index].Open == open {
		return nil, err
	}
	door := &s.doors[index]
	door.Open = open
	if open {
		s.unshut(door)
	} else {
		s.shut(door)
	}
	return door, nil
}

// RemoveDoor takes a door away, and returns it.
func (s *Space) RemoveDoor(id string) (Door, error) {
	index, err := s.findDoor(id)
	if err != nil {
		return Door{}, err
	}
	door := s.doors[index]
	if !door.Open {
		s.unshut(&door)
	}
	delete(s.doorIndex, diag.Fold(door.ID))
	s.doors = slices.Delete(s.doors, index, index+1)
	for ; index < len(s.doors); index++ {
		s.doorIndex[diag.Fold(s.doors[index].ID)] = index
	}
	return door, nil
}

// IsUnderDoor reports whether a closed door blocks a point.
func (s *Space) IsUnderDoor(p geom.Vec3) bool {
	return slices.ContainsFunc(s.doors, func(d Door) bool { return s.isUnder(&d, p) })
}

func (s *Space) isUnder(d *Door, p geom.Vec3) bool {
	return !d.Open && !d.Passable && s.Covers(d.area(), p)
}

func (s *Space) findDoor(id string) (int, error) {
	if index, found := s.doorIndex[diag.Fold(id)]; found {
		return index, nil
	}
	ids := make([]string, len(s.doors))
	for i, door := range s.doors {
		ids[i] = door.ID
	}
	return 0, fmt.Errorf("there is no door %.128q%s", id, diag.DidYouMean(id, ids))
}

func (s *Space) shut(d *Door) {
	s.AddScreen(d.screen())
	if !d.Passable {
		s.close(d.area(), true)
	}
}

func (s *Space) unshut(d *Door) {
	s.RemoveScreen(d.screen())
	if !d.Passable {
		s.open(d.area())
		s.openings = append(s.openings, d.area())
	}
}
