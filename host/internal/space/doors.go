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
	Key                         string // folded
	Obstacle                    bool
	// Ajar means that it is not Open, but has been opened for some who pass.
	Ajar bool
}

// LooksOpen reports whether a door is open or ajar.
func (d *Door) LooksOpen() bool { return d.Open || d.Ajar }

// blocks reports whether a door closes the terrain's ground, as one that is ajar does.
func (d *Door) blocks() bool { return !d.Open && !d.Passable }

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
	s.doorways.isStale = s.doorways.isStale || !d.Obstacle
	if !d.Open {
		s.shut(&d)
	}
	if d.Ajar {
		s.SetAjar(&d)
	}
	return nil
}

// Door returns the door with an id in any letter case, or nil. It is good until one is added or removed.
func (s *Space) Door(id string) *Door {
	if index, found := s.doorIndex[diag.Fold(id)]; found {
		return &s.doors[index]
	}
	return nil
}

func (s *Space) indexOf(d *Door) int32 { return int32(s.doorIndex[diag.Fold(d.ID)]) }

// FindDoor is [Space.Door] with an error that suggests an id.
func (s *Space) FindDoor(id string) (*Door, error) {
	index, err := s.findDoor(id)
	if err != nil {
		return nil, err
	}
	return &s.doors[index], nil
}

// SetDoor opens or closes a door for good.
func (s *Space) SetDoor(door *Door, open bool) {
	wasAjar := door.Ajar
	s.endAjar(door)
	switch {
	case open && !door.Open:
		s.unshut(door)
	case !open && door.Open:
		s.shut(door)
	case wasAjar: // those who are in it have to make way
		s.open(door.area(), door)
		s.close(door.area(), door)
	}
	door.Open = open
}

// RemoveDoor takes a door away, and returns it.
func (s *Space) RemoveDoor(id string) (Door, error) {
	index, err := s.findDoor(id)
	if err != nil {
		return Door{}, err
	}
	door := s.doors[index]
	s.endAjar(&s.doors[index])
	if !door.Open {
		s.unshut(&door)
	}
	s.doorways.isStale = true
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
	return d.blocks() && s.Covers(d.area(), p)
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
		s.close(d.area(), d)
	}
}

func (s *Space) unshut(d *Door) {
	s.RemoveScreen(d.screen())
	if !d.Passable {
		s.open(d.area(), d)
		s.openings = append(s.openings, d.area())
	}
}
