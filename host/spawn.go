package host

import (
	"fmt"
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/facts"
	"github.com/npchost/npchost/host/internal/minds"
	"github.com/npchost/npchost/host/internal/motion"
	"github.com/npchost/npchost/host/internal/save"
	"github.com/npchost/npchost/host/internal/scripts"
	"github.com/npchost/npchost/host/internal/senses"
	"github.com/npchost/npchost/host/internal/space"
	"github.com/npchost/npchost/navcore/crowd"
)

const (
	defaultSightRange = 10
	defaultRadius     = space.UsualRadius
	defaultTurnRate   = 360
	defaultBodyHeight = 1
)

func orDefault[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}

func (n NPC) traits() bodies.Traits {
	return bodies.Traits{Height: orDefault(n.BodyHeight, defaultBodyHeight), Squad: diag.Fold(n.Squad), Mood: n.Mood, Tags: bodies.FoldAll(n.Tags)}
}

func (n NPC) gaze() senses.Gaze {
	return senses.Gaze{
		Range: orDefault(n.SightRange, defaultSightRange), FOV: orDefault(n.FOV, 60),
		EyeHeight: orDefault(n.EyeHeight, 1.5), CloseRange: orDefault(n.CloseRange, senses.UsualCloseRange),
	}
}

func (n NPC) walker() space.Walker { return n.Size().walker().With(n.keyring()) }

func (w *World) checkRoomFor(name string, walker space.Walker) error {
	if w.bodies.ByName(name) != nil {
		return &FieldError{"name", "it is taken"}
	}
	if w.bodies.Len() >= MaxEntities || w.bodies.LastID == math.MaxUint32 {
		return fmt.Errorf("the world is full: the limit is %d NPCs and players", MaxEntities)
	}
	return w.space.CheckWalker(walker)
}

// origin is what a new body comes from.
type origin uint8

const (
	anInput origin = iota
	// theConfig may put a body where there is no ground, which is for its author's tools to report.
	theConfig
)

// configured is an NPC or a player of a config.
type configured struct {
	body interface{ spawn(*World, origin) error }
}

func (c configured) apply(w *World) error { return c.body.spawn(w, theConfig) }

// startOf returns where a new body starts.
func (w *World) startOf(at geom.Vec3, airborne bool, walker space.Walker, from origin) (geom.Vec3, error) {
	if airborne {
		return at, nil
	}
	at, found := w.space.Foothold(at, walker)
	if !found && from == anInput {
		return at, &FieldError{"at", fmt.Sprintf("there is no open ground within %d m of (%g, %g); one that needs none is airborne", space.FootholdReach, at.X, at.Z)}
	}
	return at, nil
}

func (n NPC) apply(w *World) error { return n.spawn(w, anInput) }

func (n NPC) spawn(w *World, from origin) error {
	n = w.withDefaults(n)
	if err := firstError(n.Validate(), w.checkRoomFor(n.Name, n.walker())); err != nil {
		return about("npc", n.Name, err)
	}
	if err := w.level.withHeight("at", &n.At, n.NoHeight); err != nil {
		return about("npc", n.Name, err)
	}
	home, err := w.startOf(n.At, n.Airborne, n.walker(), from)
	if err != nil {
		return about("npc", n.Name, err)
	}
	behaviour, in, err := w.cast(n, w.shelf.Sleeper(n.Name))
	if err != nil {
		return about("npc", n.Name, err)
	}
	mind := minds.NewMind(behaviour, in.brain)
	mind.Self = minds.Self{Home: home, HomeFacing: geom.WrapDegrees(n.Facing), Random: geom.NewRand(w.seed, diag.Fold(n.Name))}
	e := save.Entity{
		Name: n.Name, Traits: n.traits(), Keyring: n.keyring(), Headroom: save.HeadroomOf(n.walker()), Airborne: n.Airborne, Pace: motion.Pace{Avoids: orDefault(n.Avoid, true), IsNewcomer: orDefault(n.Avoid, true)},
		Agent:  crowd.Agent{Position: mind.Home, Facing: mind.HomeFacing, Radius: n.walker().Radius, TurnRate: orDefault(n.TurnRate, defaultTurnRate)},
		Senses: senses.State{Gaze: n.gaze(), Notices: bodies.FoldAll(n.Notices)},
		Facts:  facts.SetOf(n.Facts),
	}
	if life := in.taken; life != nil && (life.Mind.Home == home || life.Mind.Home == w.space.OnGround(n.At)) { // it is back where it left off
		e.Agent.Position, e.Agent.Facing, e.Airborne, mind.Random = life.Agent.Footing(), life.Agent.Facing, life.Airborne, life.Mind.Random
	}
	b := w.enter(&e, mind)
	if in.taken != nil {
		w.facts.PutAll(b.Slot, in.taken.Facts)
		w.awaken(b, in)
		return nil
	}
	w.trace.add(EventSpawn, b).At = mind.Home
	w.trace.logs(b, in.notes)
	w.minds.Join(b.Slot)
	return nil
}

// cast finds a description's behaviour and memory.
func (w *World) cast(n NPC, sleeper *save.Life) (*minds.Behaviour, inheritance, error) {
	return w.withCode(n.Behaviour, Library.Plugin, func(code *minds.Code) (inheritance, error) {
		given, err := w.fitParams(code, n.Params)
		if err != nil {
			return inheritance{}, err
		}
		return w.inherit(heir{name: n.Name, behaviour: n.Behaviour, code: code, given: given, sleeper: sleeper})
	})
}

