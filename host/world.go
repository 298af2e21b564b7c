// Package host runs a world of NPCs, one tick at a time.
//
// The host senses, plans and moves. A plugin only decides, and runs only when
// something happens to its NPC. A world reads no file, network or clock: the same
// [Config] and inputs give the same bits on every machine.
package host

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/internal/markers"
	"github.com/npchost/npchost/host/internal/workers"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/crowd"
	"github.com/npchost/npchost/perceptcore"
)

// World is a running simulation. Use it from one goroutine at a time. Separate
// worlds are independent, and may share levels and plugins.
type World struct {
	level   *Level
	library Library
	limits  abi.Limits
	seed    uint64
	rate    int
	seconds float64 // in a tick
	markers markers.Set
	cues    []Cue // in order of time

	tick      int
	grid      *navcore.Grid
	sight     *perceptcore.Map
	doors     []Door
	doorIndex map[string]int

	roster
	// agents and pulses run parallel to the roster's entities. They hold what every
	// tick reads, so that a quiet NPC costs no pointer chasing.
	agents []crowd.Agent
	pulses []pulse

	behaviours  []*behaviour // by name
	playerLanes lanes
	scripted    []*entity
	driven      []*entity // the players that the game moved on the last tick
	outbox      []parcel

	events   []Event
	reported bool // the caller has had events
	closed   bool
	scratch
}

// New starts a world. Its NPCs enter their first states on the first [World.Step].
func New(config Config) (*World, error) {
	w, err := newEmpty(config)
	if err != nil {
		return nil, err
	}
	var problems []error
	for _, door := range config.Doors {
		problems = append(problems, door.apply(w))
	}
	w.closures = nil // nobody is there to be pushed yet
	w.reserve(len(config.NPCs) + len(config.Players))
	for _, npc := range config.NPCs {
		if err = npc.apply(w); err != nil {
			break
		}
	}
	problems = append(problems, err)
	for _, player := range config.Players {
		problems = append(problems, player.apply(w))
	}
	if err := errors.Join(problems...); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	// What the config holds is no news, but what a plugin printed as it loaded is.
	w.events = slices.Clone(slices.DeleteFunc(w.events, func(e Event) bool { return e.Kind != EventLog }))
	return w, nil
}

// newEmpty makes a world with all that a save leaves out.
func newEmpty(config Config) (*World, error) {
	if config.Level == nil {
		return nil, errors.New("the config has no level")
	}
	rate, workerCount := cmp.Or(config.TickRate, 60), cmp.Or(config.Workers, 1)
	if err := errors.Join(
		checkRange("tick_rate", float64(rate), 1, MaxTickRate),
		checkRange("workers", float64(workerCount), 1, MaxWorkers),
		checkLimits(config.Limits),
	); err != nil {
		return nil, err
	}
	w := &World{
		level:     config.Level,
		library:   config.Library,
		limits:    config.Limits.WithDefaults(),
		seed:      config.Seed,
		rate:      rate,
		seconds:   1 / float64(rate),
		grid:      config.Level.grid.Clone(),
		sight:     config.Level.sight.Clone(),
		roster:    newRoster(),
		doorIndex: map[string]int{},
	}
	if w.library == nil {
		w.library = Plugins{}
	}
	w.pool, w.hands = workers.New(workerCount), make([]hand, workerCount)
	w.senseJob, w.planJob, w.poseJob, w.moveJob = w.sensePart, w.planLane, w.posePart, w.movePart
	w.call.world = w
	return w, errors.Join(w.setMarkers(config.Markers), w.setCues(config.Cues))
}

func (w *World) setCues(cues []Cue) error {
	for i, cue := range cues {
		if isNil(cue.Input) {
			return fmt.Errorf("cue %d has no input", i+1)
		}
		if err := checkRange("time", cue.Time, 0, maxSeconds); err != nil {
			return fmt.Errorf("cue %d: %w", i+1, err)
		}
	}
	w.cues = slices.Clone(cues)
	slices.SortStableFunc(w.cues, func(a, b Cue) int { return cmp.Compare(a.Time, b.Time) })
	return nil
}

// about says what each error in err is about.
func about(kind, name string, err error) error {
	parts := diag.Split(err)
	for i, part := range parts {
		parts[i] = fmt.Errorf("%s %.128q: %w", kind, name, part)
	}
	return errors.Join(parts...)
}

// Step applies the inputs in order, runs one tick and returns what happened. The
// events are good until the next Step.
//
// The tick always runs. The error joins an [*InputError] for each refused input.
// A plugin's fault is an event, not an error.
func (w *World) Step(inputs ...Input) ([]Event, error) {
	if w.closed {
		return nil, errClosed
	}
	if w.reported {
		w.events = trimmed(w.events)
	}
	w.tick++
	w.refillBudgets()
	err := w.applyInputs(inputs)
	w.sense()
	w.deliverMail()
	w.decide()
	w.plan()
	w.move()

	for i := range w.events {
		w.events[i].Tick = w.tick
	}
	w.reported = true
	return w.events, err
}

var errClosed = errors.New("the world is closed")

// Tick returns how many ticks have run.
func (w *World) Tick() int { return w.tick }

// TickRate returns how many ticks make a second.
func (w *World) TickRate() int { return w.rate }

// Level returns the world's level.
func (w *World) Level() *Level { return w.level }

// Limits returns the limits on plugins, with the defaults filled in.
func (w *World) Limits() abi.Limits { return w.limits }

// Cues returns the cues, in order of time. Do not change them.
func (w *World) Cues() []Cue { return w.cues }

// ticksIn rounds a checked time to whole ticks, and to at least one.
func (w *World) ticksIn(seconds float64) int {
	return max(1, int(math.Round(float64(seconds*float64(w.rate)))))
}

// Close ends the world's workers and plugin instances. Only Close may be called
// afterwards.
func (w *World) Close() error {
	if w.closed {
		return nil
	}
	w.closed = true
	w.pool.Close()
	var problems []error
	for _, b := range w.behaviours {
		problems = append(problems, b.instance.Close())
	}
	return errors.Join(problems...)
}
