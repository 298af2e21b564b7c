package host

import (
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/perceptcore"
)

const maxDoors = 65536

func (d Door) area() geom.Rect { return geom.Rect{From: d.From, To: d.To} }

func (d Door) blocker() perceptcore.Blocker {
	return perceptcore.Blocker{
		Area:       d.area(),
		Cover:      coverOf(!d.Transparent, d.Cover),
		StopsSound: !d.Passable && d.Cover == 0,
	}
}

func (d Door) apply(w *World) error {
	err := d.Validate()
	switch _, taken := w.doorIndex[diag.Fold(d.ID)]; {
	case taken:
		err = &FieldError{"id", "it is taken"}
	case len(w.doors) >= maxDoors:
		err = fmt.Errorf("the limit is %d doors and obstacles", maxDoors)
	}
	if err != nil {
		return about("door", d.ID, err)
	}
	d.Cover = plainZero(d.Cover)
	w.doorIndex[diag.Fold(d.ID)] = len(w.doors)
	w.doors = append(w.doors, d)
	if !d.Open {
		w.shut(d)
	}
	w.recordDoor(d)
	return nil
}

func (s SetDoor) apply(w *World) error {
	index, err := w.findDoor(s.ID)
	if err != nil || w.doors[index].Open == s.Open {
		return err
	}
	door := &w.doors[index]
	if door.Open = s.Open; s.Open {
		w.unshut(*door)
	} else {
		w.shut(*door)
	}
	w.recordDoor(*door)
	return nil
}

func (r RemoveDoor) apply(w *World) error {
	index, err := w.findDoor(r.ID)
	if err != nil {
		return err
	}
	door := w.doors[index]
	if !door.Open {
		w.unshut(door)
	}
	delete(w.doorIndex, diag.Fold(door.ID))
	w.doors = slices.Delete(w.doors, index, index+1)
	for ; index < len(w.doors); index++ {
		w.doorIndex[diag.Fold(w.doors[index].ID)] = index
	}
	event := w.record(EventDoor, nil)
	event.Name, event.State = door.ID, "removed"
	return nil
}

func (w *World) findDoor(id string) (int, error) {
	if index, found := w.doorIndex[diag.Fold(id)]; found {
		return index, nil
	}
	ids := make([]string, len(w.doors))
	for i, door := range w.doors {
		ids[i] = door.ID
	}
	return 0, fmt.Errorf("there is no door %.128q%s", id, diag.DidYouMean(id, ids))
}

func (w *World) recordDoor(d Door) {
	event := w.record(EventDoor, nil)
	event.Name, event.State = d.ID, "closed"
	if d.Open {
		event.State = "open"
	}
}

func (w *World) shut(d Door) {
	w.sight.Add(d.blocker())
	if !d.Passable {
		w.block(d.area(), true)
	}
}

func (w *World) unshut(d Door) {
	w.sight.Remove(d.blocker())
	if !d.Passable {
		w.grid.Unblock(d.area())
	}
}
