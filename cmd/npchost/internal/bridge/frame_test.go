package bridge

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/cmd/npchost/internal/served"
	"github.com/npchost/npchost/host"
)

// mirror is what a client builds from frames.
type mirror struct {
	bodies map[abi.EntityID]protocol.Description
	poses  map[abi.EntityID][]float64
}

func (m *mirror) apply(r reply) {
	if r.Full {
		m.bodies, m.poses = map[abi.EntityID]protocol.Description{}, map[abi.EntityID][]float64{}
	}
	for _, id := range r.Removed {
		delete(m.bodies, id)
	}
	for _, body := range r.Bodies {
		m.bodies[body.ID] = body
	}
	for _, pose := range r.Poses {
		m.poses[abi.EntityID(pose[0])] = pose[1:]
	}
}

func TestFramesKeepAClientInStepWithTheWorld(t *testing.T) {
	c, random := newClient(t, Options{}), rand.New(rand.NewPCG(1, 2))
	var m mirror
	m.apply(c.must("start", object{"scene": yard}))
	save := c.must("save", nil).Save
	for range 1500 {
		name, at := fmt.Sprint("n", random.IntN(8)), geom.XZ(random.Float64()*12, random.Float64()*4)
		inputs := host.Inputs{
			host.NPC{Name: name, Behaviour: "guard", At: at}, host.Player{Name: name, At: at}, host.Remove{Name: name},
			host.Place{Name: name, At: at}, host.Noise{At: at, Range: 5},
		}
		switch choice := random.IntN(100); choice {
		case 0:
			save = c.must("save", nil).Save
		case 1:
			m.apply(c.must("load", object{"save": save}))
		default:
			m.apply(c.ask("step", object{"inputs": inputs[choice%5:][:1], "ticks": 1 + choice%3, "full": choice == 2}))
		}
		bodies := slices.Collect(c.world.Bodies())
		for _, b := range bodies {
			got, want := m.bodies[b.ID], []float64{b.Position.X, b.Position.Y, b.Position.Z, b.Facing, b.Velocity.X, b.Velocity.Y, b.Velocity.Z}
			near := slices.EqualFunc(m.poses[b.ID], want, func(a, b float64) bool { return math.Abs(a-b) < 0.000501 })
			if !near || got.Name != b.Name || got.State != b.State || got.Player != b.Player || len(m.bodies) != len(bodies) {
				t.Fatalf("tick %d: the client has %+v at %v, and the world %+v", c.world.World.Tick(), got, m.poses[b.ID], b)
			}
		}
	}
	if r := c.must("step", object{"ticks": 0}); len(r.Poses)+len(r.Bodies)+len(r.Events) > 0 {
		t.Errorf("with no change the frame has %+v", r)
	}
}

func TestSeveralTicksRepeatOnlyWalks(t *testing.T) {
	together, apart := inYard(t), inYard(t)
	spawn, walk := host.Player{Name: "hero", At: geom.XZ(9, 0.5)}, host.Walk{Name: "hero", Velocity: geom.XZ(-3, 0)}
	r := together.ask("step", object{"ticks": 30, "inputs": host.Inputs{spawn, walk, host.Walk{Name: "nobody"}}})
	apart.run(spawn, walk)
	for range 29 {
		apart.run(walk)
	}
	if together.digest() != apart.digest() || len(r.Problems) != 1 || *r.Problems[0].Input != 2 {
		t.Errorf("the hashes are %s and %s, and the problems %+v", together.digest(), apart.digest(), r.Problems)
	}
}

func TestAStepEndsEarlyRatherThanGrowItsReply(t *testing.T) {
	c := newClient(t, Options{})
	c.must("start", object{"scene": talkerScene, "files": object{"talker.lua": talker("a")}})
	for i := range 99 {
		c.run(host.NPC{Name: fmt.Sprint("n", i), Behaviour: "talker.lua", At: geom.XZ(1, 0.5), Avoid: new(false)})
	}
	if r := c.must("step", object{"ticks": protocol.MaxTicks}); len(r.Events) < served.MaxEvents || len(r.Events) > served.MaxEvents+1000 || r.Tick >= protocol.MaxTicks {
		t.Errorf("%d events by tick %d", len(r.Events), r.Tick)
	}
}

// The engine's bodies have inertia, and meet a barrel and a gust that the host does not know of.
func TestAnEngineWithItsOwnPhysicsFollowsDesiredVelocities(t *testing.T) {
	const dt, clearance = 1.0 / 60, 0.6
	c, barrel := inYard(t), geom.XZ(9, 2.6)
	position, velocity, desired := geom.XZ(1.5, 2.5), geom.Vec3{}, geom.Vec3{}
	var reached []geom.Vec3
	var touched bool
	for tick := range 1500 {
		velocity = velocity.Lerp(desired, 0.2)
		if position = position.Add(velocity.Scale(dt)); tick == 30 {
			position.Z -= 1.5
		}
		if gap := position.Distance(barrel); gap < clearance {
			position, touched = barrel.Lerp(position, clearance/gap), true
		}
		r := c.run(host.Place{Name: "ada", At: position})
		for _, pose := range r.Poses {
			desired = geom.XZ(pose[5], pose[7])
			if desired.Length() > 2.21 || position.Distance(geom.XZ(pose[1], pose[3])) > 2.3*dt {
				t.Fatalf("tick %d: placed at %v, and the pose is %v", tick, position, pose)
			}
		}
		for _, event := range r.Events {
			switch event.Kind {
			case host.EventBlocked:
				t.Fatalf("%+v", event)
			case host.EventArrived:
				reached = append(reached, position)
			}
		}
	}
	for i, at := range reached {
		if want := []geom.Vec3{geom.XZ(10.5, 2.5), geom.XZ(1.5, 2.5)}[i%2]; at.Distance(want) > 0.6 {
			t.Errorf("arrival %d was at %v, not %v", i, at, want)
		}
	}
	if len(reached) < 4 || !touched {
		t.Errorf("%d arrivals; touched the barrel: %t", len(reached), touched)
	}
}

func TestPlacesDoWhatPlaceInputsDo(t *testing.T) {
	flat, spelt := inYard(t), inYard(t)
	hero := host.Player{Name: "hero", At: geom.XZ(9, 0.5)}
	flat.run(hero)
	spelt.run(hero)
	for tick := range 90 {
		x, noise := 1.5+float64(tick)/32, host.Noise{At: geom.XZ(1, 1), Range: 1}
		flat.must("step", object{"places": []float64{2, 11 - x, 0, 0.5, 1, x, 7, 2.5}, "inputs": host.Inputs{noise}, "ticks": 2})
		spelt.must("step", object{"ticks": 2, "inputs": host.Inputs{
			host.Place{Name: "hero", At: geom.XZ(11-x, 0.5)}, host.Place{Name: "ada", At: geom.Vec3{X: x, Y: 7, Z: 2.5}}, noise,
		}})
	}
	if flat.digest() != spelt.digest() {
		t.Error("the worlds differ")
	}
	r := flat.ask("step", object{"places": []float64{1.5, 0, 0, 0, 1, 1e300, 0, 0, 2, 4, 0, 1}, "inputs": host.Inputs{host.Remove{Name: "nobody"}}})
	if len(r.Problems) != 3 || r.Problems[0].Message != "places: nobody has the id 1.5" || r.Problems[1].Input != nil || *r.Problems[2].Input != 0 {
		t.Errorf("the problems are %+v", r.Problems)
	}
	if body, _ := flat.world.World.Body("hero"); body.Position != geom.XZ(4, 1) {
		t.Errorf("the sound place left the hero at %v", body.Position)
	}
}
