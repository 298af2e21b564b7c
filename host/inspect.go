package host

import (
	"fmt"
	"iter"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/mail"
	"github.com/npchost/npchost/host/internal/minds"
	"github.com/npchost/npchost/host/internal/motion"
	"github.com/npchost/npchost/perceptcore"
)

// Body is what a game draws of an NPC or a player.
type Body struct {
	ID       abi.EntityID
	Name     string
	Player   bool
	Position geom.Vec3
	// Velocity is how the last tick moved it, in metres a second. A game can carry a
	// rider with it. One with its own physics follows [World.Wishes].
	Velocity geom.Vec3
	Facing   float64
	Radius   float64
	// Airborne means that it glides, hovers or crosses a link, and ignores the level.
	Airborne bool
	// Crossing is the kind of the link that it is on, such as "drop" or "ladder".
	Crossing string

	// The rest is for NPCs.
	Behaviour, State string
	// Action is the name of the action that it has under way.
	Action          string
	Prompt, Mood    string
	SightRange, FOV float64
	// Parked means that it rests after a fault, and Waiting that its events wait because
	// its plugin has spent its share.
	Parked, Waiting bool
	// Suspended means that the game has stopped it.
	Suspended bool
}

// Bodies yields every NPC and player, in order of id.
func (w *World) Bodies() iter.Seq[Body] {
	return func(yield func(Body) bool) {
		for slot := bodies.Slot(0); int(slot) < w.bodies.Len(); slot++ {
			b, tick := w.bodies.At(slot), w.clock.Tick
			if !yield(w.bodyOf(b)) {
				return
			}
			if w.clock.Tick == tick {
				continue
			}
			// The loop's body has stepped the world, so slots may have changed.
			next := w.bodies.After(b.ID)
			if next == nil {
				return
			}
			slot = next.Slot - 1
		}
	}
}

// Body returns the NPC or player with a name.
func (w *World) Body(name string) (Body, bool) {
	if b := w.bodies.ByName(name); b != nil {
		return w.bodyOf(b), true
	}
	return Body{}, false
}

// Groups returns the squad and the tags that a body has now, in lower case.
func (w *World) Groups(name string) (squad string, tags iter.Seq[string]) {
	var traits bodies.Traits
	if b := w.bodies.ByName(name); b != nil {
		traits = b.Traits
	}
	return traits.Squad, slices.Values(traits.Tags)
}

func (w *World) bodyOf(b *bodies.Body) Body {
	agent := w.bodies.Agent(b.Slot)
	body := Body{
		ID: b.ID, Name: b.Name, Player: b.Player, Position: agent.Position, Velocity: agent.Velocity,
		Facing: agent.Facing, Radius: agent.Radius, Airborne: w.bodies.Airborne(b.Slot),
	}
	if agent.Leap != nil {
		body.Airborne, body.Crossing = true, agent.Leap.Kind
	}
	if !b.Player {
		mind, gaze := w.minds.Of(b.Slot), w.senses.Of(b.Slot).Gaze
		body.Behaviour, body.State, body.Prompt, body.Mood = mind.Behaviour.Name, mind.StateName(), mind.Prompt, b.Mood
		body.SightRange, body.FOV, body.Parked, body.Waiting = gaze.Range, gaze.FOV, mind.IsResting(), mind.IsWaiting()
		if now := w.actions.Current(b.Slot); now != nil {
			body.Action = now.Name
		}
		body.Suspended = mind.IsSuspended()
	}
	return body
}

// Doors returns the doors and obstacles as they are now.
func (w *World) Doors() []Door {
	var doors []Door
	for _, door := range w.space.Doors() {
		doors = append(doors, doorOf(door))
	}
	return doors
}

// Manifest returns the manifest of a behaviour that the world has started, or nil.
func (w *World) Manifest(behaviour string) *abi.Manifest {
	if b := w.minds.Behaviour(behaviour); b != nil {
		return b.Manifest
	}
	return nil
}

// Route appends the points that a body has yet to walk or glide through.
func (w *World) Route(dst []geom.Vec3, name string) []geom.Vec3 {
	b := w.bodies.ByName(name)
	if b == nil {
		return dst
	}
	if w.motion.Pace(b.Slot).Gait.HasRoute() {
		return slices.AppendSeq(dst, w.bodies.Agent(b.Slot).Route())
	}
	if move := &w.motion.Orders(b.Slot).Move; move.Kind == motion.Glide {
		return append(dst, move.Goal)
	}
	return dst
}

