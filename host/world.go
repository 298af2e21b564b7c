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
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/internal/actions"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/clock"
	"github.com/npchost/npchost/host/internal/facts"
	"github.com/npchost/npchost/host/internal/mail"
	"github.com/npchost/npchost/host/internal/markers"
	"github.com/npchost/npchost/host/internal/minds"
	"github.com/npchost/npchost/host/internal/motion"
	"github.com/npchost/npchost/host/internal/places"
	"github.com/npchost/npchost/host/internal/save"
	"github.com/npchost/npchost/host/internal/scripts"
	"github.com/npchost/npchost/host/internal/senses"
	"github.com/npchost/npchost/host/internal/shelf"
	"github.com/npchost/npchost/host/internal/space"
	"github.com/npchost/npchost/host/internal/workers"
)

// World is a running simulation. Use it from one goroutine at a time. Separate
// worlds are independent, and may share levels and plugins.
type World struct {
	level    *Level
	library  Library
	seed     uint64
	cues     []Cue // in order of time
	pool     *workers.Pool
	closed   bool
	game     save.Game
	unsaved  error // by the last save
	profiler profiler

	parts
	minds   *minds.Minds
	players *scripts.Players
	actors  *actors
	shelf   shelf.Shelf
	posed   posed
	// mayWakeAbsent means that this tick's inputs may have brought a sleeper's behaviour, or freed its name.
	mayWakeAbsent bool
}

// parts is what a handler's queries and commands work on. Each part owns its state, and
// none knows the world.
type parts struct {
	limits  abi.Limits
	clock   *clock.Clock
	markers *markers.Set
	bodies  *bodies.Table
	space   *space.Space
	senses  *senses.Senses
	motion  *motion.Motion
	places  *places.Finder
	mail    *mail.Mail
	actions *actions.Actions
	facts   *facts.Facts
	trace   *trace
}

// New starts a world. Its NPCs enter their first states on the first [World.Step].
func New(config Config) (*World, error) {
	w, err := newEmpty(config, 0)
	if err != nil {
		return nil, err
	}
	w.facts.PutAll(facts.World, facts.SetOf(config.Facts))
	var problems []error
	for _, door := range config.Doors {
		problems = append(problems, door.apply(w))
	}
	w.space.TakeClosures(nil) // nobody is there to be pushed yet
	w.bodies.Reserve(min(len(config.NPCs)+len(config.Players), MaxEntities))
	for _, npc := range config.NPCs {
		if err = npc.spawn(w, theConfig); err != nil {
			break
		}
	}
	problems = append(problems, err)
	for _, player := range config.Players {
		problems = append(problems, player.spawn(w, theConfig))
	}
	if err := errors.Join(problems...); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	w.game.Pack()
	w.space.PrepareViews()
	// What the config holds is no news, but what a plugin printed as it loaded is.
	w.trace.events = slices.Clone(slices.DeleteFunc(w.trace.events, func(e Event) bool { return e.Kind != EventLog }))
	return w, nil
}

// newEmpty makes a world with no bodies or doors.
func newEmpty(config Config, tick int) (*World, error) {
	if config.Level == nil {
		return nil, errors.New("the config has no level")
	}
	rate, workerCount := cmp.Or(config.TickRate, 60), cmp.Or(config.Workers, 1)
	if err := errors.Join(
		checkRange("tick_rate", float64(rate), 1, MaxTickRate),
		checkRange("workers", float64(workerCount), 1, MaxWorkers),
		checkLimits(config.Limits),
		checkFacts(config.Facts),
	); err != nil {
		return nil, err
	}
	w := &World{level: config.Level, library: config.Library, seed: config.Seed, game: gameOf(config), pool: workers.New(workerCount)}
	if w.library == nil {
		w.library = Plugins{}
	}
	w.limits, w.clock, w.markers, w.trace = config.Limits.WithDefaults(), clock.New(tick, rate), &markers.Set{}, &trace{}
	w.bodies = bodies.NewTable()
	w.space = space.New(config.Level.terrain(), w.bodies)
	w.places = places.NewFinder(w.space)
	w.senses = senses.New(w.bodies, w.space.Terrain, w.pool)
	w.actors = &actors{}
	playing := actionStage{&w.parts, &w.actors.changes}
	w.motion = motion.New(motion.Setup{
		Bodies: w.bodies, Space: w.space, Clock: w.clock, Tracker: w.senses, Links: playing, Doors: playing,
		Pool: w.pool, PathNodes: w.limits.PathNodes,
	})
	w.mail = mail.New(w.bodies, w.clock, w.limits.Inbox)
	w.actions = actions.New(w.bodies, w.clock, playing)
	w.facts = facts.New(w.bodies)
	w.players = scripts.New(w.bodies, w.space.Terrain, w.motion, w.clock)
	*w.actors = actors{parts: w.parts, call: call{parts: w.parts}}
	w.minds = minds.New(minds.Setup{
		Bodies: w.bodies, Mail: w.mail, Clock: w.clock, Markers: w.markers,
		Actors: w.actors, Trace: w.trace, Limits: w.limits, Seed: w.seed,
	})
	return w, errors.Join(w.setMarkers(config.Markers), w.setCues(config.Cues), SetRules{config.SharedFacts, config.Performs}.apply(w))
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

var errClosed = errors.New("the world is closed")

// Tick returns how many ticks have run.
func (w *World) Tick() int { return w.clock.Tick }

// TickRate returns how many ticks make a second.
func (w *World) TickRate() int { return w.clock.Rate }

// Level returns the world's level.
func (w *World) Level() *Level { return w.level }

// Limits returns the limits on plugins, with the defaults filled in.
func (w *World) Limits() abi.Limits { return w.limits }

// Cues returns the cues, in order of time. Do not change them.
func (w *World) Cues() []Cue { return w.cues }

// Close ends the world's workers and plugin instances. Only Close may be called
// afterwards.
func (w *World) Close() error {
	if w.closed {
		return nil
	}
	w.closed = true
	w.pool.Close()
	return w.minds.Close()
}
