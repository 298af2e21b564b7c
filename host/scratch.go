package host

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/workers"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/crowd"
	"github.com/npchost/npchost/perceptcore"
)

// scratch is what a world keeps only to make ticks fast and free of allocation.
// None of it is saved, so none of it may change a result.
type scratch struct {
	pool  *workers.Pool
	hands []hand
	parts []part
	// The jobs are bound once, because binding a method allocates.
	senseJob, planJob, poseJob, moveJob func(worker, part int)

	targets    targets
	neighbours neighbours
	goals      goalIndex
	// bodies indexes where everyone is, if bodiesTick is this tick.
	bodies     perceptcore.Index
	bodiesTick int
	points     []geom.Vec3 // by slot

	notes       []note
	noises      []Noise
	mailRound   int
	letters     []abi.Event
	deliveries  []delivery
	firstParcel uint32       // among letters
	senders     []*behaviour // of each parcel
	sound       perceptcore.Sound
	call        call
	finder      *navcore.Finder
	busyLanes   []*lane
	closures    []closure
}

// trimmed empties a buffer for the next tick. One that a burst has left huge, as when
// all NPCs start at once, is given back.
func trimmed[T any](buffer []T) []T {
	const huge = 4096
	if cap(buffer) > huge && len(buffer) < cap(buffer)/64 {
		return nil
	}
	return buffer[:0]
}

// hand is one worker's own scratch.
type hand struct {
	found, near []int32
	fetched     uint32 // keeps the reads of fetchAlert from being optimised away
	percepts    []percept
	neighbours  []crowd.Neighbour
	_           [64]byte // keeps workers off each other's cache lines
}

// partSize is how many entities a worker takes at once.
const partSize = 512

// part collects what a phase found among a run of entities. Reading the parts in
// order gives the same result whichever worker took each.
type part struct {
	letters  []letter
	woken    []int32
	charges  []charge
	attended []attention
	lists    []int32 // see neighbours
	strayed  bool
	_        [64]byte
}

// runParts calls job for each run of partSize entities.
func (w *World) runParts(job func(worker, part int)) []part {
	count := (len(w.entities) + partSize - 1) / partSize
	for len(w.parts) < count {
		w.parts = append(w.parts, part{})
	}
	w.pool.Run(count, job)
	return w.parts[:count]
}

func (w *World) slotsOf(part int) (first, end int) {
	return part * partSize, min((part+1)*partSize, len(w.entities))
}

// fetchAlert reads a little of each alert NPC in a run of slots, to bring it into the
// cache. In a loop this tight the misses overlap, where the real work meets them one by one.
func (w *World) fetchAlert(first, end int, h *hand) {
	alert := h.found[:0]
	for slot := first; slot < end; slot++ {
		if w.pulses[slot].alert {
			alert = append(alert, int32(slot))
		}
	}
	var sum uint32
	for _, slot := range alert {
		e := w.entities[slot]
		sum += uint32(e.id) + e.room.percepts[0].inside + uint32(len(e.room.watches[0].Tag)+len(e.room.mind.watches)) + e.room.watches[0].bit
	}
	h.found, h.fetched = alert, sum
}

// within returns the slots of the bodies near a point, good until the next call, and the
// work of passing over the others.
// It is for the phases between the inputs and moving, when nobody moves.
func (w *World) within(center geom.Vec3, radius float64) (slots []int32, work int) {
	if w.bodiesTick != w.tick {
		w.points = w.points[:0]
		for i := range w.agents {
			w.points = append(w.points, w.agents[i].Position)
		}
		w.bodies.Build(w.points, defaultSightRange)
		w.bodiesTick = w.tick
	}
	h := &w.hands[0]
	h.found, work = w.bodies.Search(h.found[:0], center, radius)
	return h.found, scanWork(work)
}
