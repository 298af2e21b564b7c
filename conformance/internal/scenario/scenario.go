// Package scenario holds the situations that the suite puts a plugin in.
package scenario

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// Subject is the behaviour of the NPCs that run the plugin under test.
const Subject = "subject"

// Kind says what a scenario is for.
type Kind uint8

// The kinds of scenario. The first two each show one rule of the guard.
const (
	Patrol Kind = iota // a rule of its calm state
	Alert              // a rule from notice on
	Stress             // something that any plugin must survive
	Soak               // long and busy, to see memory grow
	Scene              // a world of the game's own
)

// Scenario is a world with a part for the plugin under test.
type Scenario struct {
	Name string
	// About says in a sentence what it shows.
	About   string
	Kind    Kind
	Seconds float64
	Tuning  Tuning
	// Hectic means that events come so fast that a sound plugin may seem to flood.
	Hectic bool
	// Jittered means that what happens depends on the NPC's random numbers.
	Jittered bool
	// World lacks the behaviours, but for those that a scene has of its own. Its NPCs' parameters are wishes, which a plugin
	// gets only if it takes them.
	World host.Config
}

// The levels never change, and so are made once for all plugins.
var (
	sharedField = sync.OnceValues(newField)
	sharedKeep  = sync.OnceValues(newKeep)
	sharedHouse = sync.OnceValues(newHouse)
)

// All returns every scenario, the plainest first.
func All() ([]Scenario, error) {
	field, err := sharedField()
	if err != nil {
		return nil, err
	}
	keep, err := sharedKeep()
	if err != nil {
		return nil, err
	}
	all := slices.Concat(patrolRules(), cycleRules(), noticeRules(), chaseRules(), giveUpRules(), squadRules(), returnRules())
	for i := range all {
		all[i].World.Level = field
	}
	floors, err := floorRules()
	if err != nil {
		return nil, err
	}
	all = append(all, floors...)
	for _, s := range slices.Concat(stresses(), randoms(keep), []Scenario{reach(), soak(32*time.Minute, 10)}) {
		s.World.Level = keep
		all = append(all, s)
	}
	return all, nil
}

// ShowsRule reports whether the scenario was made to show a rule of the guard.
func (s *Scenario) ShowsRule() bool { return s.Kind == Patrol || s.Kind == Alert }

// Rate returns the ticks in a second.
func (s *Scenario) Rate() int { return cmp.Or(s.World.TickRate, 60) }

// Ticks returns how long it runs.
func (s *Scenario) Ticks() int { return int(math.Round(s.Seconds * float64(s.Rate()))) }

// IsQuiet reports whether nothing ever happens to its NPCs.
func (s *Scenario) IsQuiet() bool { return len(s.World.Players) == 0 && len(s.World.Cues) == 0 }

// part adds something to a scenario.
type part func(*Scenario)

// build gives a scenario that has no NPC of its own the usual one.
func build(kind Kind, name string, seconds float64, about string, parts ...part) Scenario {
	s := Scenario{Name: name, About: about, Kind: kind, Seconds: seconds, World: host.Config{Seed: 1, SharedFacts: []string{"*"}}}
	group(parts...)(&s)
	if !slices.ContainsFunc(s.World.NPCs, func(n host.NPC) bool { return n.Behaviour == Subject }) {
		ada(nil)(&s)
	}
	return s
}

func group(parts ...part) part {
	return func(s *Scenario) {
		for _, add := range parts {
			add(s)
		}
	}
}

// wishes are numeric parameters of the guard.
type wishes map[string]float64

func (w wishes) value() abi.Value {
	fields := make(map[string]abi.Value, len(w))
	for name, number := range w {
		fields[name] = abi.Number(number)
	}
	return abi.Table(fields)
}

const squad = "watch"

func subject(name string, x, z, facing float64, params abi.Value) host.NPC {
	return host.NPC{Name: name, Behaviour: Subject, At: geom.XZ(x, z), Facing: facing, Params: params, Squad: squad}
}

func add(n host.NPC) part { return func(s *Scenario) { s.World.NPCs = append(s.World.NPCs, n) } }

func npc(name string, x, z, facing float64, w wishes) part {
	return add(subject(name, x, z, facing, w.value()))
}

// ada is the usual NPC. She stands at (10, 12) and looks along +x.
func ada(w wishes) part { return npc("ada", 10, 12, 0, w) }

func rate(ticks int) part { return func(s *Scenario) { s.World.TickRate = ticks } }

func hectic() part { return func(s *Scenario) { s.Hectic = true } }

func jittered() part { return func(s *Scenario) { s.Jittered = true } }

func tuned(tuning Tuning) part { return func(s *Scenario) { s.Tuning, s.Hectic = tuning, true } }

func mark(m abi.Marker) part {
	return func(s *Scenario) { s.World.Markers = append(s.World.Markers, m) }
}

// route adds a path, given as x, z, x, z and so on.
func route(coordinates ...float64) part {
	m := abi.Marker{Kind: abi.Path, ID: "route"}
	for pair := range slices.Chunk(coordinates, 2) {
		m.Points = append(m.Points, geom.XZ(pair[0], pair[1]))
	}
	return mark(m)
}

func door(d host.Door) part { return func(s *Scenario) { s.World.Doors = append(s.World.Doors, d) } }

func wall(id string, x0, z0, x1, z1 float64) part {
	return door(host.Door{ID: id, From: geom.XZ(x0, z0), To: geom.XZ(x1, z1)})
}

// fence cuts the field in two at x, and lets sight through.
func fence(x float64, open bool) part {
	return door(host.Door{ID: "fence", From: geom.XZ(x, 0), To: geom.XZ(x+1, rows), Transparent: true, Open: open})
}

func at(time float64, input host.Input) part {
	return func(s *Scenario) { s.World.Cues = append(s.World.Cues, host.Cue{Time: time, Input: input}) }
}

func appear(time float64, name string, x, z float64, script ...host.Action) part {
	return at(time, host.Player{Name: name, At: geom.XZ(x, z), Script: script})
}

func jump(time float64, name string, x, z float64) part {
	return at(time, host.Place{Name: name, At: geom.XZ(x, z)})
}

// hide puts a player in the far corner, out of everyone's range.
func hide(time float64, name string) part { return jump(time, name, columns-1.5, rows-1.5) }

func noise(time, x, z float64) part {
	return at(time, host.Noise{Name: "thud", At: geom.XZ(x, z), Range: 20})
}

func shove(time, x, z float64) part { return at(time, host.Shove{Name: "ada", By: geom.XZ(x, z)}) }

func setDoor(time float64, id string, open bool) part {
	return at(time, host.SetDoor{ID: id, Open: open})
}

func goTo(x, z, speed float64) host.Action {
	return host.Action{MoveTo: new(geom.XZ(x, z)), Speed: speed}
}

func wait(seconds float64) host.Action { return host.Action{Wait: seconds} }
