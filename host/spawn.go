package host

import (
	"fmt"
	"math"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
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
	defaultRadius     = 0.35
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
	return senses.Gaze{Range: orDefault(n.SightRange, defaultSightRange), FOV: orDefault(n.FOV, 60), EyeHeight: orDefault(n.EyeHeight, 1.5)}
}

func (n NPC) walker() space.Walker { return space.NewWalker(orDefault(n.Radius, defaultRadius)) }

func (w *World) checkRoomFor(name string, walker space.Walker) error {
	if w.bodies.ByName(name) != nil {
		return &FieldError{"name", "it is taken"}
	}
	if w.bodies.Len() >= MaxEntities || w.bodies.LastID == math.MaxUint32 {
		return fmt.Errorf("the world is full: the limit is %d NPCs and players", MaxEntities)
	}
	return w.space.CheckWalker(walker)
}

func (n NPC) apply(w *World) error {
	if err := firstError(n.Validate(), w.checkRoomFor(n.Name, n.walker())); err != nil {
		return about("npc", n.Name, err)
	}
	mind, err := w.newMind(n)
	if err != nil {
		return about("npc", n.Name, err)
	}
	mind.Self = minds.Self{Home: n.At, HomeFacing: geom.WrapDegrees(n.Facing), Random: geom.NewRand(w.seed, diag.Fold(n.Name))}
	if !n.Airborne {
		mind.Home = w.space.OnGround(n.At)
	}
	b := w.enter(&save.Entity{
		Name: n.Name, Traits: n.traits(), Airborne: n.Airborne, Pace: motion.Pace{Avoids: orDefault(n.Avoid, true)},
		Agent:  crowd.Agent{Position: mind.Home, Facing: mind.HomeFacing, Radius: n.walker().Radius, TurnRate: orDefault(n.TurnRate, defaultTurnRate)},
		Senses: senses.State{Gaze: n.gaze(), Notices: bodies.FoldAll(n.Notices)},
	}, mind)
	w.trace.add(EventSpawn, b).At = mind.Home
	w.minds.ParkIfOff(b.Slot)
	return nil
}

// newMind starts the NPC's behaviour if need be, but not for one that is refused.
func (w *World) newMind(n NPC) (*minds.Mind, error) {
	behaviour := w.minds.Behaviour(n.Behaviour)
	if behaviour != nil {
		brain, err := w.minds.NewBrain(behaviour.Code, n.Params)
		return minds.NewMind(behaviour, brain), err
	}
	code, err := w.start(n.Behaviour)
	if err != nil {
		return nil, err
	}
	brain, err := w.minds.NewBrain(code, n.Params)
	if err != nil {
		_ = code.Instance.Close() // the refusal is what matters
		return nil, err
	}
	w.trace.printed(n.Behaviour, code.Printed)
	return minds.NewMind(w.minds.Add(n.Behaviour, code), brain), nil
}

func (w *World) start(behaviour string) (*minds.Code, error) {
	plugin, err := w.library.Plugin(behaviour)
	if err != nil {
		return nil, err
	}
	return w.minds.Start(plugin)
}

func (p Player) apply(w *World) error {
	walker := space.NewWalker(orDefault(p.Radius, defaultRadius))
	if err := firstError(p.Validate(), w.checkRoomFor(p.Name, walker)); err != nil {
		return about("player", p.Name, err)
	}
	at := w.space.OnGround(p.At)
	b := w.enter(&save.Entity{
		Name: p.Name, Traits: bodies.Traits{Height: orDefault(p.BodyHeight, defaultBodyHeight), Tags: bodies.FoldAll(p.Tags)},
		Agent:  crowd.Agent{Position: at, Facing: geom.WrapDegrees(p.Facing), Radius: walker.Radius, TurnRate: 2 * defaultTurnRate},
		Script: p.script(),
	}, nil)
	w.senses.AllowForPlayer(walker.Radius)
	w.trace.add(EventSpawn, b).At = at
	return nil
}

// script copies the steps and their points, which the game may go on to change.
func (p Player) script() *scripts.Script {
	if len(p.Script) == 0 {
		return nil
	}
	s := &scripts.Script{Loop: p.Loop}
	for _, a := range p.Script {
		a.Wait, a.Speed = plainZero(a.Wait), plainZero(a.Speed)
		if a.MoveTo != nil {
			a.MoveTo = new(*a.MoveTo)
		}
		if a.Teleport != nil {
			a.Teleport = new(*a.Teleport)
		}
		s.Actions = append(s.Actions, scripts.Action(a))
	}
	return s
}

// enter gives each part its share of a new or restored entity. A player has no mind.
func (w *World) enter(e *save.Entity, mind *minds.Mind) *bodies.Body {
	b := w.bodies.Add(bodies.Body{ID: e.ID, Name: e.Name, Player: mind == nil, Traits: e.Traits}, e.Agent)
	w.bodies.SetAirborne(b.Slot, e.Airborne)
	w.space.Enter(b.Slot, space.NewWalker(e.Agent.Radius))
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
	w.minds.Enter(b.Slot, mind)
	w.actors.Settle(b.Slot, mind)
	return b
}

func (r Remove) apply(w *World) error {
	b, err := w.bodies.Find(r.Name)
	if err != nil {
		return err
	}
	w.motion.Leave(b)
	w.space.Leave(b.Slot)
	w.minds.Leave(b.Slot)
	w.bodies.Remove(b)
	w.trace.add(EventRemove, b)
	return nil
}
