package bridge

import (
	"iter"
	"math"
	"strconv"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
)

// Frame is the reply that brings a client's bodies up to date. It holds only what has
// changed since the last one, so every frame that is made must be a handler's reply.
type Frame struct {
	Tick int `json:"tick"`
	// Full means that the client starts afresh, and comes with TickRate and Doors.
	Full     bool           `json:"full,omitzero"`
	TickRate int            `json:"tick_rate,omitzero"`
	Doors    []host.Door    `json:"doors,omitempty"`
	Bodies   []description  `json:"bodies,omitzero"`
	Removed  []abi.EntityID `json:"removed,omitzero"`
	Events   []host.Event   `json:"events,omitzero"`
	Problems []Problem      `json:"problems,omitzero"`
	Reloaded *Reloaded      `json:"reloaded,omitzero"`
	// Extra, if not nil, encodes as an object whose fields join the frame's.
	Extra any `json:"-"`

	poses []byte // written by hand, as they are nearly all of a frame
}

// description is the part of a body that seldom changes.
type description struct {
	ID         abi.EntityID `json:"id"`
	Name       string       `json:"name"`
	Player     bool         `json:"player,omitzero"`
	Behaviour  string       `json:"behaviour,omitzero"`
	State      string       `json:"state,omitzero"`
	Prompt     string       `json:"prompt,omitzero"`
	Mood       string       `json:"mood,omitzero"`
	Radius     float64      `json:"radius"`
	SightRange float64      `json:"sight_range,omitzero"`
	FOV        float64      `json:"fov,omitzero"`
	Airborne   bool         `json:"airborne,omitzero"`
	Parked     bool         `json:"parked,omitzero"`
}

// pose is a body's position, facing and velocity, in thousandths.
type pose [7]int64

type shown struct {
	description
	pose pose
}

// view is what the client knows. The zero value is a client that knows nothing.
type view struct {
	begun bool
	// bodies is in order of id, and spare is the room for the next frame's.
	bodies, spare []shown
	poses         []byte
}

// frame returns what has changed in the world, which there must be.
func (s *Server) frame() *Frame {
	world := s.play.World
	frame := s.FrameOf(world.Tick(), world.Bodies())
	if frame.Full {
		frame.TickRate, frame.Doors = world.TickRate(), world.Doors()
	}
	return frame
}

// FrameOf returns what has changed in bodies, which come in order of id. The frame is
// good until the next.
func (s *Server) FrameOf(tick int, bodies iter.Seq[host.Body]) *Frame {
	v := &s.view
	frame := &Frame{Tick: tick, Full: !v.begun, Reloaded: s.reloaded, poses: v.poses[:0]}
	before, now := v.bodies, v.spare[:0]
	for body := range bodies {
		for ; len(before) > 0 && before[0].ID < body.ID; before = before[1:] {
			frame.Removed = append(frame.Removed, before[0].ID)
		}
		var was *shown
		if len(before) > 0 && before[0].ID == body.ID {
			was, before = &before[0], before[1:]
		}
		now = append(now, show(&body))
		frame.add(was, &now[len(now)-1])
	}
	for _, gone := range before {
		frame.Removed = append(frame.Removed, gone.ID)
	}
	s.view, s.reloaded = view{begun: true, bodies: now, spare: v.bodies, poses: frame.poses}, nil
	return frame
}

func show(b *host.Body) shown {
	round := func(x float64) int64 { return int64(math.Round(x * 1000)) }
	p, v := b.Position, b.Velocity
	return shown{
		description{
			ID: b.ID, Name: b.Name, Player: b.Player, Behaviour: b.Behaviour, State: b.State, Prompt: b.Prompt, Mood: b.Mood,
			Radius: b.Radius, SightRange: b.SightRange, FOV: b.FOV, Airborne: b.Airborne, Parked: b.Parked,
		},
		pose{round(p.X), round(p.Y), round(p.Z), round(b.Facing), round(v.X), round(v.Y), round(v.Z)},
	}
}

// add notes how a body differs from what it was, which is nil for a new one.
func (f *Frame) add(was, is *shown) {
	if was == nil || was.description != is.description {
		f.Bodies = append(f.Bodies, is.description)
	}
	if was != nil && was.pose == is.pose {
		return
	}
	out := f.poses
	if len(out) > 0 {
		out = append(out, ',')
	}
	out = strconv.AppendUint(append(out, '['), uint64(is.ID), 10)
	for _, number := range is.pose {
		out = appendThousandths(append(out, ','), number)
	}
	out = append(out, ']')
	f.poses = out
}

func appendThousandths(out []byte, n int64) []byte {
	if n < 0 {
		out, n = append(out, '-'), -n
	}
	out = strconv.AppendInt(out, n/1000, 10)
	if n %= 1000; n == 0 {
		return out
	}
	out = append(out, '.', byte('0'+n/100), byte('0'+n/10%10), byte('0'+n%10))
	for out[len(out)-1] == '0' {
		out = out[:len(out)-1]
	}
	return out
}
