package viewer

import (
	"iter"
	"slices"
	"unsafe"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

const (
	samplesPerSecond = 10
	// maxSaveSeconds is the longest that thinning lets a seek simulate for.
	maxSaveSeconds = 8
	// inputBytes and reloadBytes are rough weights of what has no size of its own.
	inputBytes  = 96
	reloadBytes = 256 << 10
)

// history is the past of a run, within a budget of bytes.
type history struct {
	// start is the tick of the first moment, which always has a checkpoint.
	start   int
	moments []moment
	cast    cast
	// rate and saveEvery are in ticks.
	rate, saveEvery int
	// bytes is the weight of the moments, and savedBytes that of their saves alone.
	bytes, savedBytes, budget int
}

// moment is one tick: what went in, and what is kept of what came out.
type moment struct {
	// applied holds the lists of inputs that a recorded game gave before the tick.
	applied [][]host.Input
	reload  *scene.Scene
	inputs  []host.Input
	// tunings is how many of the inputs, from the first, came from the user's tunings.
	tunings int
	// simulated is false for a tick that is so far known only from a recording.
	simulated bool
	// shown holds the events that the map draws.
	shown      []host.Event
	sample     sample
	checkpoint checkpoint
}

// checkpoint can make a world again. With no save it is the scene's start, and with no
// scene it is nothing.
type checkpoint struct {
	scene *scene.Scene
	save  []byte
	// isLoaded means that the save is the user's, which may be older than the scene.
	isLoaded bool
	// err says why there is no save, for a history that had to start here all the same.
	err error
}

// sample is where everyone was on a tick.
type sample struct {
	tick   int
	places []place
}

type place struct {
	who             int32 // in the cast
	x, y, z, facing float32
}

func (p place) position() geom.Vec3 {
	return geom.Vec3{X: float64(p.x), Y: float64(p.y), Z: float64(p.z)}
}

func newHistory(start, rate int, first checkpoint, budget int) *history {
	h := &history{start: start, rate: rate, saveEvery: rate, budget: budget}
	h.add(moment{})
	h.setCheckpoint(start, first)
	return h
}

func (h *history) end() int            { return h.start + len(h.moments) - 1 }
func (h *history) at(tick int) *moment { return &h.moments[tick-h.start] }

func (h *history) seconds(tick int) float64 { return float64(tick) / float64(h.rate) }

func (h *history) add(m moment) {
	h.moments = append(h.moments, m)
	h.weigh(&m, 1)
}

// weigh adds a moment to the totals, or with -1 takes it from them.
func (h *history) weigh(m *moment, sign int) {
	bytes := int(unsafe.Sizeof(*m)) + len(m.inputs)*inputBytes + len(m.sample.places)*int(unsafe.Sizeof(place{}))
	for i := range m.shown {
		bytes += int(unsafe.Sizeof(m.shown[i])) + len(m.shown[i].Text)
	}
	if m.reload != nil {
		bytes += reloadBytes
	}
	h.bytes += sign * (bytes + len(m.checkpoint.save))
	h.savedBytes += sign * len(m.checkpoint.save)
}

// change edits a moment, and keeps the totals right.
func (h *history) change(tick int, edit func(*moment)) {
	m := h.at(tick)
	h.weigh(m, -1)
	edit(m)
	h.weigh(m, 1)
}

func (h *history) size() int { return h.bytes + h.cast.bytes() }

func (h *history) wantsCheckpoint(tick int) bool {
	return tick%h.saveEvery == 0 && h.at(tick).checkpoint.scene == nil && h.savedBytes <= h.budget
}

func (h *history) setCheckpoint(tick int, c checkpoint) {
	h.change(tick, func(m *moment) { m.checkpoint = c })
	for h.savedBytes > h.budget/2 && h.saveEvery < maxSaveSeconds*h.rate {
		h.saveEvery *= 2
		for t := h.start + 1; t <= h.end(); t++ {
			if t%h.saveEvery != 0 && t != tick && h.at(t).checkpoint.scene != nil {
				h.change(t, func(m *moment) { m.checkpoint = checkpoint{} })
			}
		}
	}
}

// checkpointFor returns the latest checkpoint that is not after a tick.
func (h *history) checkpointFor(tick int) (at int, _ checkpoint) {
	for h.at(tick).checkpoint.scene == nil {
		tick--
	}
	return tick, h.at(tick).checkpoint
}

func (h *history) wantsSample(tick int) bool { return (tick-1)%max(h.rate/samplesPerSecond, 1) == 0 }

func (h *history) setSample(tick int, bodies iter.Seq[host.Body]) {
	places := make([]place, 0, len(h.cast.roles))
	for b := range bodies {
		places = append(places, place{h.cast.index(b.Name), float32(b.Position.X), float32(b.Position.Y), float32(b.Position.Z), float32(b.Facing)})
	}
	h.change(tick, func(m *moment) { m.sample = sample{tick, slices.Clip(places)} })
}

func (h *history) setEvents(tick int, events []host.Event) {
	var shown []host.Event
	for _, event := range events {
		switch event.Kind {
		case host.EventSay, host.EventLine, host.EventNoise, host.EventEmit:
			shown = append(shown, event)
		}
	}
	h.change(tick, func(m *moment) { m.shown = shown })
	h.cast.note(events)
}

// cutAfter removes and returns the moments after a tick.
func (h *history) cutAfter(tick int) []moment {
	keep := tick - h.start + 1
	cut := slices.Clone(h.moments[keep:])
	h.drop(keep, len(h.moments))
	h.cast.forgetAfter(tick)
	return cut
}

func (h *history) drop(from, to int) {
	for i := from; i < to; i++ {
		h.weigh(&h.moments[i], -1)
	}
	h.moments = slices.Delete(h.moments, from, to)
}

// trim drops the oldest quarter or so of a history that is over its budget, if a
// checkpoint can take over as its start.
func (h *history) trim() {
	if h.size() <= h.budget {
		return
	}
	for tick := h.start + max(len(h.moments)/4, 1); tick <= h.end(); tick++ {
		if h.at(tick).checkpoint.scene != nil {
			h.startAt(tick)
			return
		}
	}
}

func (h *history) startAt(tick int) {
	h.drop(0, tick-h.start)
	h.start = tick
	h.cast.forgetBefore(tick)
}