// Explain says whether an NPC sees a body now, and if not, which tests fail and by how
// much. It casts the ray even at a body that is out of range or outside the cone.
func (w *World) Explain(npc, target string) (perceptcore.Sighting, error) {
	b, err := w.bodies.FindNPC(npc)
	if err != nil {
		return perceptcore.Sighting{}, err
	}
	other, err := w.bodies.Find(target)
	if err != nil {
		return perceptcore.Sighting{}, err
	}
	return w.senses.Explain(b.Slot, other), nil
}

// Mind is the inside of an NPC, for tools.
type Mind struct {
	// NPC describes it as it is now, ready to change and send back in an [Update].
	NPC NPC
	// Params has the defaults filled in.
	Params, Memory abi.Value
	// Facts is a table of its facts, or nil, and FactWatches holds the watches on facts by key.
	Facts       abi.Value
	FactWatches map[string]abi.FactWatch
	// MemoryBytes is the size of its memory in a save.
	MemoryBytes int
	// Timers holds the seconds left on each timer.
	Timers    map[string]float64
	Watches   map[string]abi.Watch
	Perceived []abi.Entity
	// Action is the one that it has under way, or nil.
	Action *Act
	// Claim is the id of the post at which it has a place, or "".
	Claim string
	// Found is what its last find_points gave, which may be nothing. It is nil if that is not known,
	// as after a restore or once many others have searched.
	Found []abi.Place
	// Doing says in plain words how it moves, or why it does not.
	Doing string
	// Sequence holds the line on which its sequence waits, and then those of the callers.
	Sequence []string
	// Moving is true from a move's start to its end, even while it waits for a path.
	Moving bool
	// Spent is the work of its last call, in the unit of [Usage.Budget].
	Spent int64
}

// Inspect looks inside an NPC.
func (w *World) Inspect(name string) (Mind, error) {
	b, err := w.bodies.FindNPC(name)
	if err != nil {
		return Mind{}, err
	}
	agent, mind, sensed := w.bodies.Agent(b.Slot), w.minds.Of(b.Slot), w.senses.Of(b.Slot)
	memory, _ := mind.Memory(nil) // Save reports what this leaves out
	keyring := w.space.Walker(b.Slot).Keyring()
	m := Mind{
		NPC: NPC{
			Name: b.Name, Behaviour: mind.Behaviour.Name, Params: mind.Given, At: mind.Home, Facing: mind.HomeFacing,
			SightRange: new(sensed.Gaze.Range), FOV: new(sensed.Gaze.FOV), EyeHeight: new(sensed.Gaze.EyeHeight), BodyHeight: new(b.Height),
			CloseRange: new(sensed.Gaze.CloseRange), Radius: new(agent.Radius), Headroom: new(w.space.Walker(b.Slot).Headroom), TurnRate: new(agent.TurnRate), Avoid: new(w.motion.Pace(b.Slot).Avoids),
			Squad: b.Squad, Tags: slices.Clone(b.Tags), Notices: slices.Clone(sensed.Notices), Mood: b.Mood,
			OpensDoors: new(keyring.OpensDoors), Keys: slices.Clone(keyring.Keys),
		},
		Params: mind.Params.Table(), Memory: mind.Inspect(), MemoryBytes: len(memory),
		Timers: map[string]float64{}, Watches: map[string]abi.Watch{}, Perceived: w.senses.Perceived(nil, b.Slot),
		Action: w.actors.actOf(b), Facts: w.facts.Of(b.Slot).Table(), FactWatches: map[string]abi.FactWatch{},
		Doing: w.doing(b.Slot), Moving: w.motion.Orders(b.Slot).Move.Kind != motion.NoMove, Spent: mind.Spent,
		Sequence: mind.WaitingAt(),
	}
	if post := w.markers.Held(b.ID); post != nil {
		m.Claim = post.ID
	}
	if found, isKnown := w.places.Last(b.ID); isKnown {
		m.Found = append([]abi.Place{}, found...)
	}
	for _, timer := range w.mail.Box(b.Slot).Timers {
		m.Timers[timer.Name] = w.clock.Until(timer.Due)
	}
	for _, watch := range w.facts.Watches(b.Slot) {
		m.FactWatches[watch.Key] = watch.FactWatch
	}
	for _, watch := range sensed.Watches {
		m.Watches[watch.Name] = watch.Watch
	}
	return m, nil
}

