package viewer

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/replay"
	"github.com/npchost/npchost/host/scene"
)

// film shows a recording from its events and poses, with no simulation.
type film struct {
	past *history
	// props holds what never changes of each body, by its place in the cast.
	props map[int32]host.Body
	// present holds the latest pose of everyone who is there, while the film is being shot.
	present map[int32]replay.Pose
	doors   track[[]host.Door]
}

// The defaults of [host.NPC].
const defaultRadius, defaultSightRange, defaultFOV = 0.35, 10, 60

func newFilm(s *scene.Scene, past *history) *film {
	f := &film{past: past, props: map[int32]host.Body{}, present: map[int32]replay.Pose{}}
	f.doors.set(past.start, s.Config().Doors)
	for _, npc := range s.Config().NPCs {
		f.enter(npc)
	}
	for _, player := range s.Config().Players {
		f.enter(player)
	}
	return f
}

func or(number *float64, otherwise float64) float64 {
	if number == nil {
		return otherwise
	}
	return *number
}

// enter notes the body that an input adds or changes, if it does.
func (f *film) enter(input host.Input) {
	switch in := input.(type) {
	case host.Update:
		f.enter(in.NPC)
	case host.Player:
		f.props[f.past.cast.index(in.Name)] = host.Body{Player: true, Radius: or(in.Radius, defaultRadius)}
	case host.NPC:
		f.props[f.past.cast.index(in.Name)] = host.Body{
			Behaviour: in.Behaviour, Radius: or(in.Radius, defaultRadius),
			SightRange: or(in.SightRange, defaultSightRange), FOV: or(in.FOV, defaultFOV),
		}
	}
}

// shoot fills in the history's last moment from its frame.
func (f *film) shoot(frame replay.Frame) {
	tick, cast := f.past.end(), &f.past.cast
	for _, input := range append(slices.Concat(frame.Applied...), frame.Inputs...) {
		if door, ok := input.(host.Door); ok {
			f.doors.set(tick, append(slices.Clone(f.doors.latest(tick).Value), door))
		}
		f.enter(input)
	}
	for i := range frame.Events {
		event := &frame.Events[i]
		switch event.Tick = tick; event.Kind {
		case host.EventRemove:
			delete(f.present, cast.index(event.NPC+event.Target))
		case host.EventLost:
			event.At = f.present[cast.index(event.Target)].At
		case host.EventDoor:
			f.workDoor(event)
		}
	}
	f.past.setEvents(tick, frame.Events)
	for _, pose := range frame.Poses {
		f.present[cast.index(pose.Name)] = pose
	}
	if len(frame.Poses) > 0 || f.past.wantsSample(tick) {
		f.past.setSample(tick, f.posed)
	}
}

func (f *film) posed(yield func(host.Body) bool) {
	for who := range int32(len(f.past.cast.roles)) {
		if pose, there := f.present[who]; there && !yield(host.Body{Name: pose.Name, Position: pose.At, Facing: pose.Facing}) {
			return
		}
	}
}

func (f *film) workDoor(event *host.Event) {
	doors := slices.Clone(f.doors.latest(event.Tick).Value)
	switch i := slices.IndexFunc(doors, func(d host.Door) bool { return strings.EqualFold(d.ID, event.Name) }); {
	case i < 0:
	case event.State == "removed":
		doors = slices.Delete(doors, i, i+1)
	default:
		doors[i].Open = event.State == "open"
	}
	f.doors.set(event.Tick, doors)
}

// sampleFrom returns the nearest sample in a direction from a tick, or none.
func (f *film) sampleFrom(tick, direction int) sample {
	for ; tick >= f.past.start && tick <= f.past.end(); tick += direction {
		if s := f.past.at(tick).sample; s.places != nil {
			return s
		}
	}
	return sample{}
}

// bodies yields everyone on a tick, between the samples on either side of it.
func (f *film) bodies(tick int) iter.Seq[host.Body] {
	before, after := f.sampleFrom(tick, -1), f.sampleFrom(tick, 1)
	if before.places == nil {
		before = after
	}
	return func(yield func(host.Body) bool) {
		for i, p := range before.places {
			role := f.past.cast.roles[p.who]
			body, known := f.props[p.who]
			if !known {
				body.Radius = defaultRadius
			}
			body.ID, body.Name, body.State = abi.EntityID(p.who+1), role.name, role.changes.latest(tick).Value.State
			body.Position, body.Facing = p.position(), float64(p.facing)
			if after.tick > before.tick && i < len(after.places) && after.places[i].who == p.who {
				next, part := after.places[i], float64(tick-before.tick)/float64(after.tick-before.tick)
				body.Position = body.Position.Lerp(next.position(), part)
				body.Facing += part * math.Remainder(float64(next.facing-p.facing), 360)
			}
			if !yield(body) {
				return
			}
		}
	}
}
