package host

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/internal/actions"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/prices"
	"github.com/npchost/npchost/host/internal/space"
)

// This file joins doors to the actions that open and close them.

const doorAction = "door"

func (n NPC) keyring() space.Keyring {
	return space.Keyring{OpensDoors: orDefault(n.OpensDoors, false), Keys: bodies.FoldAll(n.Keys)}
}

// withDefaults fills in what a description leaves to its behaviour. One that cannot be found is refused later.
func (w *World) withDefaults(n NPC) NPC {
	if n.OpensDoors != nil {
		return n
	}
	manifest := w.Manifest(n.Behaviour)
	if manifest == nil {
		if plugin, err := w.library.Plugin(n.Behaviour); err == nil && plugin != nil {
			manifest = plugin.Manifest()
		}
	}
	if manifest != nil {
		n.OpensDoors = new(manifest.OpensDoors)
	}
	return n
}

func doorOrder(id string, open bool) actions.Order {
	data := abi.Table(map[string]abi.Value{"id": abi.String(id), "open": abi.Bool(open)})
	return actions.Order{Name: doorAction, Job: actions.Door, Seconds: defaultActionSeconds, Data: data}
}

func (c *call) SetDoor(id string, open bool) {
	order := c.add(setDoor, "set_door", prices.Footprint, checkName("id", id))
	order.name, order.open = id, open
}

// workDoor starts a script's action on a door. One that is not allowed fails on the next tick.
func (c *call) workDoor(id string, open bool) {
	door := c.space.Door(id)
	if door != nil {
		id = door.ID
	}
	order := doorOrder(id, open)
	if door == nil || !c.space.CanWork(door, c.agent().Position, c.space.Walker(c.slot)) {
		order.Job, order.Seconds = actions.Refusal, 0
	}
	c.mail.Box(c.slot).DropActed()
	c.actions.Start(c.slot, order)
}

// endDoorAction does what the action was for, and returns its outcome.
func (s actionStage) endDoorAction(slot bodies.Slot, action *actions.Action, outcome actions.Outcome) actions.Outcome {
	door, open := s.space.Door(action.Data.Get("id").Text()), action.Data.Get("open").Bool()
	mayWork := door != nil && s.space.Walker(slot).Keyring().Opens(door)
	switch {
	case outcome == actions.Failed && action.IsForRoute:
		s.motion.FailDoor(slot)
	case outcome != actions.Done:
	case !mayWork:
		return actions.Failed
	case !action.IsForRoute && (open || !door.Ajar): // one that is ajar will close by itself
		s.setDoor(door, open)
	case action.IsForRoute && !door.Open && !door.Ajar && !door.Passable:
		s.space.SetAjar(door)
		s.trace.door(door.ID, true)
	}
	return outcome
}

func (p *parts) setDoor(door *space.Door, open bool) {
	if door.LooksOpen() != open {
		p.trace.door(door.ID, open)
	}
	p.space.SetDoor(door, open)
}

func (s actionStage) Reached(slot bodies.Slot, door *space.Door) {
	// A script that is working a door itself is left to finish.
	if now := s.actions.Current(slot); now == nil || now.Job != actions.Door {
		s.actions.StartForRoute(slot, doorOrder(door.ID, true))
	}
}

func (s actionStage) Opening(slot bodies.Slot) string {
	if now := s.actions.ForRoute(slot); now != nil && now.Job == actions.Door {
		return now.Data.Get("id").Text()
	}
	return ""
}

func (s actionStage) TurnedAway(slot bodies.Slot) { s.actions.EndForRoute(slot, actions.Cancelled) }

func (s actionStage) Shut(door *space.Door) { s.trace.door(door.ID, false) }

// withLock gives a door from a save of format 1, which knew no keys or obstacles, those of the config.
func (r *restoration) withLock(door space.Door) space.Door {
	if r.state.Game != nil {
		return door
	}
	if i := slices.IndexFunc(r.config.Doors, func(d Door) bool { return d.ID == door.ID }); i >= 0 {
		door.Key, door.Obstacle = diag.Fold(r.config.Doors[i].Key), r.config.Doors[i].Obstacle
	}
	return door
}
