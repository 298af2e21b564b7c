package protocol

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
	// Full means that the client starts afresh, and comes with TickRate, Doors, Actions and the world's Facts.
	Full     bool           `json:"full,omitzero"`
	TickRate int            `json:"tick_rate,omitzero"`
	Doors    []host.Door    `json:"doors,omitempty"`
	Actions  []host.Act     `json:"actions,omitempty"`
	Facts    abi.Value      `json:"facts,omitzero"`
	Bodies   []Description  `json:"bodies,omitzero"`
	Removed  []abi.EntityID `json:"removed,omitzero"`
	Events   []host.Event   `json:"events,omitzero"`
	Problems []Problem      `json:"problems,omitzero"`
	Reloaded *Reloaded      `json:"reloaded,omitzero"`
	Warnings []string       `json:"warnings,omitzero"`
	// Extra, if not nil, encodes as an object whose fields join the frame's.
	Extra any `json:"-"`

	// Poses is written by hand, as it is nearly all of a frame.
	Poses []Pose `json:"-"`
	// Wishes is nil unless the step asked for them, and is written by hand too.
	Wishes []Wish `json:"-"`
}

// Reloaded is the outcome of a reload. With problems, the old code runs on.
type Reloaded struct {
	// NeedRestart names the changes that only a new world can show.
	NeedRestart []string  `json:"need_restart,omitzero"`
	Problems    []Problem `json:"problems,omitzero"`
}

// Description is the part of a body that seldom changes.
type Description struct {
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
	Crossing   string       `json:"crossing,omitzero"`
	Action     string       `json:"action,omitzero"`
	Parked     bool         `json:"parked,omitzero"`
	Waiting    bool         `json:"waiting,omitzero"`
	Suspended  bool         `json:"suspended,omitzero"`
}

// Pose is a body's position, facing and velocity, in thousandths.
type Pose struct {
	ID      abi.EntityID
	Numbers [7]int64
}

type shown struct {
	Description
	pose [7]int64
}

// View is what a client knows. The zero value is a client that knows nothing.
type View struct {
	begun bool
	// lacksPoses means that the latest frame left them out.
	lacksPoses bool
	// bodies is in order of id, and spare is the room for the next frame's.
	bodies, spare []shown
	poses         []Pose
	wishes        []Wish
}

// Forget makes the next frame a full one.
func (v *View) Forget() { *v = View{} }

// Frame returns what has changed in bodies, which come in order of id. The frame is
// good until the next.
func (v *View) Frame(tick int, bodies iter.Seq[host.Body]) *Frame {
	frame := &Frame{Tick: tick, Full: !v.begun, Poses: v.poses[:0]}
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
		frame.add(was, &now[len(now)-1], v.lacksPoses)
	}
	for _, gone := range before {
		frame.Removed = append(frame.Removed, gone.ID)
	}
	*v = View{begun: true, bodies: now, spare: v.bodies, poses: frame.Poses, wishes: v.wishes}
	return frame
}

func thousandths(x float64) int64 { return int64(math.Round(x * 1000)) }

func show(b *host.Body) shown {
	round := thousandths
	p, v := b.Position, b.Velocity
	return shown{
		Description{
			ID: b.ID, Name: b.Name, Player: b.Player, Behaviour: b.Behaviour, State: b.State, Prompt: b.Prompt, Mood: b.Mood,
			Radius: b.Radius, SightRange: b.SightRange, FOV: b.FOV, Airborne: b.Airborne, Crossing: b.Crossing, Action: b.Action, Parked: b.Parked, Waiting: b.Waiting,
			Suspended: b.Suspended,
		},
		[7]int64{round(p.X), round(p.Y), round(p.Z), round(b.Facing), round(v.X), round(v.Y), round(v.Z)},
	}
}

// add notes how a body differs from what it was, which is nil for a new one.
func (f *Frame) add(was, is *shown, lacksPose bool) {
	if was == nil || was.Description != is.Description {
		f.Bodies = append(f.Bodies, is.Description)
	}
	if was == nil || lacksPose || was.pose != is.pose {
		f.Poses = append(f.Poses, Pose{is.ID, is.pose})
	}
}

func appendPoses(out []byte, poses []Pose) []byte {
	out = append(out, '[')
	for i := range poses {
		out = appendRow(out, i, poses[i].ID, poses[i].Numbers[:])
	}
	return append(out, ']')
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
