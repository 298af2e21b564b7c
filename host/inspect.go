package host

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sort"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/perceptcore"
)

// Body is what a game draws of an NPC or a player.
type Body struct {
	ID       abi.EntityID
	Name     string
	Player   bool
	Position geom.Vec3
	// Velocity is how the last tick moved it, in metres a second. A game can carry a
	// rider with it, or give it to its own physics as the desired velocity.
	Velocity geom.Vec3
	Facing   float64
	Radius   float64
	// Airborne means that it glides or hovers, and ignores the level.
	Airborne bool

	// The rest is for NPCs.
	Behaviour, State string
	Prompt, Mood     string
	SightRange, FOV  float64
	Parked           bool
}

// Bodies yields every NPC and player, in order of id.
func (w *World) Bodies() iter.Seq[Body] {
	return func(yield func(Body) bool) {
		for slot := 0; slot < len(w.entities); slot++ {
			e, tick := w.entities[slot], w.tick
			if !yield(w.bodyOf(e)) {
				return
			}
			if w.tick != tick { // the loop's body has stepped the world, so slots may have changed
				slot = sort.Search(len(w.entities), func(i int) bool { return w.entities[i].id > e.id }) - 1
			}
		}
	}
}

// Body returns the NPC or player with a name.
func (w *World) Body(name string) (Body, bool) {
	if e := w.byName[diag.Fold(name)]; e != nil {
		return w.bodyOf(e), true
	}
	return Body{}, false
}

func (w *World) bodyOf(e *entity) Body {
	agent := w.agent(e)
	body := Body{
		ID: e.id, Name: e.name, Player: e.isPlayer(), Position: agent.Position, Velocity: agent.Velocity,
		Facing: agent.Facing, Radius: agent.Radius, Airborne: w.pulses[e.slot].airborne,
	}
	if !e.isPlayer() {
		body.Behaviour, body.State, body.Prompt, body.Mood = e.behaviour.name, e.stateName(), e.prompt, e.traits.mood
		body.SightRange, body.FOV, body.Parked = e.traits.sightRange, e.traits.fov, e.parked
	}
	return body
}

// Doors returns the doors and obstacles as they are now.
func (w *World) Doors() []Door { return slices.Clone(w.doors) }

// Manifest returns the manifest of a behaviour that the world has started, or nil.
func (w *World) Manifest(behaviour string) *abi.Manifest {
	if place, found := w.placeOfBehaviour(behaviour); found {
		return w.behaviours[place].manifest
	}
	return nil
}

// Route appends the points that a body has yet to walk or glide through.
func (w *World) Route(dst []geom.Vec3, name string) []geom.Vec3 {
	switch e := w.byName[diag.Fold(name)]; {
	case e == nil:
	case w.pulses[e.slot].motion.hasRoute():
		return slices.AppendSeq(dst, w.agent(e).Route())
	case e.move.kind == glideMove:
		return append(dst, e.move.goal)
	}
	return dst
}

// Explain says whether an NPC sees a body now, and if not, which test fails and by
// how much.
func (w *World) Explain(npc, target string) (perceptcore.Sighting, error) {
	e, err := w.findNPC(npc)
	if err != nil {
		return perceptcore.Sighting{}, err
	}
	other, err := w.find(target)
	if err != nil {
		return perceptcore.Sighting{}, err
	}
	return w.sight.Explain(e.traits.from(w.agent(e)), w.body(other)), nil
}

// Mind is the inside of an NPC, for tools.
type Mind struct {
	// NPC describes it as it is now, ready to change and send back in an [Update].
	NPC NPC
	// Params has the defaults filled in.
	Params, Memory abi.Value
	// MemoryBytes is the size of its memory in a save.
	MemoryBytes int
	// Timers holds the seconds left on each timer.
	Timers    map[string]float64
	Watches   map[string]abi.Watch
	Perceived []abi.Entity
	// Doing says in plain words how it moves, or why it does not.
	Doing string
	// Moving is true from a move's start to its end, even while it waits for a path.
	Moving bool
	// Spent is the work of its last call, in the unit of [Usage.Budget].
	Spent int64
}