// withCode works out an inheritance under a behaviour. It starts that if need be, but keeps it only on success.
func (w *World) withCode(name string, find finder, inherit func(*minds.Code) (inheritance, error)) (behaviour *minds.Behaviour, in inheritance, err error) {
	var code *minds.Code
	if behaviour = w.minds.Behaviour(name); behaviour != nil {
		code = behaviour.Code
	} else if code, err = w.start(name, find); err != nil {
		return nil, in, err
	}
	in, err = inherit(code)
	switch {
	case behaviour != nil:
	case err != nil:
		_ = code.Instance.Close() // the refusal is what matters
	default:
		behaviour = w.add(name, code)
	}
	return behaviour, in, err
}

// behaviour returns the behaviour with a name, and starts it if need be.
func (w *World) behaviour(name string, find finder) (*minds.Behaviour, error) {
	if behaviour := w.minds.Behaviour(name); behaviour != nil {
		return behaviour, nil
	}
	code, err := w.start(name, find)
	if err != nil {
		return nil, err
	}
	return w.add(name, code), nil
}

func (w *World) add(behaviour string, code *minds.Code) *minds.Behaviour {
	w.trace.printed(behaviour, code.Printed)
	return w.minds.Add(behaviour, code)
}

// finder is how a library is asked for a behaviour.
type finder func(Library, string) (abi.Plugin, error)

func pluginForSave(library Library, name string) (abi.Plugin, error) {
	if wary, isWary := library.(WaryLibrary); isWary {
		return wary.PluginForSave(name)
	}
	return library.Plugin(name)
}

func (w *World) start(behaviour string, find finder) (*minds.Code, error) {
	plugin, err := find(w.library, behaviour)
	if err != nil {
		return nil, err
	}
	return w.minds.Start(plugin)
}

func (p Player) apply(w *World) error { return p.spawn(w, anInput) }

func (p Player) spawn(w *World, from origin) error {
	walker := p.Size().walker()
	if err := firstError(p.Validate(), w.checkRoomFor(p.Name, walker)); err != nil {
		return about("player", p.Name, err)
	}
	if err := w.level.playerWithHeights(&p); err != nil {
		return about("player", p.Name, err)
	}
	at, err := w.startOf(p.At, p.Airborne, walker, from)
	if err != nil {
		return about("player", p.Name, err)
	}
	b := w.enter(&save.Entity{
		Name: p.Name, Traits: bodies.Traits{Height: orDefault(p.BodyHeight, defaultBodyHeight), Tags: bodies.FoldAll(p.Tags)},
		Agent:  crowd.Agent{Position: at, Facing: geom.WrapDegrees(p.Facing), Radius: walker.Radius, TurnRate: 2 * defaultTurnRate},
		Script: p.script(), Airborne: p.Airborne, Facts: facts.SetOf(p.Facts),
	}, nil)
	w.senses.AllowForPlayer(walker.Radius)
	w.trace.add(EventSpawn, b).At = at
	return nil
}

func (p Player) script() *scripts.Script {
	if len(p.Script) == 0 {
		return nil
	}
	s := &scripts.Script{Loop: p.Loop}
	for _, a := range p.Script {
		s.Actions = append(s.Actions, scripts.Action{
			Wait: plainZero(a.Wait), MoveTo: a.MoveTo, Speed: plainZero(a.Speed), Teleport: a.Teleport, Interact: a.Interact,
		})
	}
	return s
}

// enter gives each part its share of a new or restored entity. A player has no mind.
func (w *World) enter(e *save.Entity, mind *minds.Mind) *bodies.Body {
	b := w.bodies.Add(bodies.Body{ID: e.ID, Name: e.Name, Player: mind == nil, Traits: e.Traits}, e.Agent)
	w.bodies.SetAirborne(b.Slot, e.Airborne)
	w.space.Enter(b.Slot, e.Walker())
	w.facts.PutAll(b.Slot, e.Facts)
	if b.Player {
		w.motion.Enter(b, "", e.Pace, e.Orders)
		w.players.Enter(b, e.Script)
		return b
	}
	w.motion.Enter(b, mind.Behaviour.Name, e.Pace, e.Orders)
	if e.Footprint != nil {
		w.space.Occupy(b.Slot, *e.Footprint)
	}
	w.senses.Set(b.Slot, e.Senses)
	*w.mail.Box(b.Slot) = e.Box
	w.actions.Enter(b.Slot, e.Acting)
	w.facts.SetWatches(b.Slot, e.FactWatches)
	for _, signal := range e.Signals {
		w.mail.Repost(b, signal)
	}
	w.motion.RestorePlacing(b.Slot, e.Placing)
	w.motion.NoteOpening(b)
	w.minds.Enter(b.Slot, mind)
	w.actors.Settle(b.Slot, mind)
	return b
}

func (r Remove) apply(w *World) error {
	b, err := w.bodies.Find(r.Name)
	switch {
	case b == nil && w.shelf.Sleeper(r.Name) == nil:
		return err
	case b == nil && r.Keep:
		return nil
	case b == nil:
		w.shelf.Forget(r.Name, false)
		return nil
	case b.Player:
	case r.Keep:
		box := w.mail.Box(b.Slot)
		box.Backlog = append(box.Backlog, w.mail.TakeSignals(b.Slot)...)
		w.shelve(*w.lifeOf(b), save.Kept)
	default:
		w.minds.Part(b.Slot)
		w.minds.Abandon(b.Slot)
		w.shelf.Forget(b.Name, true)
	}
	w.actions.Leave(b.Slot)
	w.facts.Leave(b.Slot)
	w.release(b)
	w.motion.Leave(b)
	w.space.Leave(b.Slot)
	w.minds.Leave(b.Slot)
	w.bodies.Remove(b)
	w.trace.add(EventRemove, b)
	isAbsent := func(life *save.Life) bool { return life.Sleep == save.Absent }
	w.mayWakeAbsent = w.mayWakeAbsent || slices.ContainsFunc(w.shelf.Of(b.Name), isAbsent)
	return nil
}
