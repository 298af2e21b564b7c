package host_test

import (
	"slices"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// mirror is what a game knows that reads only Poses and Changed.
type mirror map[abi.EntityID]host.Body

func withoutPose(b host.Body) host.Body {
	b.Position, b.Velocity, b.Facing = geom.Vec3{}, geom.Vec3{}, 0
	return b
}

// check returns how many bodies it had to read.
func (m mirror) check(t *testing.T, world *host.World) (read int) {
	t.Helper()
	changed, all := world.Changed()
	if all {
		clear(m)
	}
	for body := range changed {
		m[body.ID] = withoutPose(body)
		read++
	}
	var poses []host.Pose
	for b := range world.Bodies() {
		if m[b.ID] != withoutPose(b) {
			t.Fatalf("tick %d: Changed left out %+v, which was %+v", world.Tick(), b, m[b.ID])
		}
		p, v := b.Position, b.Velocity
		poses = append(poses, host.Pose{
			ID: b.ID, X: float32(p.X), Y: float32(p.Y), Z: float32(p.Z), Facing: float32(b.Facing),
			VelocityX: float32(v.X), VelocityY: float32(v.Y), VelocityZ: float32(v.Z),
		})
	}
	if len(m) != len(poses) || !slices.Equal(world.Poses(), poses) {
		t.Fatalf("tick %d: %d bodies are known, with the poses %v; want %v", world.Tick(), len(m), world.Poses(), poses)
	}
	return read
}

func TestChangedLeavesOutThoseWhoOnlyWalk(t *testing.T) {
	level := must(host.NewLevel(host.Terrain{Layout: geom.Layout{Columns: 64, Rows: 64}}))
	world, known, read := start(t, garrison(level, builtin("guard"), 40, 2, false)).World, mirror{}, 0
	for range 300 {
		must(world.Step())
		read += known.check(t, world)
	}
	if read > 300*42/10 {
		t.Errorf("%d bodies were read in 300 ticks", read)
	}
}