func (w *World) doing(slot bodies.Slot) string {
	orders, gait, mind := w.motion.Orders(slot), w.motion.Pace(slot).Gait, w.minds.Of(slot)
	move := &orders.Move
	goal := fmt.Sprintf("(%.1f, %.1f)", move.Goal.X, move.Goal.Z)
	if known := w.senses.Known(slot, move.Target); known != nil {
		goal = known.Name
	}
	switch {
	case mind.IsSuspended():
		return "suspended by the game"
	case mind.IsResting():
		return fmt.Sprintf("resting %.1f s more: %s", w.clock.Until(mind.Rest.Until), mind.Fault("its plugin had a fault"))
	case mind.IsWaiting():
		return "waiting for its turn: its plugin has spent its share of the tick"
	case w.bodies.Agent(slot).Leap != nil:
		return "crossing a " + w.bodies.Agent(slot).Leap.Kind
	case actionStage{parts: &w.parts}.Opening(slot) != "":
		return "opening the door " + actionStage{parts: &w.parts}.Opening(slot) + " on the way to " + goal
	case gait == motion.Aside:
		return "making room for another, and then going back"
	case gait.HasRoute() && w.bodies.Agent(slot).HeldUp():
		return "held up by others on the way to " + goal
	case gait == motion.Walking && move.Short:
		return "walking as near to " + goal + " as it can"
	case gait == motion.Walking:
		return "walking to " + goal
	case gait == motion.Following:
		return "following " + goal
	case gait == motion.Gliding:
		return "gliding to " + goal
	case move.Planner != 0:
		return "standing still: waiting for a path to " + goal
	case gait == motion.Trailing:
		return "standing still: as near to " + goal + " as it should or can get"
	case orders.Turn.Kind != motion.NoTurn:
		return "turning on the spot"
	}
	return "standing still: " + w.whyStill(slot)
}

func (w *World) whyStill(slot bodies.Slot) string {
	why := "waiting for something to happen"
	if timers := w.mail.Box(slot).Timers; len(timers) > 0 {
		first := slices.MinFunc(timers, func(a, b mail.Timer) int { return a.Due - b.Due })
		why = fmt.Sprintf("waiting %.1f s more", w.clock.Until(first.Due))
	}
	if now := w.actions.Current(slot); now != nil {
		why = fmt.Sprintf("busy with the action %q", now.Name)
		if w.actions.IsPerformed(now.Name) {
			why = fmt.Sprintf("waiting for the game to finish the action %q", now.Name)
		}
	}
	switch w.motion.LastBlocked(slot) {
	case abi.ReasonUnreachable:
		return "goal unreachable; " + why
	case abi.ReasonNoReturn:
		return "no way back from its goal; " + why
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
	// Spent is the work of all calls and Peak that of the dearest, less a guest's
	// collector. Budget is what one may do. The unit is the runtime's own.
	Spent, Peak, Budget int64
	// QueryWork is what all calls used of [abi.Limits.QueryWork], and PeakQueryWork the
	// most that one did.
	QueryWork     int64
	PeakQueryWork int
	// Paths counts the paths that were asked for.
	Paths  int64
	Faults int
	// Off means that a burst of faults has rested all its NPCs.
	Off bool
	// Resting and Waiting count its NPCs that now rest after a fault, and that now wait
	// because it has spent its share. Waits counts each time that one has had to.
	Resting, Waiting int
	Waits            int64
	// Footprint is the bytes that count toward its memory limit.
	Footprint int
}

// Usage returns each started behaviour's costs, sorted by name.
func (w *World) Usage() []Usage {
	resting, waiting := map[*minds.Behaviour]int{}, map[*minds.Behaviour]int{}
	for b := range w.bodies.All() {
		switch mind := w.minds.Of(b.Slot); {
		case b.Player:
		case mind.IsResting():
			resting[mind.Behaviour]++
		case mind.IsWaiting():
			waiting[mind.Behaviour]++
		}
	}
	all := []Usage{}
	for _, b := range w.minds.Behaviours() {
		u := &b.Usage
		all = append(all, Usage{
			Behaviour: b.Name, NPCs: b.NPCs, Calls: u.Calls, Spent: u.Spent, Peak: u.Peak, Budget: u.Budget,
			QueryWork: u.QueryWork, PeakQueryWork: u.PeakQueryWork, Paths: w.motion.Requests(b.Name),
			Faults: u.Faults, Off: w.minds.IsResting(b), Resting: resting[b], Waiting: waiting[b], Waits: u.Waits,
			Footprint: b.Instance.Footprint(),
		})
	}
	return all
}