// Inspect looks inside an NPC.
func (w *World) Inspect(name string) (Mind, error) {
	e, err := w.findNPC(name)
	if err != nil {
		return Mind{}, err
	}
	agent, t := w.agent(e), e.traits
	memory, _ := e.brain.Memory(nil) // Save reports what this leaves out
	m := Mind{
		NPC: NPC{
			Name: e.name, Behaviour: e.behaviour.name, Params: e.given, At: e.home, Facing: e.homeFacing,
			SightRange: &t.sightRange, FOV: &t.fov, EyeHeight: &t.eyeHeight, BodyHeight: &t.bodyHeight,
			Radius: new(agent.Radius), TurnRate: new(agent.TurnRate), Avoid: new(w.pulses[e.slot].avoids),
			Squad: t.squad, Tags: slices.Clone(t.tags), Notices: slices.Clone(t.notices), Mood: t.mood,
		},
		Params: e.params.Table(), Memory: e.brain.Inspect(), MemoryBytes: len(memory),
		Timers: map[string]float64{}, Watches: map[string]abi.Watch{},
		Doing: w.doing(e), Moving: e.move.kind != noMove, Spent: e.lastSpent,
	}
	for _, timer := range e.timers {
		m.Timers[timer.name] = w.secondsUntil(timer.due)
	}
	for _, watch := range e.watches {
		m.Watches[watch.name] = watch.Watch
	}
	for i := range e.percepts {
		if p := &e.percepts[i]; p.isKnown() {
			m.Perceived = append(m.Perceived, p.entity(agent.Position))
		}
	}
	return m, nil
}

func (w *World) secondsUntil(tick int) float64 { return float64(max(tick-w.tick, 0)) / float64(w.rate) }

func (w *World) doing(e *entity) string {
	m, agent, motion := &e.move, w.agent(e), w.pulses[e.slot].motion
	goal := fmt.Sprintf("(%.1f, %.1f)", m.goal.X, m.goal.Z)
	if known := e.percept(m.target); known != nil {
		goal = known.name
	}
	switch {
	case e.parked:
		return "parked: " + cmp.Or(e.fault, "its plugin had a fault")
	case motion.hasRoute() && agent.HeldUp():
		return "held up by others on the way to " + goal
	case motion == walking && m.short:
		return "walking as near to " + goal + " as it can"
	case motion == walking:
		return "walking to " + goal
	case motion == following:
		return "following " + goal
	case motion == gliding:
		return "gliding to " + goal
	case m.lane != 0:
		return "standing still: waiting for a path to " + goal
	case motion == trailing:
		return "standing still: as near to " + goal + " as it should or can get"
	case e.turn.kind != noTurn:
		return "turning on the spot"
	}
	return "standing still: " + w.whyStill(e)
}

func (w *World) whyStill(e *entity) string {
	why := "waiting for something to happen"
	if len(e.timers) > 0 {
		first := slices.MinFunc(e.timers, func(a, b timer) int { return a.due - b.due })
		why = fmt.Sprintf("waiting %.1f s more", w.secondsUntil(first.due))
	}
	switch e.lastBlocked {
	case abi.ReasonUnreachable:
		return "goal unreachable; " + why
	case abi.ReasonStuck:
		return "it got stuck; " + why
	}
	return why
}

// Usage is what a behaviour has cost a world since the world was made or restored.
type Usage struct {
	Behaviour string
	NPCs      int
	Calls     int64
	// Spent is the work of all calls and Peak that of the dearest. Budget is what one
	// may do. The unit is the runtime's own.
	Spent, Peak, Budget int64
	// QueryWork is what all calls used of [abi.Limits.QueryWork], and PeakQueryWork the
	// most that one did.
	QueryWork     int64
	PeakQueryWork int
	// Paths counts the paths that were asked for.
	Paths  int64
	Faults int
	// Off means that its faults have switched it off.
	Off bool
	// Footprint is the bytes that count toward its memory limit.
	Footprint int
}

func (u *Usage) add(result abi.Result, queryWork int) {
	u.Calls++
	u.Spent, u.Peak, u.Budget = u.Spent+result.Spent, max(u.Peak, result.Spent), result.Budget
	u.QueryWork, u.PeakQueryWork = u.QueryWork+int64(queryWork), max(u.PeakQueryWork, queryWork)
}

// Usage returns each started behaviour's costs, sorted by name.
func (w *World) Usage() []Usage {
	all := make([]Usage, len(w.behaviours))
	for i, b := range w.behaviours {
		u := b.usage
		u.Behaviour, u.NPCs, u.Off, u.Footprint = b.name, b.count, w.isOff(b), b.instance.Footprint()
		all[i] = u
	}
	return all
}
