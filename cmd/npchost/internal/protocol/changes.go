package protocol

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
)

// FrameWithoutPoses is [View.Frame] for a client that reads its poses elsewhere. A run of
// these looks only at the bodies that may have changed.
func (v *View) FrameWithoutPoses(world *host.World) *Frame {
	changed, all := world.Changed()
	frame := &Frame{Tick: world.Tick()}
	if all || !v.lacksPoses {
		frame = v.Frame(world.Tick(), world.Bodies())
		frame.Poses, v.lacksPoses = nil, true
		return frame
	}
	for body := range changed {
		i, _ := slices.BinarySearchFunc(v.bodies, body.ID, func(s shown, id abi.EntityID) int { return cmp.Compare(s.ID, id) })
		if is := show(&body).Description; is != v.bodies[i].Description {
			v.bodies[i].Description, frame.Bodies = is, append(frame.Bodies, is)
		}
	}
	return frame
}
