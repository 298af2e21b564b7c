package host

import (
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/facts"
	"github.com/npchost/npchost/host/internal/space"
)

// This file lets a player work doors by interacting.

const keysFact = "keys"

// keyringOf returns the keys in a player's fact, or else in the world's. With no such list it is empty.
func (s stage) keyringOf(player *bodies.Body) space.Keyring {
	w := s.world
	keys := w.facts.Of(player.Slot).Find(keysFact).Value
	if keys.IsNil() {
		keys = w.facts.Of(facts.World).Find(keysFact).Value
	}
	isList := keys.Kind() == abi.ListKind || keys.Kind() == abi.TableKind && keys.Len() == 0 // Lua's {} is a table
	if !isList {
		return space.Keyring{}
	}
	ring := space.Keyring{OpensDoors: true}
	for i := range keys.Len() {
		ring.Keys = append(ring.Keys, diag.Fold(keys.Index(i).Text()))
	}
	slices.Sort(ring.Keys)
	return ring
}

// doorNear returns the nearest door in reach of a player who works doors. With none its distance is infinite.
func (s stage) doorNear(player *bodies.Body) (*space.Door, float64) {
	if s.keyringOf(player).IsEmpty() {
		return nil, math.Inf(1)
	}
	return s.world.space.DoorAtHand(s.world.bodies.Agent(player.Slot).Position, player.Height, reach)
}

func (s stage) tryDoor(player *bodies.Body, door *space.Door) {
	if s.keyringOf(player).Opens(door) {
		s.world.setDoor(door, !door.Open)
	} else {
		s.world.trace.add(EventLocked, player).Name = door.ID
	}
}

// DoorAtHand returns the id of the door that an [Interact] of a player's would try, or "", and
// whether the player lacks its key.
func (w *World) DoorAtHand(player string) (id string, isLocked bool) {
	b, err := w.bodies.FindPlayer(player)
	s := stage{w}
	if err != nil || s.keyringOf(b).IsEmpty() {
		return "", false
	}
	if _, door := s.atHand(b); door != nil {
		return door.ID, !s.keyringOf(b).Opens(door)
	}
	return "", false
}

// Keys returns the keys with which a player opens doors, folded to lower case and sorted.
func (w *World) Keys(player string) []string {
	b, err := w.bodies.FindPlayer(player)
	if err != nil {
		return nil
	}
	return stage{w}.keyringOf(b).Keys
}
