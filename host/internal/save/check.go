package save

import (
	"errors"
	"fmt"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/motion"
)

// check refuses fields that are each in range and do not fit together. It serves every format.
func (w *World) check() error {
	if w.Rate == 0 {
		return errors.New("the tick rate is 0")
	}
	for i := 1; i < len(w.Behaviours); i++ {
		if w.Behaviours[i].Name <= w.Behaviours[i-1].Name {
			return errors.New("the behaviours are out of order")
		}
	}
	names := make(map[string]bool, len(w.Entities))
	var lastID abi.EntityID
	for i := range w.Entities {
		e := &w.Entities[i]
		name := diag.Fold(e.Name)
		if e.ID <= lastID || e.ID > w.LastID || name == "" || names[name] {
			return fmt.Errorf("%q has a wrong id or name", e.Name)
		}
		lastID, names[name] = e.ID, true
		if e.Mind != nil && e.Mind.Behaviour >= len(w.Behaviours) {
			return fmt.Errorf("%q has no behaviour", e.Name)
		}
	}
	for i := range w.Sleepers {
		if life := &w.Sleepers[i]; life.Mind == nil || life.Name == "" || life.ID == 0 || life.ID > w.LastID || life.Since > w.Tick {
			return fmt.Errorf("%q cannot be asleep", life.Name)
		}
	}
	for i := range w.count() {
		e := w.entity(i)
		if !e.isSound() {
			return fmt.Errorf("the parts of %q do not fit together", e.Name)
		}
		if e.Placing != nil && e.Placing.Tick > w.Tick+1 {
			return fmt.Errorf("%q was placed after the save", e.Name)
		}
		e.Tags, e.Senses.Notices = bodies.FoldAll(e.Tags), bodies.FoldAll(e.Senses.Notices)
	}
	return nil
}

func (e *Entity) isSound() bool {
	isPlayer := e.Mind == nil
	switch {
	case isPlayer && (e.Move.Kind == motion.Follow || e.Avoids || e.Solid), !isPlayer && e.Script != nil, e.Agent.TurnRate == 0:
		return false
	case e.Turn.Kind == motion.ByAngle && e.Turn.Ticks == 0, e.Ending.Pending && e.Ending.Kind < abi.Arrived:
		return false
	case e.Move.Planner != 0 && e.Move.Kind != motion.Walk && e.Move.Kind != motion.Follow, e.Move.Look != nil && e.Move.Kind == motion.NoMove:
		return false
	}
	switch gait := e.Gait; e.Move.Kind {
	case motion.Walk:
		return e.Agent.Speed > 0 && (gait == motion.Resting || gait == motion.Walking)
	case motion.Follow:
		return e.Agent.Speed > 0 && (gait == motion.Resting || gait == motion.Following || gait == motion.Trailing)
	case motion.Glide:
		return e.Move.Ticks > 0 && (gait == motion.Resting || gait == motion.Gliding)
	}
	return e.Gait == motion.Resting || e.Gait == motion.Turning || e.Gait == motion.Aside && !isPlayer
}
