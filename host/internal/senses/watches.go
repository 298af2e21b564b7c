package senses

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/internal/bodies"
)

// MaxWatches is how many watches the bits of [Percept.Inside] can tell apart.
const MaxWatches = 32

// Watch is one of an NPC's watches.
type Watch struct {
	abi.Watch
	Name string
	Bit  uint32 // its mark in a percept
	// since is the tick on which it started. It matters only on that tick.
	since int
}

func (n *sensor) watchIndex(name string) int {
	for i := range n.Watches {
		if n.Watches[i].Name == name {
			return i
		}
	}
	return -1
}

// Watch starts a watch. One that replaces another keeps who is inside it.
func (s *Senses) Watch(slot bodies.Slot, name string, options abi.Watch, tick int) {
	n := s.own(slot)
	options.Release, options.Tag = max(options.Release, options.Radius), diag.Fold(options.Tag)
	s.countWatch(options.Tag, 1)
	if index := n.watchIndex(name); index >= 0 {
		s.countWatch(n.Watches[index].Tag, -1)
		n.Watches[index].Watch = options
	} else {
		var taken uint32
		for i := range n.Watches {
			taken |= n.Watches[i].Bit
		}
		n.Watches = append(n.Watches, Watch{Watch: options, Name: name, Bit: ^taken & (taken + 1), since: tick})
	}
	s.summarise(slot)
}

// Unwatch ends a watch, with no event.
func (s *Senses) Unwatch(slot bodies.Slot, name string) {
	s.dropWatches(slot, func(w *Watch) bool { return w.Name == name })
}

// LeaveState ends the watches that do not outlive a state.
func (s *Senses) LeaveState(slot bodies.Slot) {
	s.dropWatches(slot, func(w *Watch) bool { return !w.Outlive })
}

// StillWatches reports whether the watch that sensed an event on a tick is still there.
func (s *Senses) StillWatches(slot bodies.Slot, name string, tick int) bool {
	n := s.sensors[slot]
	index := n.watchIndex(name)
	return index >= 0 && n.Watches[index].since < tick
}

func (s *Senses) dropWatches(slot bodies.Slot, ends func(*Watch) bool) {
	n := s.sensors[slot]
	for index := len(n.Watches) - 1; index >= 0; index-- {
		if watch := &n.Watches[index]; ends(watch) {
			s.countWatch(watch.Tag, -1)
			for i := range n.Percepts {
				n.Percepts[i].Inside &^= watch.Bit
			}
			n.Watches = slices.Delete(n.Watches, index, index+1)
		}
	}
	s.summarise(slot)
}
